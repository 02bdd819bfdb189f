# expect: size in bytes
class Replay:
    def __init__(self, queue):
        self.queue, self.frames, self.log = queue, [], []

    def add(self, frame):
        buffer = ck.to_device(self.queue, frame)
        self.frames.append(buffer)
        del self.frames[:-4]
        self.log.append((float(frame.mean()), None))

    def ago(self, age):
        return self.frames[-1 - age]
