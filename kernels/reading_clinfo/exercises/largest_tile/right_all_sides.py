import numpy as np


def largest_tile(report, halo):
    sides = 2 ** np.arange(12)
    legal = sides**2 <= report.max_work_group_size
    legal &= (sides <= report.max_work_item_sizes[0]) & (sides <= report.max_work_item_sizes[1])
    legal &= (sides + halo + halo) ** 2 * 4 <= report.local_mem_bytes
    return sides[legal].max()
