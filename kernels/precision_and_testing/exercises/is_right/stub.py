def is_right(x, result):
    return np.isclose(result, x.sum(dtype=np.float64), rtol=1e-5, atol=0)
