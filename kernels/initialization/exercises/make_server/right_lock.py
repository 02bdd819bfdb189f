import threading

import numpy as np
import pyopencl as cl


def make_server(queue, program):
    kernel, lock = cl.Kernel(program, "churn"), threading.Lock()

    def serve(state_d, rounds):
        with lock:
            kernel.set_args(state_d, np.uint32(rounds))
            event = cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)
        event.wait()

    return serve
