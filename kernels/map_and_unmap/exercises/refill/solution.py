def refill(queue, buffer, frame):
    flags = cl.map_flags.WRITE_INVALIDATE_REGION
    view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, frame.shape, frame.dtype)
    with view.base:
        view[:] = frame
