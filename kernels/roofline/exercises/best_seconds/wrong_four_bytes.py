# expect: four bytes
def best_seconds(m, k, n, gb_per_s, gflop_per_s):
    memory = 4 * (m * k + k * n + m * n) / (gb_per_s * 1e9)
    compute = 2 * m * k * n / (gflop_per_s * 1e9)
    return max(memory / 4, compute)
