# expect: does not free
def bounded(enqueue, count, limit):
    window = []
    for _ in range(count):
        if len(window) >= limit:
            window[-limit].wait()
        window.append(enqueue())
    for event in window:
        event.wait()
