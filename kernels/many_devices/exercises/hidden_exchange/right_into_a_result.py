import numpy as np


def hidden_exchange(own, exchange, smooth):
    result = np.empty_like(own)
    request = exchange(own[0].copy(), own[-1].copy())
    result[1:-1] = smooth(own)
    below, above = request.wait()
    result[0] = smooth(np.stack([below, own[0], own[1]]))
    result[-1] = smooth(np.stack([own[-2], own[-1], above]))
    return result
