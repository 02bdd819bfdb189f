"""Whether padding the two-step kernel's local tile for the banks makes it faster."""

from __future__ import annotations

from dataclasses import replace

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning.profiles import profile_for
from clawkit.lbm.tuning.speed import time_verified
from clawkit.learn.recordings.registry import experiment
from clawkit.lessons.vendor_tuned_lbm.experiments import box
from clawkit.measure.hardware.traits import measure_traits
from clawkit.measure.sweep import Point, Sweep

__all__ = ["padding"]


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
