# expect: points into the map
def peek(queue, buffer, start, count):
    flags = cl.map_flags.READ
    view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 4 * start, count, np.float32)
    with view.base:
        return view
