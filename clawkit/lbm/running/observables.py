"""Numbers taken from a running flow. Each is summed plane by plane, so no split changes it."""

from __future__ import annotations

import numpy as np

from clawkit.errors import ClawkitError
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics.problem import WALL
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size, round_up

__all__ = ["Dynamometer"]


class Dynamometer:
    """The force on the cells that hold `byte`, by momentum exchange on the links into them."""

    def __init__(self, simulation: Simulation, byte: int = WALL + 1) -> None:
        self.simulation, problem = simulation, simulation.problem
        if problem.cells is None or byte < WALL or not any(byte in p for p in problem.cells):
            raise ClawkitError(
                f"The problem has no body with the byte {byte}.",
                f"Add one with `with_obstacle`; plain walls are {WALL}.",
            )
        stencil = problem.stencil
        self._c = np.array(stencil.velocities, float)
        self._push = (
            6 * np.array(stencil.weights) * (self._c @ problem.wall_table[byte, : problem.dim])
        )
        # For each chunk that has any: its planes, and the links as indices into them.
        self._links: list[tuple[int, int, tuple[np.ndarray, ...]]] = []
        for start, stop in simulation.chunks():
            cells = problem.cells[np.arange(start - 1, stop + 1) % problem.shape[0]]
            body, axes = cells == byte, tuple(range(problem.dim))
            if not body.any():
                continue
            ahead = np.stack(
                [np.roll(body, np.negative(c[::-1]), axes) for c in stencil.velocities], 1
            )
            plane, *rest = np.nonzero((ahead & (cells < WALL)[:, None])[1:-1])
            if len(plane):
                first, last = int(plane[0]), int(plane[-1])
                self._links.append((start + first, start + last + 1, (plane - first, *rest)))

    def force(self) -> np.ndarray:
        """`(fx, fy[, fz])` in lattice units, on every rank, without the pressure at rest."""
        simulation = self.simulation
        by_plane = np.zeros((simulation.stop - simulation.start, self._c.shape[1]))
        for start, stop, links in self._links:
            plane, direction = links[:2]
            exchanged = 2 * simulation.read(start, stop)[links] - self._push[direction]
            rows = plane + start - simulation.start
            np.add.at(by_plane, rows, exchanged[:, None] * self._c[direction])
        return np.asarray(np.concatenate(simulation.ranks.everyones(by_plane)).sum(0))


class EnergyMeter:
    """The mean of u² / 2 over the box, summed on the device. For flows with no body force."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, queue, problem = simulation, simulation.queue, simulation.problem
        if problem.force is not None:
            raise ClawkitError("The flow has a body force.", "Take its energy from `fields()`.")
        stencil = problem.stencil
        self._kernel = build_kernel(queue, "lbm/energy.cl", "column_energy", {"Q": stencil.q})
        links = np.pad(stencil.velocities, [(0, 0), (0, 3 - stencil.dim)]).astype(np.float32)
        self._links = to_device(queue, links)
        most = max(stop - start for start, stop in simulation.chunks())
        self._planes = allocate(queue, 4 * int(np.prod(simulation.planes_shape(most))))
        self._sums = allocate(queue, 4 * (simulation.stop - simulation.start) * problem.shape[-1])

    def mean(self) -> float:
        """In lattice units, on every rank."""
        simulation, queue, shape = (
            self.simulation,
            self.simulation.queue,
            self.simulation.problem.shape,
        )
        nx, ny = shape[-1], shape[1] if len(shape) == 3 else 1
        group = group_size(self._kernel, queue.device, 32)
        for start, stop in simulation.chunks():
            first = start - simulation.start
            simulation.solver.export_planes(first, stop - simulation.start, self._planes)
            arguments = self._links, np.int32(nx), np.int32(ny), self._sums, np.int64(first)
            size = round_up(nx, group), stop - start
            self._kernel(queue, size, (group, 1), self._planes, *arguments)
        by_plane = from_device(queue, self._sums).reshape(-1, nx).astype(float).sum(1)
        total = np.concatenate(simulation.ranks.everyones(by_plane)).sum()
        return float(total / 2 / simulation.problem.size)
