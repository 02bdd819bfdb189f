import pyopencl as cl


def snapshot(queue, x):
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, x.nbytes)
    cl.enqueue_copy(queue, buffer, x)
    return buffer
