import numpy as np
import pyopencl as cl


def round_trip(queue, kernel, x):
    flags = cl.mem_flags
    x_d = cl.Buffer(queue.context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=x)
    y_d = cl.Buffer(queue.context, flags.READ_WRITE, size=4 * len(x))
    kernel.set_args(x_d, y_d)
    cl.enqueue_nd_range_kernel(queue, kernel, (len(x),), None)
    y = np.zeros(len(x), np.float32)
    cl.enqueue_copy(queue, y, y_d, is_blocking=False).wait()
    return y
