def bounded(enqueue, count, limit):
    events = [enqueue() for _ in range(count)]
    for event in events:
        event.wait()
