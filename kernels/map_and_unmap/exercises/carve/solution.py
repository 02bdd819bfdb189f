def carve(queue, arena, sizes):
    align = queue.device.mem_base_addr_align // 8
    pieces, origin = [], 0
    for size in sizes:
        pieces.append(arena.get_sub_region(origin, size))
        origin = ck.round_up(origin + size, align)
    return pieces
