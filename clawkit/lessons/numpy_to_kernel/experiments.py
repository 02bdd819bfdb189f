"""The speed of the first lattice Boltzmann kernel."""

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
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing, time_call, time_launch
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel

__all__ = ["first_kernel"]

TAU = 0.6


@experiment
def first_kernel(queue: cl.CommandQueue) -> Sweep:
    """Cell updates a second in a periodic box: NumPy, lesson 17's kernel, and the solver."""
    side = _side(queue.device)
    small = Problem((24, 32, 32), TAU)
    f = reference.start(small)
    numpy = time_call(queue, lambda: reference.step(small, f), cells=small.size)
    points = (
        Point("NumPy on the host, D3Q19", numpy),
        Point("this kernel, D2Q9", _plain(queue, (side * 4, side**2 // 16))),
        Point("this kernel, D3Q19", _plain(queue, (side,) * 3)),
        Point("clawkit's solver, D3Q19", _solver_speed(_verified_solver(queue, side))),
    )
    title = "Million lattice cell updates a second"
    return Sweep(Origin.of(queue.device), title, "", "mlups", points, f"3D kernels: {side}³ cells.")


def _side(device: cl.Device) -> int:
    if device_kind(device) != "gpu":
        return 96
    return next((n for n in (256, 192, 128) if 19 * 4 * n**3 <= device.max_mem_alloc_size), 64)


def _plain(queue: cl.CommandQueue, shape: tuple[int, ...]) -> Timing:
    kernel = build_kernel(
        queue, "numpy_to_kernel/lbm_step.cl", "periodic_step", {"DIM": len(shape)}
    )
    omega, small = np.float32(1 / TAU), Problem((5, 6, 7)[-len(shape) :], TAU)
    f = reference.start(small) * np.random.default_rng(17).uniform(0.9, 1.1, (1, *small.shape))
    old, new = (to_device(queue, f.astype(np.float32)) for _ in range(2))
    kernel(queue, small.shape[::-1], None, old, new, omega)
    _require_close(from_device(queue, new, f.shape), reference.step(small, f))

    cells, q = int(np.prod(shape)), small.stencil.q
    old, new = (allocate(queue, 4 * q * cells) for _ in range(2))
    cl.enqueue_fill_buffer(queue, old, np.float32(1 / q), 0, old.size)
    return time_launch(
        queue,
        lambda: kernel(queue, shape[::-1], None, old, new, omega),
        cells=cells,
        bytes_moved=8 * q * cells,
    )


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
