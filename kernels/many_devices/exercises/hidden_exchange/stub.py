def hidden_exchange(own, exchange, smooth):
    below, above = exchange(own[0], own[-1]).wait()
    return smooth(np.vstack([below, own, above]))
