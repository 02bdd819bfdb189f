def best_mlups(gb_per_s, gflop_per_s, itemsize, steps):
    by_memory = gb_per_s * 1000 / (2 * 19 * itemsize / steps)
    by_arithmetic = gflop_per_s * 1000 / 200
    return min(by_memory, by_arithmetic)
