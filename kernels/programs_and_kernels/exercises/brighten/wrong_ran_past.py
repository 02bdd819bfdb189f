# expect: ran past
def brighten(queue, gain, buffer, floats, factor):
    gain(queue, (floats,), None, buffer, np.float32(factor))
