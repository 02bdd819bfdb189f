"""Many devices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clawkit.lbm.physics.stencil import D3Q19
from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect


def check_share_planes(share_planes: Callable[..., Any], _queue: object, rng: Any) -> None:
    jobs = [(12, [1.0, 1.0, 1.0]), (10, [1.0, 1.0, 1.0]), (100, [3.0, 1.0]), (11, [5.0] * 6)]
    # Leftovers that no single device can take, then whole shares beside halves, then scarcity.
    jobs += [(10, [1.0] * 4), (30, [1.0] * 12), (10, [2.0, 1.0, 1.0]), (10, [1.0, 1.0, 2.0])]
    jobs += [(6, [5.0, 2.0, 5.0]), (10, [1.0, 2.0, 1.0]), (3, [1.0] * 7), (50, [0.25, 900.0, 0.5])]
    jobs += [(10, [0.1] * 10), (30, [0.7] * 3)]  # Sums that round to just below a whole plane.
    jobs += [(int(rng.integers(400, 900)), list(rng.uniform(1, 9, n))) for n in (1, 2, 7, 32)]
    for planes, speeds in jobs:
        sizes = np.asarray(share_planes(planes, list(speeds)))
        ideal = planes * np.divide(speeds, sum(speeds))
        expect(sizes.shape == ideal.shape, f"{len(speeds)} devices need {len(speeds)} sizes.")
        expect(bool((sizes % 1 == 0).all()), f"Planes are whole, and you gave {sizes[:4]}.")
        expect(sizes.sum() == planes, f"Your slabs add up to {sizes.sum()} of {planes} planes.")
        worst = int(np.argmax(abs(sizes - ideal)))
        expect(
            abs(sizes - ideal)[worst] < 1 - 1e-9,
            f"Device {worst} gets {sizes[worst]} planes, and its fair share is {ideal[worst]:.1f}.",
        )


def pack_cases(rng: np.random.Generator) -> Iterator[Case]:
    cz = np.array(D3Q19.velocities)[:, 2]
    for plane_cells, planes, group in [(1, 1, 1), (13, 3, 4), (33, 2, 32), (20_011, 5, 64)]:
        for side in (1, -1):
            f = rng.uniform(0.5, 2, (19, planes, plane_cells)).astype(np.float32)
            near, far = (-1, 0)[::side]
            mistakes = {
                "These populations are heading into the slab, not out of it.": f[cz == -side, near],
                "This is the plane at the other end of the slab.": f[cz == side, far],
            }
            out = Out(f[cz == side, near], mistakes=mistakes)
            sizes = {"plane_cells": plane_cells, "planes": planes, "side": side}
            yield Case({"f": f, "message": out, **sizes}, plane_cells, group)


class _Network:
    """Stands in for MPI, and counts the rows smoothed while a message is under way."""

    def __init__(self, below: np.ndarray, above: np.ndarray) -> None:
        self.ghosts = below, above
        self.sent: list[np.ndarray] = []
        self.under_way, self.hidden_rows, self.rows = False, 0, 0

    def exchange(self, first: np.ndarray, last: np.ndarray) -> _Network:
        self.sent += [np.array(first), np.array(last)]
        self.under_way = True
        return self

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        self.under_way = False
        return self.ghosts[0].copy(), self.ghosts[1].copy()

    def smooth(self, rows: np.ndarray) -> np.ndarray:
        result = _smooth(np.asarray(rows))
        self.rows += len(result)
        self.hidden_rows += self.under_way * len(result)
        return result


def _smooth(rows: np.ndarray) -> np.ndarray:
    return np.asarray(0.2 * rows[:-2] + 0.5 * rows[1:-1] + 0.3 * rows[2:])


def check_hidden_exchange(hidden_exchange: Callable[..., Any], _queue: object, rng: Any) -> None:
    for n in (17, 3, 2, 64):
        whole = rng.random((n + 2, 5))
        network, own = _Network(whole[0], whole[-1]), whole[1:-1].copy()
        result = np.asarray(hidden_exchange(own, network.exchange, network.smooth))
        expect(len(network.sent) == 2, "Call `exchange` exactly once.")
        sent = [np.ravel(row) for row in network.sent]
        expect(
            np.array_equal(sent[0], whole[1]) and np.array_equal(sent[1], whole[-2]),
            "The neighbours need your first row and your last, as they are before the step.",
        )
        expect(
            result.shape == own.shape, f"The result has the shape {result.shape}, not {own.shape}."
        )
        expect(np.allclose(result, _smooth(whole)), "The rows are not those of the whole box.")
        expect(
            network.hidden_rows >= n - 2,
            f"Only {network.hidden_rows} rows were smoothed while the messages were under way, "
            f"and {n - 2} need no ghost.",
        )
        expect(network.rows <= n + 4, f"{network.rows} rows were smoothed, for a slab of {n}.")


EXERCISES = [
    HostExercise(
        name="share_planes",
        title="A fair share",
        task="Return a list with each device's number of planes. They must add up to `planes`, and "
        "each must be less than one plane from the share that its speed earns.",
        hints=[
            "The fair share is `planes * speed / sum(speeds)`. Rounding each one by itself can "
            "lose planes, or invent them.",
            "Round where each slab ends instead of how thick it is: `np.cumsum` gives the ends.",
            "`round` takes halves to the even neighbour, so one end can go down and the next up. "
            "`np.floor(end + 0.5)` treats them all alike.",
        ],
        reasoning="The last end is exactly `planes`, so nothing is lost, and each thickness is the "
        "difference of two ends whose errors differ by less than a plane. Every step waits for "
        "the slowest rank, so giving all the leftovers to one of them would slow all of them.",
        check=check_share_planes,
    ),
    KernelExercise(
        name="pack_halo",
        title="Send only what leaves",
        task="`f` is indexed `[i][z][k]`, with `planes` planes of `plane_cells` cells. In one step "
        "only five of the 19 populations leave through each end. Pack those that leave through the "
        "top (`side` is 1) or the bottom (-1) into `message[5][plane_cells]`, in order of `i`. The "
        "range is `plane_cells`, rounded up.",
        hints=[
            "A population leaves through the top if it is in plane `planes - 1` and its `CZ` is 1.",
            "Loop over all 19, test `CZ[i] == side`, and count how many you have packed so far.",
        ],
        reasoning="The message shrinks to 5/19 of a plane, and is contiguous for MPI. It works for "
        "a halo of one plane only: to take a second step, a rank must collide its ghost cells, and "
        "a collision needs all 19.",
        cases=pack_cases,
    ),
    HostExercise(
        name="hidden_exchange",
        title="Hide the exchange",
        task="`smooth(rows)` steps an array of rows and returns all but the first and the last. "
        "`exchange(first, last)` starts sending your two outer rows, and its result's `wait()` "
        "returns the ghost rows `(below, above)`. The stub is right, but idle while it waits. "
        "Smooth every row that you can while the messages travel. `own` has two rows or more.",
        hints=[
            "`smooth(own)` needs no ghost, and gives all of your rows but two.",
            "Start the exchange, smooth the interior, and only then wait.",
            "The first row is `smooth` of three rows: `below`, `own[0]` and `own[1]`.",
        ],
        reasoning="Post early and wait late. The step then costs the longer of the interior's work "
        "and the exchange, plus two rows, instead of their sum. With OpenCL the interior is an "
        "enqueued kernel, so the host is free to drive MPI meanwhile.",
        check=check_hidden_exchange,
    ),
]
