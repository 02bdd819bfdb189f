import numpy as np


def hidden_exchange(own, exchange, smooth):
    request = exchange(first=own[0], last=own[-1])
    rows = [smooth(own[k - 1 : k + 2]) for k in range(1, len(own) - 1)]
    below, above = request.wait()
    padded = np.vstack([below, own, above])
    return np.concatenate([smooth(padded[:3]), *rows, smooth(padded[-3:])])
