"""From NumPy to a lattice Boltzmann kernel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from clawkit.lbm.physics.stencil import D2Q9
from clawkit.learn.spec import Case, KernelExercise, Out

_C = np.array(D2Q9.velocities)
_BOXES = [
    (1, 1, (1, 1)),
    (1, 4, (2, 2)),
    (5, 3, (1, 1)),
    (8, 4, (4, 4)),
    (9, 7, (8, 2)),
    (3, 11, (2, 8)),
    (211, 97, (16, 4)),
]


def _populations(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.uniform(0.05, 0.4, (9, *shape)).astype(np.float32)


def _moved(f: np.ndarray, sign: int = 1) -> np.ndarray:
    return np.stack([np.roll(part, sign * c[::-1], (0, 1)) for part, c in zip(f, _C, strict=True)])


def moments_cases(rng: np.random.Generator) -> Iterator[Case]:
    for cells, group in [(1, 1), (13, 4), (64, 32), (65, 64), (100_003, 64)]:
        f = _populations(rng, cells)
        density, momentum = f.sum(0, float), f.T.astype(float) @ _C
        velocity = momentum / density[:, None]
        layout = "Population i of cell k is at `i * cells + k`, not at `k * 9 + i`."
        mistakes = {
            "This is the momentum: divide it by the density.": momentum.ravel(),
            "The x and y components have changed places.": velocity[:, ::-1].ravel(),
            "Every x comes first, then every y. Keep a cell's two together.": velocity.T.ravel(),
        }
        arguments: dict[str, Any] = {
            "f": f,
            "density": Out(density, mistakes={layout: f.reshape(cells, 9).sum(1)}),
            "velocity": Out(velocity.ravel(), mistakes=mistakes),
            "cells": cells,
        }
        yield Case(arguments, cells, group)


def stream_cases(rng: np.random.Generator) -> Iterator[Case]:
    for nx, ny, group in _BOXES:
        f = _populations(rng, ny, nx)
        mistakes = {
            "The populations move backwards: pull from the cell behind, x - CX[i].": _moved(f, -1),
            "The populations are copied, but do not move.": f,
        }
        arguments: dict[str, Any] = {
            "old": f,
            "next": Out(_moved(f), mistakes=mistakes),
            "nx": nx,
            "ny": ny,
        }
        yield Case(arguments, (nx, ny), group)


def bounce_cases(rng: np.random.Generator) -> Iterator[Case]:
    for nx, ny, group in _BOXES:
        f, solid = _populations(rng, ny, nx), rng.random((ny, nx)) < 0.3
        solid[0, 0], solid[-1, -1] = False, True
        kinds = np.resize(np.array([2, 255, 1, 128], np.uint8), solid.shape)
        if (nx, ny) == (3, 11):
            f[:, solid] = np.nan
        blocked, turned = _moved(np.broadcast_to(solid, f.shape)), f[list(D2Q9.opposite)]

        results = [
            np.where(solid, 0, np.where(blocked, returned, _moved(f)))
            for returned in (turned, _moved(turned), f, _moved(f))
        ]
        causes = [
            "What comes back is read from the wall's cell. It never got there: read your own.",
            "What comes back keeps its direction. It is the opposite population that returns.",
            "The populations pass through the walls.",
        ]
        out = Out(results[0], mistakes=dict(zip(causes, results[1:], strict=True)))
        arguments: dict[str, Any] = {
            "old": f,
            "solid": solid * kinds,
            "next": out,
            "nx": nx,
            "ny": ny,
        }
        yield Case(arguments, (nx, ny), group)


EXERCISES = [
    KernelExercise(
        name="cell_moments",
        title="From nine numbers to a flow",
        task="Give each of the `cells` cells its density and its velocity. Population `i` of cell "
        "`k` is `f[i * cells + k]`. `velocity` holds two floats for each cell, x and then y. The "
        "range is rounded up.",
        hints=[
            "The density is the sum of the nine populations.",
            "The momentum along x is the sum of `CX[i]` times population `i`.",
            "Velocity is momentum divided by density. It goes to `velocity[2 * k]` and "
            "`velocity[2 * k + 1]`.",
        ],
        reasoning="One pass over the nine values gives all three sums. With the direction as the "
        "slow index, neighbouring work-items read neighbouring addresses in each turn of the loop, "
        "which is what both a GPU's memory and a CPU's vector unit want.",
        cases=moments_cases,
    ),
    KernelExercise(
        name="stream_periodic",
        title="Round the edge",
        task="Stream a periodic `nx` by `ny` box: population `i` moves by `(CX[i], CY[i])` from "
        "`old` into `next`. Both are indexed `[i][y][x]`. The range is 2D and rounded up.",
        hints=[
            "Pull: the population that arrives at `x` was at `x - CX[i]`.",
            "In C, `-1 % nx` is -1. NumPy's answer is `nx - 1`.",
            "Add `nx` before taking the remainder: `(x - CX[i] + nx) % nx`.",
        ],
        reasoning="Streaming only permutes, so each element of `next` has one writer whether you "
        "pull or push. C's remainder takes the sign of its left operand, which is why the first "
        "row and column need `+ nx`. `np.roll` hid that, and the ragged edge too.",
        cases=stream_cases,
    ),
    KernelExercise(
        name="bounce_back",
        title="Build a wall",
        task="Stream the same periodic box, with walls where `solid` is not 0. A population that "
        "would enter a solid cell arrives in the cell that it left, in the opposite direction. "
        "Solid cells get nine zeros, and what they held, which may be NaN, must not be used.",
        hints=[
            "Start from the last exercise. Before pulling from a cell, ask whether it is solid.",
            "If the cell behind direction `i` is solid, then your own population `OPPOSITE[i]` was "
            "heading straight for it.",
            "`next[i * cells + here] = old[OPPOSITE[i] * cells + here]` on such a link.",
        ],
        reasoning="In one step the population goes half a link, meets the wall and comes half a "
        "link back. So the wall lies midway between two cell centres, nothing is ever stored in "
        "it, and the fluid's mass is conserved exactly. The rule reads only the cell's own "
        "populations, which is what lets lessons 18 and 19 stream in place and twice in a pass.",
        cases=bounce_cases,
    ),
]
