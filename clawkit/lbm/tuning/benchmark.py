"""The benchmark: the tuned solver beside the untuned kernel and the memory roof."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.variant import BASELINE, Variant
from clawkit.lbm.physics.problem import Problem, checked_shape
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning import speed
from clawkit.measure.hardware.roofline import measure_bandwidth
from clawkit.measure.results import Measurement
from clawkit.measure.timing import Timing

__all__ = ["SolverBenchmark", "benchmark"]


@dataclass(frozen=True)
class SolverBenchmark(Measurement):
    """Speeds on one box. The baseline runs on fewer planes where it would not fit, or take long."""

    shape: tuple[int, ...]
    variant: Variant
    timing: Timing
    baseline: Timing
    baseline_shape: tuple[int, ...]
    roof_gb_per_s: float
    bytes_per_update: int
    bytes_per_cell: float

    @property
    def roof_mlups(self) -> float:
        """What no kernel can pass that takes the lattice through main memory in every step."""
        return self.roof_gb_per_s * 1000 / self.bytes_per_update

    @property
    def roof_share(self) -> float:
        """Above 1 for several steps per pass, or for a box that fits the cache."""
        return self.timing.mlups / self.roof_mlups


def benchmark_problem(
    device: cl.Device,
    shape: tuple[int, ...],
    case: str = "periodic",
    storage: str = "fp32",
    tau: float = 0.6,
) -> Problem:
    """A "periodic" box, or a "cavity" whose walls and lid are its outermost cells."""
    device_fit.require_room(device, checked_shape(shape), Variant("in-place", storage=storage))
    problem = Problem(shape, tau)
    if case not in ("periodic", "cavity"):
        raise ClawkitError(f"There is no benchmark {case!r}.", 'Use "periodic" or "cavity".')
    if case == "periodic":
        return problem
    lid = (0.1, 0.0, 0.0)[: problem.dim]
    return problem.with_walls("xyz"[: problem.dim]).with_moving_wall("+y", lid)


def benchmark(
    queue: cl.CommandQueue,
    problem: Problem,
    variant: Variant,
    runs: int = 10,
    on_stage: Callable[[str], object] = lambda stage: None,
) -> SolverBenchmark:
    """Verify and time `variant` and the baseline, and measure the memory roof."""
    on_stage("timing")
    solver = Solver(queue, problem, variant)
    timing, held = speed.time_verified(solver, runs, 0.05), solver.device_bytes
    del solver

    on_stage("timing the baseline")
    baseline = replace(BASELINE, storage=variant.storage)
    box = speed.thinned(problem, 2**24 if device_kind(queue.device) == "cpu" else 2**27)
    while box.shape[0] > 8 and not device_fit.has_room(queue.device, box.shape, baseline):
        box = speed.thinned(box, box.size // 2)
    untuned = speed.time_verified(Solver(queue, box, baseline), 3, 0.05)

    on_stage("measuring the roof")
    return SolverBenchmark(
        timing.origin,
        problem.shape,
        variant,
        timing,
        untuned,
        box.shape,
        measure_bandwidth(queue),
        speed.bytes_per_update(problem, variant.storage),
        held / problem.size,
    )
