def best_seconds(m, k, n, gb_per_s, gflop_per_s):
    return 0.0
