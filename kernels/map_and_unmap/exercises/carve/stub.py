def carve(queue, arena, sizes):
    pieces, origin = [], 0
    for size in sizes:
        pieces.append(arena.get_sub_region(origin, size))
        origin += size
    return pieces
