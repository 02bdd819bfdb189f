# expect: Too much is repeated
def deliver(frames, start_worker):
    outputs, worker = [], None
    while len(outputs) < len(frames):
        n = len(outputs)
        try:
            if worker is None:
                worker = start_worker()
                if n > 0:
                    [worker(frame) for frame in frames[:n]]
            outputs.append(worker(frames[n]))
        except ChildProcessError:
            worker = None
    return outputs
