import threading

import numpy as np
import pyopencl as cl


def make_server(queue, program):
    own = threading.local()

    def serve(state_d, rounds):
        if not hasattr(own, "kernel"):
            own.kernel = cl.Kernel(program, "churn")
        own.kernel(queue, (1,), None, state_d, np.uint32(rounds))
        queue.finish()

    return serve
