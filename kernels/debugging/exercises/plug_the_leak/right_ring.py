import pyopencl as cl


class Replay:
    def __init__(self, queue):
        self.queue, self.ring, self.log = queue, {}, []

    def add(self, frame):
        slot = len(self.log) % 4
        if slot not in self.ring:
            self.ring[slot] = cl.Buffer(self.queue.context, cl.mem_flags.READ_ONLY, frame.nbytes)
        cl.enqueue_copy(self.queue, self.ring[slot], frame)
        self.log.append([float(frame.mean()), frame.nbytes])

    def ago(self, age):
        return self.ring[(len(self.log) - 1 - age) % 4]
