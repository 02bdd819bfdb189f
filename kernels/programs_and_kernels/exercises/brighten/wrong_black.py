# expect: black
def brighten(queue, gain, buffer, floats, factor):
    gain(queue, (floats // 4,), None, buffer, np.int32(factor))
