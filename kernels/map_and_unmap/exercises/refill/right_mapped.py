import pyopencl as cl

from clawkit.runtime.mapping import mapped


def refill(queue, buffer, frame):
    with mapped(queue, buffer, cl.map_flags.WRITE_INVALIDATE_REGION) as view:
        view[:] = frame.ravel()
