from collections import deque

import clawkit as ck


class Replay:
    def __init__(self, queue):
        self.queue, self.frames, self.log = queue, deque(maxlen=4), deque(maxlen=10)

    def add(self, frame):
        self.frames.appendleft(ck.to_device(self.queue, frame))
        self.log.append((frame.mean(), frame.nbytes))

    def ago(self, age):
        return self.frames[age]
