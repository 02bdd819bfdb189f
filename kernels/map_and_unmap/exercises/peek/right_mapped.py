import numpy as np
import pyopencl as cl

from clawkit.runtime.mapping import mapped


def peek(queue, buffer, start, count):
    with mapped(queue, buffer, cl.map_flags.READ, count, offset_bytes=4 * start) as view:
        kept = np.array(view)
    return kept
