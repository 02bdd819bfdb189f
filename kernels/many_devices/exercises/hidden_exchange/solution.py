def hidden_exchange(own, exchange, smooth):
    request = exchange(own[0], own[-1])
    interior = smooth(own)
    below, above = request.wait()
    first = smooth(np.vstack([below, own[:2]]))
    last = smooth(np.vstack([own[-2:], above]))
    return np.vstack([first, interior, last])
