def brighten(queue, gain, buffer, floats, factor):
    gain(queue, (floats,), None, buffer, np.int32(factor))
