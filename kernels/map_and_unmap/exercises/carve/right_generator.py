import math


def carve(queue, arena, sizes):
    align, blocks = queue.device.mem_base_addr_align // 8, 0
    for size in sizes:
        yield arena.get_sub_region(blocks * align, size)
        blocks += math.ceil(size / align)
