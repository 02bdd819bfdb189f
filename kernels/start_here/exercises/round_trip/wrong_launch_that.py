# expect: launch that
def round_trip(queue, kernel, x):
    return 1.8 * x + 32
