# expect: the limit is
def bounded(enqueue, count, limit):
    window = []
    for _ in range(count):
        if len(window) > limit:
            window.pop(0).wait()
        window.append(enqueue())
    for event in window:
        event.wait()
