def is_right(x, result):
    exact = x.sum(dtype=np.float64)
    u = float(np.finfo(x.dtype).eps) / 2
    return abs(float(result) - exact) <= len(x) * u * np.abs(x).sum(dtype=np.float64)
