"""What fewer bytes and fewer trips buy, and what FP16 storage costs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.variant import BASELINE, Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning.profiles import profile_for
from clawkit.lbm.tuning.speed import time_verified
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Measurement
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing

__all__ = ["StorageError", "fp16_error", "past_the_roof", "steps_per_pass"]


@dataclass(frozen=True)
class StorageError(Measurement):
    """How far FP16 storage strays from FP32 in a decaying vortex.

    `errors[k][n]` is the relative L2 difference in velocity at `speeds[k]` after `steps[n]` steps.
    """

    speeds: tuple[float, ...]
    steps: tuple[int, ...]
    errors: tuple[tuple[float, ...], ...]


@experiment
def past_the_roof(queue: cl.CommandQueue) -> Sweep:
    """Fewer bytes and fewer trips: "one step" and "several steps" a pass, in "fp32" and "fp16"."""
    points = []
    for storage in ("fp32", "fp16"):
        several = _several_steps(queue, storage)
        one = replace(several, steps=1) if several.pattern == "blocked" else _in_place(queue)
        points.append(Point("one step", _time(queue, replace(one, storage=storage)), storage))
        points.append(Point("several steps", _time(queue, several), storage))
    note = f"Several steps: {several.steps_per_pass} per pass."
    title = "Fewer bytes, fewer trips"
    return Sweep(Origin.of(queue.device), title, "steps per pass", "mlups", (*points,), note)


@experiment
def steps_per_pass(queue: cl.CommandQueue) -> Sweep:
    """Speed against steps per trip through memory: 1 and 2 on a GPU, up to 8 on a CPU."""
    several = _several_steps(queue)
    variants = [_in_place(queue), several]
    if several.pattern == "blocked":
        variants = [replace(several, steps=steps, depth=32) for steps in (1, 2, 4, 8)]
    points = (Point(variant.steps_per_pass, _time(queue, variant)) for variant in variants)
    return Sweep(Origin.of(queue.device), "Steps per pass", "steps per pass", "mlups", (*points,))


@experiment
def fp16_error(queue: cl.CommandQueue) -> StorageError:
    """The same 64 by 64 Taylor-Green vortex in both storages, at three speeds."""
    speeds, steps, side = (0.1, 0.01, 0.001), (1, 3, 10, 30, 100, 300, 1000), 64
    errors = []
    for speed in speeds:

        def vortex(x: np.ndarray, y: np.ndarray, u: float = speed) -> tuple[float, tuple]:
            x, y = 2 * np.pi * x / side, 2 * np.pi * y / side
            return 1.0, (u * np.sin(x) * np.cos(y), -u * np.cos(x) * np.sin(y))

        problem = Problem((side, side), 0.6, initial=vortex)
        solvers = [Solver(queue, problem, storage=storage) for storage in ("fp32", "fp16")]
        history = []
        for stop in steps:
            for solver in solvers:
                solver.step(stop - solver.steps)
            exact, rounded = (solver.fields()[1] for solver in solvers)
            history.append(float(np.linalg.norm(rounded - exact) / np.linalg.norm(exact)))
        errors.append(tuple(history))
    return StorageError(Origin.of(queue.device), speeds, steps, tuple(errors))


def box(queue: cl.CommandQueue) -> Problem:
    """The periodic D3Q19 box of these experiments: beyond the cache, and quick to run."""
    shape = {"cpu": (48, 128, 128), "simulator": (4, 4, 8)}.get(device_kind(queue.device))
    side = next(
        (n for n in (256, 128) if device_fit.has_room(queue.device, (2 * n, n, n), BASELINE)), 64
    )
    return Problem(shape or (side,) * 3, 0.6)


def _in_place(queue: cl.CommandQueue) -> Variant:
    return Variant("in-place", "rows", group=profile_for(queue.device).groups[0])


def _several_steps(queue: cl.CommandQueue, storage: str = "fp32") -> Variant:
    return profile_for(queue.device).variant(queue.device, box(queue).shape, storage)


def _time(queue: cl.CommandQueue, variant: Variant) -> Timing:
    return time_verified(Solver(queue, box(queue), variant), repeats=5)
