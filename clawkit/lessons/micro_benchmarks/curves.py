"""Reading the hardware off the lesson's curves."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep

__all__ = ["lockstep_width", "memory_levels"]

_FLAT, _STEP = 1.3, 2.0


@dataclass(frozen=True)
class MemoryLevel:
    """A plateau of the latency curve. `capacity_bytes` is None if the sweep never left it."""

    capacity_bytes: int | None
    latency_seconds: float


def memory_levels(sweep: Sweep) -> list[MemoryLevel]:
    """The plateaus of the latency curve, nearest first."""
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


def lockstep_width(sweep: Sweep) -> int | None:
    """How many work-items the divergence curve shows to move as one; None if it shows no step."""
    floor = benchmarking.floor_seconds(sweep)
    for width in list(floor)[2:-1]:
        mixed = [seconds for run, seconds in floor.items() if run < width]
        alike = [seconds for run, seconds in floor.items() if run >= width]
        if min(mixed) > 1.4 * max(alike):
            return width
    return None
