import pyopencl as cl


def snapshot(queue, x):
    flags = cl.mem_flags.USE_HOST_PTR | cl.mem_flags.READ_ONLY
    return cl.Buffer(queue.context, flags, hostbuf=x.copy())
