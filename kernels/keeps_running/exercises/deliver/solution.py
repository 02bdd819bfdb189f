def deliver(frames, start_worker):
    outputs, worker = [], None
    while len(outputs) < len(frames):
        n = len(outputs)
        try:
            if worker is None:
                worker = start_worker()
                if n > 0:
                    worker(frames[n - 1])
            outputs.append(worker(frames[n]))
        except ChildProcessError:
            worker = None
    return outputs
