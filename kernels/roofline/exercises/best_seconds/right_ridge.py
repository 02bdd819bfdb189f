def best_seconds(m, k, n, gb_per_s, gflop_per_s):
    flops = 2 * m * k * n
    intensity = flops / (4 * (m * k + k * n + m * n))
    return flops / min(gflop_per_s, intensity * gb_per_s) * 1e-9
