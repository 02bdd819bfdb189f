def deliver(frames, start_worker, done=()):
    outputs, worker = list(done), start_worker()
    try:
        if outputs:
            worker(frames[len(outputs) - 1])
        for frame in frames[len(outputs) :]:
            outputs.append(worker(frame))
    except ChildProcessError:
        return deliver(frames, start_worker, outputs)
    return outputs
