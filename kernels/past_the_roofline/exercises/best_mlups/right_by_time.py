def best_mlups(gb_per_s, gflop_per_s, itemsize, steps):
    pass_seconds = max(38 * itemsize / (gb_per_s * 1e9), 200 * steps / (gflop_per_s * 1e9))
    return round(steps / pass_seconds / 1e6)
