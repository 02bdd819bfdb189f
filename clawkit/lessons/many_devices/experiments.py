"""What a slab costs on one device."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lbm.physics import reference
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.measure.timing import Timing, time_call
from clawkit.runtime.buffers import allocate
from clawkit.runtime.mapping import pinned_empty

__all__ = ["slab_costs"]

TAU = 0.6


@experiment
def slab_costs(queue: cl.CommandQueue) -> Facts:
    """What a scaling model needs of a device: its D3Q19 speed, and its rate for halo planes."""
    side = _side(queue.device)
    solver = _verified_solver(queue, side)
    host = pinned_empty(queue, (2, 19, side, side))
    planes = allocate(queue, host.nbytes)

    def out_and_back() -> None:
        solver.export_planes(0, 2, planes)
        cl.enqueue_copy(queue, host, planes)
        cl.enqueue_copy(queue, planes, host)
        solver.import_planes(0, 2, planes)

    copying = time_call(queue, out_and_back, bytes_moved=2 * host.nbytes)
    values = {"side": side, "mlups": _solver_speed(solver).mlups, "halo_gb_per_s": copying.gb_per_s}
    return Facts(Origin.of(queue.device), "What a slab costs", values)


def _side(device: cl.Device) -> int:
    if device_kind(device) != "gpu":
        return 96
    return next((n for n in (256, 192, 128) if 19 * 4 * n**3 <= device.max_mem_alloc_size), 64)


def _verified_solver(queue: cl.CommandQueue, side: int) -> Solver:
    solver = Solver(queue, Problem((side,) * 3, TAU))
    solver.scramble()
    before = solver.populations(0, 5)
    solver.step(2)
    expected = reference.step(Problem((5, side, side), TAU), before, 2)
    _require_close(solver.populations(2, 3), expected[:, 2:3])
    return solver


def _solver_speed(solver: Solver) -> Timing:
    return time_call(solver.queue, lambda: solver.enqueue_steps(8), cells=8 * solver.problem.size)


def _require_close(found: np.ndarray, expected: np.ndarray) -> None:
    if not np.allclose(found, expected, rtol=0, atol=1e-6):
        raise ClawkitError(
            "A lattice Boltzmann kernel disagrees with NumPy.", "Run `clawkit doctor`."
        )
