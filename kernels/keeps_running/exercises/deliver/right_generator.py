def deliver(frames, start_worker):
    worker, previous = start_worker(), 0
    for frame in frames:
        calls = [frame]
        while True:
            try:
                *_, residual = map(worker, calls)
                break
            except ChildProcessError:
                worker, calls = start_worker(), [previous, frame]
        previous = frame
        yield residual
