import numpy as np


def best_seconds(m, k, n, gb_per_s, gflop_per_s):
    floats = sum(a * b for a, b in [(m, k), (k, n), (m, n)])
    return np.max(np.array([floats * 4, m * n * k * 2]) / [gb_per_s, gflop_per_s]) / 10**9
