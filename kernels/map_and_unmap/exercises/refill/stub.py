def refill(queue, buffer, frame):
    flags = cl.map_flags.READ | cl.map_flags.WRITE
    view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, frame.shape, frame.dtype)
