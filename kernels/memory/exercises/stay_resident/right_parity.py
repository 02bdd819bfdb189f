import numpy as np
import pyopencl as cl


def stay_resident(queue, volume, step, steps):
    pair = [cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, volume.nbytes) for _ in range(2)]
    cl.enqueue_copy(queue, pair[0], volume)
    for count in range(steps):
        step(pair[count % 2], pair[1 - count % 2])
    result = np.empty_like(volume)
    cl.enqueue_copy(queue, dest=result, src=pair[steps % 2])
    return result
