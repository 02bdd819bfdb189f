# expect: whole box
def hidden_exchange(own, exchange, smooth):
    request = exchange(own[0], own[-1])
    interior = smooth(own)
    below, above = request.wait()
    first = smooth(np.vstack([below, own[0], interior[0]]))
    last = smooth(np.vstack([interior[-1], own[-1], above]))
    return np.vstack([first, interior, last])
