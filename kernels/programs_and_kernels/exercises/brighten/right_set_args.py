import numpy as np
import pyopencl as cl


def brighten(queue, gain, buffer, floats, factor):
    gain.set_args(buffer, np.float32(factor))
    cl.enqueue_nd_range_kernel(queue, gain, (floats >> 2,), (1,)).wait()
