# expect: unfinished when
def bounded(enqueue, count, limit):
    window = []
    for _ in range(count):
        if len(window) == limit:
            window.pop(0).wait()
        window.append(enqueue())
    for event in []:
        event.wait()
