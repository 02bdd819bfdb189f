"""Convolution with batch normalisation and ReLU, for lesson 14."""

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
from clawkit.ops.matrix.conv import CONV3X3_BN_RELU

__all__ = ["against_libraries", "by_channels", "fusion", "ladder"]


def _job(queue: cl.CommandQueue, channels: int = 64, filters: int = 64, side: int = 56) -> Job:
    images = 32 if device_kind(queue.device) == "gpu" else 1
    shape = (images, channels, side, side, filters)
    return Job(queue, CONV3X3_BN_RELU, *CONV3X3_BN_RELU.sample(np.random.default_rng(14), shape))


@experiment
def ladder(queue: cl.CommandQueue) -> Sweep:
    """Every rung on 56 x 56 images of 64 channels. Each timing declares the bytes asked for."""
    job = _job(queue)
    sweep = climb(job)
    points = tuple(Point(p.x, job.as_asked(p.timing, str(p.x))) for p in sweep.points)
    return replace(sweep, title="3 x 3 convolution + BN + ReLU, rung by rung", points=points)


@experiment
def fusion(queue: cl.CommandQueue) -> Sweep:
    """Three passes and one, for 3 input channels and for 64. The output is the same size."""
    points = []
    for channels in (3, 64):
        job = _job(queue, channels)
        for name, rung in (("three passes", "blocked"), ("fused", "fused")):
            points.append(Point(f"{channels} channels", job.time(rung), name))
    return Sweep(Origin.of(queue.device), "What fusion saves", "layer", "seconds", tuple(points))


@experiment
def by_channels(queue: cl.CommandQueue) -> Sweep:
    """Three algorithms as the input gets deeper. All rates count the direct method's FLOPs."""
    points = []
    for channels in (2, 8, 32, 128):
        job = _job(queue, channels, side=28)
        points += [Point(channels, job.time(r), r) for r in ("im2col", "fused", "winograd4")]
    title = "The best algorithm depends on the shape"
    return Sweep(Origin.of(queue.device), title, "input channels", "gflop_per_s", tuple(points))


@experiment
def against_libraries(queue: cl.CommandQueue) -> Sweep:
    """The faster of the fused and Winograd kernels, beside the installed libraries."""
    job = _job(queue)
    timings, _ = race(job, str(climb(job, ["fused", "winograd4"]).best().x))
    if device_kind(queue.device) == "gpu":
        timings["NumPy (on the host)"] = timings.pop("NumPy")
    points = tuple(Point(name, timing) for name, timing in timings.items())
    title = "Against the libraries"
    return Sweep(Origin.of(queue.device), title, "library", "gflop_per_s", points, "Wall clock.")
