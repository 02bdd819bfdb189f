import math

import numpy as np


def is_right(x, result):
    if not math.isfinite(result):
        return False
    values = x.tolist()
    eps = 2.0**-10 if x.dtype == np.float16 else 2.0**-23
    return abs(math.fsum(values) - float(result)) <= len(x) * eps * sum(map(abs, values))
