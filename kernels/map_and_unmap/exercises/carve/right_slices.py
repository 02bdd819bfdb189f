from itertools import accumulate

import pyopencl as cl


def carve(queue, arena, sizes):
    align = arena.context.devices[0].get_info(cl.device_info.MEM_BASE_ADDR_ALIGN) >> 3
    origins = accumulate((size + -size % align for size in sizes), initial=0)
    return [arena[at : at + size] for at, size in zip(origins, sizes, strict=False)]
