import pyopencl as cl

import clawkit as ck


def stay_resident(queue, volume, step, steps):
    flags = cl.mem_flags.READ_WRITE
    now = cl.Buffer(queue.context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=volume)
    after = cl.Buffer(queue.context, flags, now.size)
    for _ in range(steps):
        step(now, after)
        cl.enqueue_copy(queue, now, after)
    return ck.from_device(queue, now, volume.shape)
