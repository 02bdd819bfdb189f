# expect: Which buffer
def stay_resident(queue, volume, step, steps):
    source = ck.to_device(queue, volume)
    target = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, volume.nbytes)
    for _ in range(steps):
        step(source, target)
        source, target = target, source
    return ck.from_device(queue, target, volume.shape)
