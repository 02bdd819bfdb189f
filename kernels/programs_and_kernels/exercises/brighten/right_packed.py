import struct


def brighten(queue, gain, buffer, floats, factor):
    return gain(queue, [floats // 4], None, buffer, struct.pack("f", factor))
