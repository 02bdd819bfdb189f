def stay_resident(queue, volume, step, steps):
    target = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, volume.nbytes)
    for _ in range(steps):
        step(ck.to_device(queue, volume), target)
        volume = ck.from_device(queue, target, volume.shape)
    return volume
