"""The ladders of the operators that are bound by memory, for lesson 12."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import time_call
from clawkit.ops.bench import climb
from clawkit.ops.job import Job
from clawkit.ops.ladder import Operator
from clawkit.ops.memory_bound.reduction import SUM
from clawkit.ops.memory_bound.rows import LAYERNORM, SOFTMAX
from clawkit.ops.memory_bound.transposition import TRANSPOSE

__all__ = [
    "batching",
    "half_storage",
    "layernorm_ladder",
    "softmax_ladder",
    "sum_ladder",
    "transpose_ladder",
]


def _job(queue: cl.CommandQueue, operator: Operator, dtype: DTypeLike = np.float32) -> Job:
    rows, n = operator.bench_shapes(queue.device)[0]
    if device_kind(queue.device) != "gpu":
        rows //= 2
    return Job(queue, operator, *operator.sample(np.random.default_rng(12), (rows, n), dtype))


@experiment
def sum_ladder(queue: cl.CommandQueue) -> Sweep:
    """Every rung of the sum."""
    return climb(_job(queue, SUM))


@experiment
def transpose_ladder(queue: cl.CommandQueue) -> Sweep:
    """Every rung of the transpose."""
    return climb(_job(queue, TRANSPOSE))


@experiment
def softmax_ladder(queue: cl.CommandQueue) -> Sweep:
    """Every rung of softmax, on rows of 1,024."""
    return climb(_job(queue, SOFTMAX))


@experiment
def layernorm_ladder(queue: cl.CommandQueue) -> Sweep:
    """Every rung of LayerNorm, on rows of 1,024."""
    return climb(_job(queue, LAYERNORM))


@experiment
def half_storage(queue: cl.CommandQueue) -> Sweep:
    """LayerNorm's top rung on the same number of elements, stored in 32 and in 16 bits."""
    types = {"float32": np.float32, "float16": np.float16}
    points = tuple(Point(k, _job(queue, LAYERNORM, t).time("registers")) for k, t in types.items())
    return Sweep(Origin.of(queue.device), "LayerNorm by storage", "storage", "seconds", points)


@experiment
def batching(queue: cl.CommandQueue) -> Sweep:
    """Softmax of 256 rows by the wall clock: a launch for each row, and one launch for all."""
    (x,) = SOFTMAX.sample(np.random.default_rng(12), (256, 1024))
    points = []
    for label, pieces in (("256 launches", list(x)), ("one launch", [x])):
        jobs = [Job(queue, SOFTMAX, piece) for piece in pieces]
        launches = [job.prepare("registers") for job in jobs]
        for job, launch in zip(jobs, launches, strict=True):
            assert job.error(job.result_of(launch), "registers") <= 1, "softmax is wrong"
        timing = time_call(queue, lambda all_=launches: [launch() for launch in all_])  # type: ignore[misc]
        points.append(Point(label, replace(timing, bytes_moved=2 * x.nbytes)))
    title = "Softmax of 256 rows"
    return Sweep(Origin.of(queue.device), title, "launches", "seconds", tuple(points))
