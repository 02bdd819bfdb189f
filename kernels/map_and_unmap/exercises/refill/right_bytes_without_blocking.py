import numpy as np
from pyopencl import enqueue_map_buffer, map_flags


def refill(queue, buffer, frame):
    flags = map_flags.WRITE_INVALIDATE_REGION
    view, _ = enqueue_map_buffer(queue, buffer, flags, 0, buffer.size, np.uint8, is_blocking=False)
    queue.finish()
    np.copyto(view, frame.view(np.uint8).ravel())
    view.base.release(queue).wait()
