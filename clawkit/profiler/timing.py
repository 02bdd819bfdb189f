"""From counts to a time. Each resource needs a time of its own, and the longest mostly decides."""

from __future__ import annotations

import math
from collections.abc import Iterable

from clawkit.profiler.counting.tally import Tally
from clawkit.profiler.gpus import Gpu
from clawkit.profiler.occupancy import Shape

_SHARPNESS = 4  # Two resources that need the same time take 2 ** (1 / 4) of it together.
_L1_CLOCKS = 30


def busy(counts: Tally, gpu: Gpu, units: float, cached: float = 0) -> Tally:
    """The seconds for which each resource works, if `cached` of the data is in L2 already."""
    clock, all_clocks = 1e-9 / gpu.clock_ghz / units, 1e-9 / gpu.clock_ghz / gpu.units
    l2 = overlapped(
        [counts["l2_bytes"] / gpu.l2_bytes_per_clock, counts["l2_lines"] * gpu.store_clocks]
    )
    l1, local = counts["l1_passes"], counts["local_passes"]
    dram = counts["dram_bytes"] + counts["pages"] * gpu.page_bytes
    instructions = max(counts["slots"], counts["doubles"] / gpu.fp64_share)
    # L1 and local memory are one piece of hardware, whose time goes under the greater user.
    return {
        "memory": dram * (1 - cached) / gpu.memory_gb_per_s / 1e9,
        "cache": overlapped([l2 * max(all_clocks, clock / 3), (l1 + local) * clock * (l1 > local)]),
        "local memory": (l1 + local) * clock * (l1 <= local),
        "instructions": instructions / gpu.instructions_per_clock * clock,
        "atomics": counts["turns"] * gpu.atomic_ns * 1e-9 + 2 * counts["local_turns"] * clock,
    }


def times(counts: Tally, shape: Shape, gpu: Gpu) -> Tally:
    """The seconds that each resource would need if nothing else held the launch up."""
    rounds = math.ceil(shape.groups / gpu.units)
    # A launch is predicted as it is timed: repeated, so that what fits in L2 is found there.
    cached = min(max((1.2 - counts["held_bytes"] / gpu.l2_bytes) / 0.45, 0), 1)
    from_dram = (1 - cached) * min(1, counts["dram_reads"] / max(counts["l2_reads"], 1))
    misses = min(1, (counts["l1_misses"] + counts["atomics"]) / max(counts["all_waits"], 1))
    trip_ns = _L1_CLOCKS / gpu.clock_ghz + misses * (
        gpu.l2_ns + from_dram * (gpu.memory_ns - gpu.l2_ns)
    )
    usual, longest = (
        gpu.group_life_ns
        + counts[f"{which}_cycles"] / gpu.clock_ghz
        + counts[f"{which}_waits"] * trip_ns
        for which in ("usual", "longest")
    )
    return busy(counts, gpu, shape.groups / rounds, cached) | {
        "occupancy": max(usual * rounds / shape.resident(gpu), longest) * 1e-9,
        "launch": rounds * gpu.group_start_ns * 1e-9,
    }


def overlapped(seconds: Iterable[float]) -> float:
    return sum(max(part, 0) ** _SHARPNESS for part in seconds) ** (1 / _SHARPNESS)


def predict(counts: Tally, shape: Shape, gpu: Gpu) -> float:
    return gpu.launch_us * 1e-6 + overlapped(times(counts, shape, gpu).values())
