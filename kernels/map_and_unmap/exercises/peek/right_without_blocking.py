import numpy as np
import pyopencl as cl


def peek(queue, buffer, start, count):
    window = {"offset": 4 * start, "shape": (count,), "dtype": np.float32}
    view, ready = cl.enqueue_map_buffer(
        queue, buf=buffer, flags=cl.map_flags.READ, is_blocking=False, **window
    )
    kept = np.empty(count, np.float32)
    ready.wait()
    try:
        kept[:] = view
    finally:
        view.base.release()
    return kept
