def best_mlups(gb_per_s, gflop_per_s, itemsize, steps):
    return gb_per_s * 1000 / 152
