def bounded(enqueue, count, limit):
    ring = [None] * limit
    for n in range(count):
        if ring[n % limit]:
            ring[n % limit].wait()
        ring[n % limit] = enqueue()
    if count:
        ring[(count - 1) % limit].wait()
