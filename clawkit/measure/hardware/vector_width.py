"""Which of `float` to `float16` streams fastest on a device."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import from_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["best_width", "width_sweep"]

WIDTHS = (1, 2, 4, 8, 16)


def width_sweep(queue: cl.CommandQueue) -> Sweep:
    """The speed of load, 16 multiply-adds, store, with `float` to `float16` for a work-item."""
    kernels = {width: build_kernel(queue, "bench/width.cl", f"relax{width}") for width in WIDTHS}
    group = min(group_size(kernel, queue.device) for kernel in kernels.values())
    nbytes = benchmarking.fitting(
        queue, benchmarking.by_kind(queue, gpu=2**28, cpu=2**22, simulator=2**14)
    )
    x, y = benchmarking.filled(queue, nbytes), benchmarking.filled(queue, nbytes)

    def launch(width: int, n: int, rounds: int) -> cl.Event:
        items = n // width
        return kernels[width](queue, (items,), (group,), x, y, np.uint32(items), np.uint32(rounds))

    rng = np.random.default_rng(0)
    for width in WIDTHS:
        sample = rng.random(min(nbytes // 4, 2**16), np.float32)
        cl.enqueue_copy(queue, x, sample)
        launch(width, nbytes // 4, 3)
        wanted = 1 + (sample - 1) * 0.875**3
        benchmarking.verify("relax", from_device(queue, y, sample.size), wanted)

    def time_one(width: int) -> Timing:
        return time_launch(
            queue, lambda: launch(width, nbytes // 4, 16), bytes_moved=2 * nbytes, repeats=2
        )

    timings = in_turns(WIDTHS, time_one, turns=5)
    return benchmarking.as_sweep("Vector width", "floats for each work-item", "gb_per_s", timings)


def best_width(sweep: Sweep) -> int:
    """The narrowest width of a `width_sweep` that comes within 1% of the fastest."""
    fastest = sweep.best().timing.seconds
    return min(int(point.x) for point in sweep.points if point.timing.seconds <= 1.01 * fastest)
