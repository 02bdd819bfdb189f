"""What moving walls add to the populations that bounce off them, as a table of distinct rows.

Each cell has a word: bit 0 says that it is solid, bit i that link i is cut (one of its ends is
solid), and the bits from `RULE_SHIFT` up give its row of the table. Row 0 adds nothing.

In a tunnel no wall moves. There the rules up to FACES are the outward directions of the far field,
and the rows after them hold the weights of curved walls.
"""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from clawkit.lbm.generation.layout import NO_RIM
from clawkit.lbm.physics.far_field import outward_directions
from clawkit.lbm.physics.problem import OUTFLOW, WALL, Problem

OUTFLOW_BIT = 19
RULE_SHIFT = 20
FACES = 7


@dataclass(frozen=True)
class Pushes:
    """Cell number `cells[k]` gains `table[rules[k], i]` on population i."""

    cells: np.ndarray
    rules: np.ndarray
    table: np.ndarray

    @property
    def word_bytes(self) -> int:
        """The size of a cell's word: 8 only when an inflow profile needs thousands of rows."""
        return 4 if len(self.table) <= 1 << (32 - RULE_SHIFT) else 8

    @property
    def directions(self) -> list[int]:
        """The populations that gain anything anywhere."""
        return [int(i) for i in np.flatnonzero(self.table.any(axis=0))]

    @property
    def fits_constant(self) -> bool:
        """Whether the table may be `__constant`, where reads do not queue behind the lattice's."""
        return self.table.size * 4 <= 2**14


_known: WeakKeyDictionary[Problem, Pushes] = WeakKeyDictionary()


def pushes(problem: Problem) -> Pushes:
    """The fluid cells beside moving walls. Found once, since a search makes many solvers."""
    if problem not in _known:
        _known[problem] = _find(problem)
    return _known[problem]


def solid_rim(problem: Problem) -> tuple[bool, ...]:
    """For the kernels' axes: whether the first and last layers are solid, and need no steps."""
    if (cells := problem.cells) is None:
        return NO_RIM
    cells = cells if problem.dim == 3 else cells[:, None]
    ends = (np.moveaxis(cells, axis, 0) for axis in (2, 1, 0))
    return tuple(len(layers) > 2 and bool(layers[[0, -1]].min() >= WALL) for layers in ends)


def _of_a_tunnel(problem: Problem) -> Pushes:
    cells, rules, table = [], [], np.zeros((1, problem.stencil.q))
    if problem.curves:
        cells.append(np.flatnonzero(problem.curves.rows != 0))  # Booleans are searched faster.
        rules.append(problem.curves.rows.ravel()[cells[0]] + FACES)
        table = problem.curves.table
    if problem.far_field:
        cells.append(np.flatnonzero(is_open := np.asarray(problem.cells == OUTFLOW)))
        rules.append(outward_directions(problem.stencil, is_open))
    return Pushes(np.concatenate(cells), np.concatenate(rules), np.pad(table, [(FACES, 0), (0, 0)]))


def _find(problem: Problem) -> Pushes:
    stencil = problem.stencil
    # Adding -0.0 changes no bit of any number, where +0.0 would turn -0.0 into +0.0.
    nothing = np.full((1, stencil.q), -0.0)
    if problem.curves or problem.far_field:
        return _of_a_tunnel(problem)
    if problem.cells is None or not problem.has_moving_walls:
        return Pushes(np.zeros(0, np.int64), np.zeros(0, np.int64), nothing)
    flat, velocities = problem.cells.ravel(), np.array(stencil.velocities)

    def neighbours(cells: np.ndarray, c: np.ndarray) -> np.ndarray:
        moved = np.array(np.unravel_index(cells, problem.shape)) + c[::-1, None]
        return np.asarray(np.ravel_multi_index(tuple(moved), problem.shape, mode="wrap"))

    chunk, slowest = 2**24, min(problem.wall_velocities)
    walls = np.concatenate(
        [at + np.flatnonzero(flat[at : at + chunk] >= slowest) for at in range(0, flat.size, chunk)]
    )
    beside = np.unique(np.concatenate([neighbours(walls, c) for c in velocities]))
    beside = beside[flat[beside] < WALL]
    sources = np.stack([flat[neighbours(beside, -c)] for c in velocities], axis=1)
    sources[sources < slowest] = 0
    kinds, rules = np.unique(sources.view(f"V{stencil.q}").ravel(), return_inverse=True)
    speeds = problem.wall_table[kinds.view(np.uint8).reshape(-1, stencil.q), : stencil.dim]
    table = 6 * np.array(stencil.weights) * (speeds * velocities).sum(-1)
    return Pushes(beside, rules + 1, np.vstack([nothing, np.where(table == 0, -0.0, table)]))
