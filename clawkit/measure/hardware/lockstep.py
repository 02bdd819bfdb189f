"""How the device runs work-items side by side: vector width, divergence and registers."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["best_width", "divergence_sweep", "lockstep_width", "register_sweep", "width_sweep"]

WIDTHS = (1, 2, 4, 8, 16)
_CHECKED_ROUNDS = 3


def _relaxed(x: np.ndarray) -> np.ndarray:
    """`v = 0.875 v + 0.125`, taken _CHECKED_ROUNDS times."""
    return 1 + (x - 1) * 0.875**_CHECKED_ROUNDS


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
        launch(width, nbytes // 4, _CHECKED_ROUNDS)
        benchmarking.verify("relax", from_device(queue, y, sample.size), _relaxed(sample))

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


def divergence_sweep(queue: cl.CommandQueue) -> Sweep:
    """The time of a two-way branch, by how many neighbouring work-items go the same way."""
    kernel = build_kernel(queue, "micro_benchmarks/divergence.cl", "two_paths")
    group = group_size(kernel, queue.device)
    n = queue.device.max_compute_units * benchmarking.by_kind(
        queue, gpu=2**13, cpu=2**10, simulator=256
    )
    rounds = benchmarking.by_kind(queue, gpu=2048, cpu=512, simulator=2)
    x = np.random.default_rng(0).random(n, np.float32)
    x_d, y = to_device(queue, x), allocate(queue, x.nbytes)

    def launch(run: int, rounds: int) -> cl.Event:
        return kernel(queue, (n,), (group,), x_d, y, np.uint32(run), np.uint32(rounds))

    launch(4, _CHECKED_ROUNDS)
    squared = x
    for _ in range(_CHECKED_ROUNDS):
        squared = 0.5 - squared * squared
    wanted = np.where(np.arange(n) & 4, _relaxed(x), squared)
    benchmarking.verify("two_paths", from_device(queue, y), wanted)

    def time_one(run: int) -> Timing:
        return time_launch(queue, lambda: launch(run, rounds), repeats=2)

    return benchmarking.as_sweep(
        "Divergence: the same work, seated differently",
        "neighbours that take the same path",
        "seconds",
        in_turns([2**k for k in range(8)], time_one),
    )


def lockstep_width(sweep: Sweep) -> int | None:
    """How many work-items a `divergence_sweep` shows to move as one; None if it shows no step."""
    floor = benchmarking.floor_seconds(sweep)
    for width in list(floor)[2:-1]:
        mixed = [seconds for run, seconds in floor.items() if run < width]
        alike = [seconds for run, seconds in floor.items() if run >= width]
        if min(mixed) > 1.4 * max(alike):
            return width
    return None


def register_sweep(queue: cl.CommandQueue, counts: tuple[int, ...] = (64, 192, 384)) -> Sweep:
    """The arithmetic rate of a kernel that keeps each of `counts` floats alive in a work-item."""
    if not counts or any(live % 8 or not 8 <= live <= 1024 for live in counts):
        raise ClawkitError(
            f"Cannot keep {counts} floats alive.", "Give multiples of 8, from 8 to 1,024."
        )
    n = queue.device.max_compute_units * benchmarking.by_kind(
        queue, gpu=2**12, cpu=2**8, simulator=64
    )
    rounds = benchmarking.by_kind(queue, gpu=1024, cpu=128, simulator=1)
    x = np.random.default_rng(0).random(n + max(counts), np.float32)
    x_d, y = to_device(queue, x), allocate(queue, 4 * n)
    kernels = {
        live: build_kernel(queue, "micro_benchmarks/registers.cl", "juggle", {"LIVE": live})
        for live in counts
    }

    def launch(live: int, rounds: int) -> cl.Event:
        group = group_size(kernels[live], queue.device, 64)
        return kernels[live](queue, (n,), (group,), x_d, y, np.uint32(rounds))

    sums = np.concatenate([[0], np.cumsum(_relaxed(x), dtype=np.float64)])
    for live in counts:
        launch(live, _CHECKED_ROUNDS)
        benchmarking.verify("juggle", from_device(queue, y), sums[live : live + n] - sums[:n])

    def time_one(live: int) -> Timing:
        flops = 2 * n * live * rounds
        return time_launch(queue, lambda: launch(live, rounds), flops=flops, repeats=2)

    timings = in_turns(counts, time_one, turns=3)
    labelled = {f"{live} floats": timing for live, timing in timings.items()}
    return benchmarking.as_sweep(
        "Registers: values alive in a work-item", "", "gflop_per_s", labelled
    )
