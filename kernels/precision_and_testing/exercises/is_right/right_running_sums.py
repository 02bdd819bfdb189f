import numpy as np


def is_right(x, result):
    running = np.cumsum(x, dtype=float)
    allowed = float(np.finfo(x.dtype).eps) * np.abs(running).sum()
    return np.isclose(float(result), running[-1], rtol=0, atol=allowed)
