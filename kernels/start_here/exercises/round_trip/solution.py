def round_trip(queue, kernel, x):
    x_d = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, x.nbytes)
    y_d = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, x.nbytes)
    cl.enqueue_copy(queue, x_d, x)
    kernel(queue, x.shape, None, x_d, y_d)
    y = np.empty_like(x)
    cl.enqueue_copy(queue, y, y_d)
    return y
