"""The micro-benchmarks of lesson 10."""

from __future__ import annotations

import pyopencl as cl

from clawkit.learn.recordings.registry import experiment
from clawkit.lessons.micro_benchmarks import caches
from clawkit.measure.hardware import launch_cost as launches
from clawkit.measure.hardware import lockstep, strides
from clawkit.measure.sweep import Sweep

__all__ = [
    "banks",
    "coalescing",
    "divergence",
    "latency",
    "launch_cost",
    "occupancy",
    "registers",
    "vector_width",
]


@experiment
def latency(queue: cl.CommandQueue) -> Sweep:
    """The time of one dependent load against the size of the table."""
    return caches.latency_sweep(queue)


@experiment
def occupancy(queue: cl.CommandQueue) -> Sweep:
    """The same loads with more and more work-items to hide their latency."""
    return caches.occupancy_sweep(queue)


@experiment
def coalescing(queue: cl.CommandQueue) -> Sweep:
    """Copy bandwidth against the stride between neighbouring work-items."""
    return strides.coalescing_sweep(queue)


@experiment
def banks(queue: cl.CommandQueue) -> Sweep:
    """Local-memory time against the stride between neighbouring work-items."""
    return strides.bank_sweep(queue)


@experiment
def vector_width(queue: cl.CommandQueue) -> Sweep:
    """One streaming kernel with `float` to `float16`."""
    return lockstep.width_sweep(queue)


@experiment
def divergence(queue: cl.CommandQueue) -> Sweep:
    """A two-way branch against how many neighbours agree."""
    return lockstep.divergence_sweep(queue)


@experiment
def registers(queue: cl.CommandQueue) -> Sweep:
    """Arithmetic rate against the values that a work-item keeps alive."""
    return lockstep.register_sweep(queue)


@experiment
def launch_cost(queue: cl.CommandQueue) -> Sweep:
    """Tiny jobs launched one by one, queued together, and batched."""
    return launches.launch_sweep(queue)
