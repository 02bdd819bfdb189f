"""What each step of the tuning buys."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.variant import BASELINE, Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning.profiles import profile_for
from clawkit.lbm.tuning.speed import time_verified
from clawkit.lbm.tuning.tuner import Search
from clawkit.lbm.tuning.variant_costs import VariantReport, report_variant
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.hardware.traits import measure_traits
from clawkit.measure.results import Measurement
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing
from clawkit.measure.tuning import Tuning

__all__ = ["Duel", "box", "duel", "ladder", "padding", "search"]


@dataclass(frozen=True)
class Duel(Measurement):
    """The untuned kernel and the tuner's winner, on a box of `shape`."""

    shape: tuple[int, ...]
    baseline: VariantReport
    tuned: VariantReport


def box(queue: cl.CommandQueue) -> Problem:
    """The periodic D3Q19 box of these experiments: beyond the cache, and quick to run."""
    shape = {"cpu": (48, 128, 128), "simulator": (4, 4, 8)}.get(device_kind(queue.device))
    side = next(
        (n for n in (256, 128) if device_fit.has_room(queue.device, (2 * n, n, n), BASELINE)), 64
    )
    return Problem(shape or (side,) * 3, 0.6)


@experiment
def ladder(queue: cl.CommandQueue) -> Sweep:
    """One step per pass: "cell by cell", "baseline", "in place", and on a CPU "lanes"."""
    rungs = {
        "cell by cell": replace(BASELINE, layout="aos"),
        "baseline": BASELINE,
        "in place": _in_place(queue),
    }
    if (best := _several_steps(queue)).pattern == "blocked":
        rungs["lanes"] = replace(best, steps=1)
    points = (Point(name, _time(queue, variant)) for name, variant in rungs.items())
    return Sweep(Origin.of(queue.device), "From layout to lanes", "variant", "mlups", (*points,))


@experiment
def search(queue: cl.CommandQueue) -> Tuning:
    """The tuner's quick search, run anew. `Variant.from_dict(trial.config)` names each trial."""
    return Search(queue, box(queue), quick=True).run(again=True)


@experiment
def duel(queue: cl.CommandQueue) -> Duel:
    """Twenty runs each of the baseline and the quick search's winner, with what they cost."""
    problem = box(queue)
    tuner = Search(queue, problem, quick=True)
    reports = [report_variant(queue, problem, v) for v in (BASELINE, tuner.winner(tuner.run()))]
    return Duel(Origin.of(queue.device), problem.shape, *reports)


@experiment
def padding(queue: cl.CommandQueue) -> Sweep:
    """The device's likeliest tile, "unpadded" and "padded"; no points where it has no banks."""
    device, problem = queue.device, box(queue)
    banks = measure_traits(queue).banks if device_kind(device) == "gpu" else None
    points = []
    if banks:
        guess = profile_for(device).variant(device, problem.shape)
        for label, count in (("unpadded", 0), ("padded", banks)):
            solver = Solver(queue, problem, replace(guess, banks=count))
            points.append(Point(label, time_verified(solver, repeats=9)))
    note = f"{banks} banks measured." if banks else "No banks seen, so there is nothing to pad for."
    return Sweep(Origin.of(device), "Padding the local tile", "tile", "mlups", tuple(points), note)


def _in_place(queue: cl.CommandQueue) -> Variant:
    return Variant("in-place", "rows", group=profile_for(queue.device).groups[0])


def _several_steps(queue: cl.CommandQueue, storage: str = "fp32") -> Variant:
    return profile_for(queue.device).variant(queue.device, box(queue).shape, storage)


def _time(queue: cl.CommandQueue, variant: Variant) -> Timing:
    return time_verified(Solver(queue, box(queue), variant), repeats=5)
