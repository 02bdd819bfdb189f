"""The lesson's measuring cells as functions, for use outside the notebook."""

from __future__ import annotations

import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.learn.recordings.cells import run_cells
from clawkit.measure.benchmarking import fitting
from clawkit.measure.sweep import Sweep

__all__ = [
    "coalescing_sweep",
    "divergence_sweep",
    "latency_sweep",
    "launch_sweep",
    "occupancy_sweep",
    "register_sweep",
]


def _measure(name: str, queue: cl.CommandQueue, **given: object) -> Sweep:
    return run_cells(f"micro_benchmarks.{name}", queue=queue, **given)[name]


def latency_sweep(queue: cl.CommandQueue, largest_bytes: int = 2**27) -> Sweep:
    """The time of one dependent load, for tables from 4 KiB to `largest_bytes`."""
    return _measure("latency", queue, largest_table=fitting(queue, max(largest_bytes, 2**12)))


def occupancy_sweep(queue: cl.CommandQueue) -> Sweep:
    """The time a load, averaged over the device, as each compute unit gets more work-items."""
    return _measure("occupancy", queue)


def register_sweep(queue: cl.CommandQueue, counts: tuple[int, ...] = (64, 192, 384)) -> Sweep:
    """The arithmetic rate of a kernel that keeps each of `counts` floats alive in a work-item."""
    if not counts or any(live % 8 or not 8 <= live <= 1024 for live in counts):
        raise ClawkitError(
            f"Cannot keep {counts} floats alive.", "Give multiples of 8, from 8 to 1,024."
        )
    return _measure("registers", queue, LIVE=counts)


def divergence_sweep(queue: cl.CommandQueue) -> Sweep:
    """The time of a two-way branch, by how many neighbouring work-items go the same way."""
    return _measure("divergence", queue)


def coalescing_sweep(queue: cl.CommandQueue) -> Sweep:
    """The useful bandwidth of a copy whose neighbouring work-items read 1 to 64 floats apart."""
    return _measure("coalescing", queue)


def launch_sweep(queue: cl.CommandQueue) -> Sweep:
    """The wall time for each of many tiny jobs: "wait for each", "wait once" and "one launch"."""
    return _measure("launch_cost", queue)
