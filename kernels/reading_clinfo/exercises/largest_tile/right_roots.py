from math import isqrt


def largest_tile(report, halo):
    width, height, _ = report.max_work_item_sizes
    by_memory = isqrt(report.local_mem_bytes // 4) - 2 * halo
    most = min(width, height, isqrt(report.max_work_group_size), by_memory)
    return 1 << (most.bit_length() - 1)
