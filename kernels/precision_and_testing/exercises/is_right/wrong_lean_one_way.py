# expect: lean one way
def is_right(x, result):
    exact = x.sum(dtype=np.float64)
    u = float(np.finfo(x.dtype).eps) / 2
    return abs(float(result) - exact) <= 3 * len(x) * u * np.abs(x).sum(dtype=np.float64) / max(
        3, np.sqrt(len(x))
    )
