"""Numbers taken from a running flow. Each is summed plane by plane, so no split changes it."""

from __future__ import annotations

import numpy as np

from clawkit.errors import ClawkitError
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics.problem import WALL, Problem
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
        keys, pull, self._steady = _exchange(problem, byte)
        plane = problem.stencil.q * problem.size // problem.shape[0]
        own = slice(*np.searchsorted(keys, [simulation.start * plane, simulation.stop * plane]))
        keys, self._pull = keys[own] - simulation.start * plane, pull[:, own].copy()
        self._firsts = np.flatnonzero(np.diff(keys // plane, prepend=-1))  # Of each plane's terms.
        if len(keys):
            self._wanted = to_device(simulation.queue, keys.astype(np.int64))
            self._found = allocate(simulation.queue, 4 * len(keys))

    def force(self) -> np.ndarray:
        """`(fx, fy[, fz])` in lattice units, on every rank, without the pressure at rest."""
        simulation = self.simulation
        by_plane = np.zeros((len(self._firsts), len(self._steady)))
        if len(by_plane):
            excess = simulation.solver._lattice.gather(self._wanted, self._found).astype(float)
            for axis, along in enumerate(self._pull):
                by_plane[:, axis] = np.add.reduceat(along * excess, self._firsts)
        return np.concatenate(simulation.ranks.everyones(by_plane)).sum(0) + self._steady


def _exchange(problem: Problem, byte: int) -> tuple[np.ndarray, ...]:
    """The force as a sum: sorted indices into `[(z,) y, x, i]`, `[axis, term]`, and a constant."""
    assert problem.cells is not None
    c, w = np.array(problem.stencil.velocities), np.array(problem.stencil.weights)
    body = np.stack(np.unravel_index(np.flatnonzero(problem.cells == byte), problem.shape), 1)
    outside = [(body - link[::-1]) % problem.shape for link in c]
    outside = [at[problem.cells[tuple(at.T)] < WALL] for at in outside]
    where, i = np.concatenate(outside), np.repeat(range(len(c)), [len(at) for at in outside])
    steady = -(6 * w[i] * (c[i] @ problem.wall_table[byte, : problem.dim])) @ c[i]
    terms = [(where, i, 2.0 * c[i])]
    if problem.curves:  # What a curved wall mixes in: the cell's opposite, or what follows behind.
        t = problem.curves.table[problem.curves.rows[tuple(where.T)], i].astype(float)[:, None]
        further, nearer = (t / (1 - t)).clip(min=0) * c[i], t.clip(max=0) * c[i]
        terms += [
            (where, i, further + nearer),
            (where, np.take(problem.stencil.opposite, i), -further),
        ]
        terms += [((where - c[i, ::-1]) % problem.shape, i, -nearer)]
    where, i, pull = (np.concatenate(column) for column in zip(*terms, strict=True))
    used = pull.any(1)
    keys = np.ravel_multi_index((*where[used].T, i[used]), (*problem.shape, len(c)))
    keys, same = np.unique(keys, return_inverse=True)
    return keys, np.stack([np.bincount(same, p) for p in pull[used].T]), steady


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
