"""Cache levels, their latency, and how well the device hides it. All from chasing pointers."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyopencl as cl

from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["latency_sweep", "memory_levels", "occupancy_sweep"]

_FLAT, _STEP = 1.3, 2.0


@dataclass(frozen=True)
class MemoryLevel:
    """A plateau of the latency curve. `capacity_bytes` is None if the sweep never left it."""

    capacity_bytes: int | None
    latency_seconds: float


class _Cycle:
    """A table on the device that leads through all its cache lines, in random order."""

    def __init__(self, queue: cl.CommandQueue, nbytes: int) -> None:
        self.queue, self.kernel = queue, build_kernel(queue, "micro_benchmarks/chase.cl", "chase")
        words = min(max(queue.device.global_mem_cacheline_size, 64), 256) // 4
        lines = nbytes // 4 // words
        self.order = (np.random.default_rng(0).permutation(lines) * words).astype(np.uint32)
        table = np.zeros(nbytes // 4, np.uint32)
        table[self.order] = np.roll(self.order, -1)
        self.table = to_device(queue, table)

    def check_and_warm(self) -> None:
        """Two hops from every line: that checks the kernel and fills the caches."""
        position = to_device(self.queue, self.order)
        self.kernel(self.queue, self.order.shape, (1,), self.table, position, np.uint32(2))
        got = from_device(self.queue, position, dtype=np.uint32)
        benchmarking.verify("chase", got, np.roll(self.order, -2))

    def time(self, position: cl.Buffer, group: int, hops: int, repeats: int) -> Timing:
        """Each run goes on from where the last one ended, so it finds nothing left in a cache."""
        sizes = (position.size // 4,), (group,)
        return time_launch(
            self.queue,
            lambda: self.kernel(self.queue, *sizes, self.table, position, np.uint32(hops)),
            repeats=repeats,
        )


def latency_sweep(queue: cl.CommandQueue, largest_bytes: int = 2**27) -> Sweep:
    """The time of one dependent load, for tables from 4 KiB to `largest_bytes`."""
    wanted = benchmarking.by_kind(queue, gpu=largest_bytes, cpu=largest_bytes, simulator=2**13)
    largest = benchmarking.fitting(queue, max(wanted, 2**12))
    sizes = [m << k for k in range(11, 40) for m in (2, 3) if m << k <= largest]
    timings = {}
    for nbytes in sizes:
        # Small tables take many laps, because a launch may begin with an empty first-level cache.
        most = 2**17 if nbytes <= 2**19 else 2**14
        hops = benchmarking.by_kind(queue, gpu=most, cpu=most // 2, simulator=64)
        cycle = _Cycle(queue, nbytes)
        cycle.check_and_warm()
        runs = cycle.time(to_device(queue, cycle.order[:1]), 1, hops, repeats=7)
        timings[nbytes] = benchmarking.per(runs, hops)
    return benchmarking.as_sweep("Latency of one load", "table size (bytes)", "seconds", timings)


def memory_levels(sweep: Sweep) -> list[MemoryLevel]:
    """The plateaus of a `latency_sweep`, nearest first."""
    floor = benchmarking.floor_seconds(sweep)
    sizes = list(floor)
    # A larger table is never really faster, so a spike is noise and is cut down.
    seconds = np.minimum.accumulate(list(floor.values())[::-1])[::-1]
    stretches: list[list[int]] = []
    for index, latency in enumerate(seconds):
        if not stretches or latency > _FLAT * seconds[stretches[-1][0]]:
            stretches.append([])
        stretches[-1].append(index)
    plateaus: list[float] = []
    for stretch in stretches:
        latency = float(statistics.median(seconds[stretch]))
        wide = len(stretch) >= (2 if stretch is stretches[-1] else 3)
        if wide and (not plateaus or latency > _STEP * plateaus[-1]):
            plateaus.append(latency)
    plateaus = plateaus or [float(seconds[0])]
    # A level ends halfway up the step to the next, on a logarithmic scale.
    ends = [sizes[np.searchsorted(seconds, (a * b) ** 0.5) - 1] for a, b in pairwise(plateaus)]
    return [MemoryLevel(*level) for level in zip([*ends, None], plateaus, strict=True)]


def occupancy_sweep(queue: cl.CommandQueue) -> Sweep:
    """The time a load, averaged over the device, as each compute unit gets more work-items."""
    nbytes = benchmarking.fitting(
        queue, benchmarking.by_kind(queue, gpu=2**27, cpu=2**23, simulator=2**13)
    )
    cycle = _Cycle(queue, nbytes)
    cycle.check_and_warm()
    largest_group = group_size(cycle.kernel, queue.device)

    def time_one(resident: int) -> Timing:
        items = resident * queue.device.max_compute_units
        starts = cycle.order[np.arange(items) * len(cycle.order) // items]
        hops = benchmarking.by_kind(queue, gpu=256, cpu=max(2**14 // resident, 64), simulator=2)
        timing = cycle.time(to_device(queue, starts), min(resident, largest_group), hops, 2)
        return benchmarking.per(timing, hops * items)

    counts = [4**k for k in range(benchmarking.by_kind(queue, gpu=6, cpu=6, simulator=2))]
    return benchmarking.as_sweep(
        "Hiding latency: time a load, over the whole device",
        "work-items for each compute unit",
        "seconds",
        in_turns(counts, time_one, turns=3),
    )
