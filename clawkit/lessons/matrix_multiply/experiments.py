"""Matrix products for lesson 13."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.sweep import Point, Sweep
from clawkit.ops.bench import climb, race
from clawkit.ops.job import Job
from clawkit.ops.ladder import Operator
from clawkit.ops.matrix.gemm import BATCHED_GEMM, GEMM
from clawkit.runtime.building.programs import BuildError

__all__ = [
    "against_blas",
    "batching",
    "ladder",
    "strassen",
    "tile_sizes",
]


def _on_gpu(queue: cl.CommandQueue) -> bool:
    return device_kind(queue.device) == "gpu"


def _side(queue: cl.CommandQueue, cpu: int, gpu: int) -> int:
    """A GPU with few compute units is filled by half the size, and is too slow for the whole."""
    return gpu // (1 if queue.device.max_compute_units >= 32 else 2) if _on_gpu(queue) else cpu


def _job(queue: cl.CommandQueue, operator: Operator, *shape: int) -> Job:
    return Job(queue, operator, *operator.sample(np.random.default_rng(13), shape))


def _top_rung(job: Job) -> str:
    return "packed" if GEMM.rung("packed").configs(job) else "pipelined"


@experiment
def ladder(queue: cl.CommandQueue) -> Sweep:
    """Every FP32 rung below Strassen. Each timing declares the bytes that its rung asks for."""
    n = _side(queue, 320, 2048)
    job = _job(queue, GEMM, n, n, n)
    sweep = climb(job, [rung.name for rung in GEMM.rungs if rung.name != "strassen"])
    points = tuple(Point(p.x, job.as_asked(p.timing, str(p.x))) for p in sweep.points)
    return replace(sweep, title="FP32 matrix multiply, rung by rung", points=points)


@experiment
def tile_sizes(queue: cl.CommandQueue) -> Sweep:
    """The tiled rung with groups up to 32 x 32, and register blocking with a group of 64."""
    n = _side(queue, 320, 2048)
    job = _job(queue, GEMM, n, n, n)
    trials = {f"tiled, {side} × {side}": ("tiled", {"TILE": side}) for side in (8, 16, 32)}
    trials["registers, 8 × 8"] = "registers", {"WX": 8, "WY": 8, "TM": 8, "TN": 8, "BK": 8}
    points, refused = [], []
    for label, (rung, config) in trials.items():
        try:
            points.append(Point(label, job.time(rung, config)))
        except (BuildError, cl.Error):
            refused.append(label)
    title, note = "Work-group sizes", f"Refused: {'; '.join(refused)}." if refused else ""
    return Sweep(Origin.of(queue.device), title, "group", "gflop_per_s", tuple(points), note)


@experiment
def against_blas(queue: cl.CommandQueue) -> Sweep:
    """The top rung, untuned, beside the libraries that are installed for this device."""
    n = _side(queue, 1024, 4096)
    job = _job(queue, GEMM, n, n, n)
    timings, _ = race(job, _top_rung(job))
    if _on_gpu(queue):
        timings["NumPy (on the host)"] = timings.pop("NumPy")
    points = tuple(Point(name, timing) for name, timing in timings.items())
    title, note = "Against the libraries", f"n = {n}, FP32, wall clock."
    return Sweep(Origin.of(queue.device), title, "library", "gflop_per_s", points, note)


@experiment
def strassen(queue: cl.CommandQueue) -> Sweep:
    """The top rung with and without a level of Strassen. Both rates count 2n³ operations."""
    points = []
    for n in (_side(queue, 1024, 4096) // part for part in (4, 2, 1)):
        job = _job(queue, GEMM, n, n, n)
        for name, rung in (("8 products", _top_rung(job)), ("7 products", "strassen")):
            points.append(Point(f"n = {n}", job.time(rung), name))
    title = "One level of Strassen"
    return Sweep(Origin.of(queue.device), title, "size", "gflop_per_s", tuple(points))


@experiment
def batching(queue: cl.CommandQueue) -> Sweep:
    """1,024 products of 8 x 8 matrices: a launch for each, and one launch for all."""
    sweep = climb(
        _job(queue, BATCHED_GEMM, 1024, 8, 8, 8), ["launches", "one_launch"], metric="seconds"
    )
    return replace(sweep, title="1,024 products of 8 x 8 matrices")
