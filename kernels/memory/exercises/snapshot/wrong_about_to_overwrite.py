# expect: about to overwrite
def snapshot(queue, x):
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.USE_HOST_PTR
    return cl.Buffer(queue.context, flags, hostbuf=x[:])
