# expect: under way
def hidden_exchange(own, exchange, smooth):
    interior = smooth(own)
    below, above = exchange(own[0], own[-1]).wait()
    first = smooth(np.vstack([below, own[:2]]))
    return np.vstack([first, interior, smooth(np.vstack([own[-2:], above]))])
