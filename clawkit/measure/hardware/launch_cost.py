"""What a launch costs, and what batching saves."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_call
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["launch_sweep"]

JOB_FLOATS = 256


def launch_sweep(queue: cl.CommandQueue) -> Sweep:
    """The wall time for each of many tiny jobs: "wait for each", "wait once" and "one launch"."""
    kernel = build_kernel(queue, "bench/launch.cl", "add_one")
    group = (group_size(kernel, queue.device, JOB_FLOATS),)
    jobs = benchmarking.by_kind(queue, gpu=128, cpu=128, simulator=2)
    x = np.random.default_rng(0).random(jobs * JOB_FLOATS, np.float32)
    x_d = to_device(queue, x)
    kernel.set_args(x_d)

    def singly(wait: bool) -> None:
        for start in range(0, x.size, JOB_FLOATS):
            event = cl.enqueue_nd_range_kernel(queue, kernel, (JOB_FLOATS,), group, (start,))
            if wait:
                event.wait()

    ways = {
        "wait for each": lambda: singly(wait=True),
        "wait once": lambda: singly(wait=False),
        "one launch": lambda: cl.enqueue_nd_range_kernel(queue, kernel, x.shape, group),
    }
    for done, way in enumerate(ways.values(), start=1):
        way()
        benchmarking.verify("add_one", from_device(queue, x_d), x + done)

    def time_one(name: str) -> Timing:
        return benchmarking.per(time_call(queue, ways[name], repeats=2), jobs)

    title = f"Time for each of {jobs} jobs of {JOB_FLOATS} additions"
    return benchmarking.as_sweep(title, "", "seconds", in_turns(ways, time_one, turns=3))
