"""Lesson 10's side experiments. They live in the helper, whose tuners measure them too."""

from __future__ import annotations

import pyopencl as cl

from clawkit.learn.recordings.registry import experiment
from clawkit.measure.hardware.banks import bank_sweep
from clawkit.measure.hardware.vector_width import width_sweep
from clawkit.measure.sweep import Sweep

__all__ = ["banks", "vector_width"]


@experiment
def banks(queue: cl.CommandQueue) -> Sweep:
    """Local-memory time against the stride between neighbouring work-items."""
    return bank_sweep(queue)


@experiment
def vector_width(queue: cl.CommandQueue) -> Sweep:
    """One streaming kernel with `float` to `float16`."""
    return width_sweep(queue)
