def deliver(frames, start_worker):
    worker = start_worker()
    return [worker(frame) for frame in frames]
