import numpy as np


def best_mlups(gb_per_s, gflop_per_s, itemsize, steps):
    flop_per_byte = 200 * steps / (2 * 19 * itemsize)
    return np.minimum(gflop_per_s, flop_per_byte * gb_per_s) * 5
