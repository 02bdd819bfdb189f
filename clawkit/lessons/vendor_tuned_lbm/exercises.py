"""Vendor-tuned LBM."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect

_SIZES = [(1, 1), (2, 8), (13, 4), (63, 64), (65, 32), (100_003, 128)]


def to_soa_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in _SIZES:
        aos = rng.random((n, 9), dtype=np.float32)
        mistakes = {
            "The values are copied in their old order.": aos.reshape(9, n),
            "The two layouts have changed places.": aos.reshape(9, n).T.reshape(9, n),
        }
        yield Case({"aos": aos, "soa": Out(aos.T, mistakes=mistakes), "n": n}, n, group)


def exchange_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in _SIZES:
        f = rng.random((2, n), dtype=np.float32)
        rightward, leftward = np.roll(f[0], 1), np.roll(f[1], -1)
        change = 0.3 * (leftward - rightward)
        rightward, leftward = rightward + change, leftward - change
        after = np.array([np.roll(leftward, -1), np.roll(rightward, 1)])
        unswapped = np.array([np.roll(rightward, -1), np.roll(leftward, 1)])
        mistakes = {"Each population went back where it came from: swap the two.": unswapped}
        yield Case({"f": Out(after, f, mistakes=mistakes), "n": n}, n, group)


def check_pick(pick: Callable[..., Any], queue: cl.CommandQueue, rng: np.random.Generator) -> None:
    for turn in range(12):
        _try_pick(pick, [f"variant {k}" for k in rng.permutation(6)], turn)


def _try_pick(pick: Callable[..., Any], names: list[str], turn: int) -> None:
    """`names` go from fastest to slowest. The turn sets their order, and which run is disturbed."""
    wrong, unbuildable, best, second, *_ = names
    timed: list[str] = []

    def is_right(name: str) -> bool:
        if name == unbuildable:
            raise RuntimeError(f"{name} does not build on this device")
        return name != wrong

    def seconds(name: str) -> float:
        timed.append(name)
        disturbed = name == best and timed.count(name) == turn
        return 1e4 if disturbed else (1 + names.index(name) / 20) * (20, 2e-5)[turn % 2]

    order = names[turn % 6 :] + names[: turn % 6]
    winner = pick(order[::-1] if turn > 5 else order, is_right, seconds)
    expect(not {wrong, unbuildable} & set(timed), "A variant was timed that had not passed.")
    was_disturbed = 0 < turn <= timed.count(best)
    expect(not (was_disturbed and winner == second), "One disturbed timing decided the winner.")
    expect(winner == best, f"It picked {winner!r}; the fastest right one is {best!r}.")


EXERCISES = [
    KernelExercise(
        name="to_soa",
        title="Change the layout",
        task="`aos` holds the 9 populations of cell 0, then those of cell 1, and so on for `n` "
        "cells. Copy them into `soa`, which holds direction 0 of every cell, then direction 1.",
        hints=[
            "In `aos`, population `i` of cell `x` is at `9 * x + i`.",
            "In `soa`, each direction has an array of `n`, so it is at `i * n + x`.",
        ],
        reasoning="In `soa`, neighbouring work-items write neighbouring addresses in each turn of "
        "the loop. A solver converts once, if at all, and then enjoys that in every step.",
        cases=to_soa_cases,
    ),
    KernelExercise(
        name="exchange",
        title="Stream in place",
        task="On a ring of `n` cells, population `f[x]` moves right and `f[n + x]` moves "
        "left. Finish the AA pattern's first step: leave each outgoing population with the "
        "neighbour that it is heading for, touching only the two slots that this cell has read.",
        hints=[
            "This cell has read `f[left]` and `f[n + right]`. No other cell uses those two.",
            "What moves right goes to the right neighbour, whose free slot is `f[n + right]`.",
        ],
        reasoning="Each population leaves through the slot by which its opposite arrived. The "
        "slots that a cell reads are exactly those that it writes, so there is no race, and the "
        "next step finds its arrivals at home, under swapped names.",
        cases=exchange_cases,
    ),
    HostExercise(
        name="pick",
        title="A tuner you can trust",
        task="Return the fastest right one of `variants`. `is_right(v)` verifies one, or raises "
        "`RuntimeError` if it does not build. `seconds(v)` times one run, and now and then a run "
        "is disturbed. Never time a variant that has not passed.",
        hints=[
            "Verify first, inside `try`. A variant that cannot be built is just not a candidate.",
            "Time each survivor several times, and compare the medians.",
        ],
        reasoning="Wrong kernels are often the fastest, some variants do not suit the device at "
        "all, and single timings lie. A tuner has to expect all three.",
        check=check_pick,
    ),
]
