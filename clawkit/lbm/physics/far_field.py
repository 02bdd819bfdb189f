"""The open faces of a tunnel: a free stream, through which sound and displaced fluid can leave.

A cell of a face sends out the stream's equilibrium, at a density changed by two things:

- What arrives from inside is taken for a sound wave that leaves, and is answered as that wave would
  answer it. So sound that meets the face head on does not come back.
- Faces along the stream also lower their density, slowly, while the pressure beside them is high.
  So on average they are at the pressure of the open air. Each keeps that change in its resting
  population, which no other cell reads.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from clawkit.lbm.physics.stencil import Stencil


@dataclass(frozen=True)
class FarField:
    """A stream with this `velocity`. Open sides give way to a pressure at `rate` a step."""

    velocity: tuple[float, ...]
    rate: float

    def populations(self, stencil: Stencil) -> np.ndarray:
        """Those of the stream, less their weights."""
        cu, uu = np.dot(stencil.velocities, self.velocity), np.dot(self.velocity, self.velocity)
        return np.asarray(stencil.weights * (3 * cu + 4.5 * cu**2 - 1.5 * uu))

    def faces(self, stencil: Stencil) -> list[tuple[list[int], float, float]]:
        """For the outward directions 1, 2, ...: what leaves there, its answer, and the rate."""
        c, found = np.array(stencil.velocities), []
        for outward in c[1 : 2 * stencil.dim + 1]:
            drift = float(outward @ self.velocity)
            wave = 3**-0.5 + drift
            leaving = np.flatnonzero(c @ outward == 1).tolist()
            found.append((leaving, (wave - 1) / (wave + 1), 0.0 if drift else self.rate))
        return found

    def sent(self, stencil: Stencil, arrived: np.ndarray, outward: np.ndarray) -> np.ndarray:
        """The populations `[i, cell]` that leave cells with those `outward` directions."""
        stream = (self.populations(stencil) + stencil.weights)[:, None]
        excess, back, kept = arrived - stream, np.zeros(len(outward)), np.zeros(len(outward))
        for i, (leaving, answer, rate) in enumerate(self.faces(stencil), 1):
            here = outward == i
            out, memory = excess[leaving][:, here].sum(0), excess[0, here] * bool(rate)
            back[here] = answer * out + memory
            kept[here] = memory - rate * (out + back[here])  # That sum is the pressure.
        change = 6 * np.outer(stencil.weights, back)
        change[0] = kept
        return np.asarray(stream + change)


def outward_directions(stencil: Stencil, open_cells: np.ndarray) -> np.ndarray:
    """For each true cell, the axis direction that leads into it from a false one; else 0."""
    cells = np.flatnonzero(open_cells)
    outward = np.zeros(len(cells), np.int64)
    for i, c in enumerate(stencil.velocities[1 : 2 * stencil.dim + 1], 1):
        axis = int(np.flatnonzero(c[::-1])[0])
        stride = math.prod(open_cells.shape[axis + 1 :])
        span = stride * open_cells.shape[axis]  # A step along the axis wraps round within this.
        first = cells // span * span
        behind = cells - sum(c) * stride
        behind[behind < first] += span
        behind[behind >= first + span] -= span
        outward[~open_cells.take(behind)] = i
    return outward
