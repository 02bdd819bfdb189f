# expect: Not all
def brighten(queue, gain, buffer, floats, factor):
    gain(queue, (1,), None, buffer, np.float32(factor))
