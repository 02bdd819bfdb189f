from collections import deque


def bounded(enqueue, count, limit):
    flying = deque()
    for _ in range(count):
        flying.append(enqueue())
        if len(flying) >= limit:
            flying.popleft().wait()
    while flying:
        flying.pop().wait()
