# expect: before the unmap
def peek(queue, buffer, start, count):
    flags = cl.map_flags.READ
    view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 4 * start, count, np.float32)
    view.base.release()
    return view.copy()
