"""The roofline."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import cycle
from numbers import Real
from typing import Any

import numpy as np

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect

_SIZES = [(1, 1), (13, 4), (63, 64), (64, 32), (65, 64), (100_003, 128)]


def check_best_seconds(best: Callable[..., Any], _queue: object, rng: np.random.Generator) -> None:
    cases = [(4096, 4096, 1, 3000.0, 65000.0), (4096, 4096, 4096, 3000.0, 65000.0)]
    cases += [(*map(int, 2 ** rng.integers(0, 12, 3)), *rng.uniform(20, 900, 2)) for _ in range(20)]
    for m, k, n, gb_per_s, gflop_per_s in cases:
        memory = 4 * (m * k + k * n + m * n) / gb_per_s / 1e9
        compute = 2 * m * k * n / gflop_per_s / 1e9
        got = best(m, k, n, gb_per_s, gflop_per_s)
        said = f"For m={m}, k={k}, n={n} at {gb_per_s:.0f} GB/s and {gflop_per_s:.0f} GFLOP/s"
        expect(isinstance(got, Real), f"{said}, the answer {got!r:.40} is no number.")
        mistakes = {
            "Moving and computing overlap, so their times do not add.": memory + compute,
            "That is the looser of the two limits; the slower one decides.": min(memory, compute),
            "A float is four bytes.": max(memory / 4, compute),
            "A multiply-add is two FLOPs.": max(memory, compute / 2),
            "The rates are in billions a second.": 1e9 * max(memory, compute),
        }
        cause = next((c for c, value in mistakes.items() if math.isclose(got, value)), "")
        right = math.isclose(got, max(memory, compute), rel_tol=1e-6)
        expect(right, f"{said}, the bound is {max(memory, compute):.4g} s, not {got:.4g}. {cause}")


def three_in_one_cases(rng: np.random.Generator) -> Iterator[Case]:
    for (n, group), sign in zip(_SIZES, cycle([1, -1])):
        x, skip = 5 * rng.standard_normal((2, n), np.float32)
        a, b = (sign * rng.uniform([1.5, 0.2], [3, 0.9])).astype(np.float32)
        scaled = a * x.astype(float) + b
        mistakes = {
            "The skip is added after the clamp, not before it.": np.maximum(scaled + skip, 0),
            "Negative values are never clamped to zero.": scaled + skip,
        }
        out = Out(np.maximum(scaled, 0) + skip, atol=2e-5, mistakes=mistakes)
        yield Case({"x": x, "skip": skip, "y": out, "a": a, "b": b, "n": n}, n, group)


def _polynomial_case(rng: np.random.Generator, n: int, group: int) -> Case:
    x = (rng.uniform(0.5, 1.5, n) * rng.choice([-1, 1], n)).astype(np.float32)
    x[1:3] = [0, -30][: n - 1]
    c = (rng.uniform(0.5, 2, 8) * rng.permutation([-1, 1] * 4)).astype(np.float32)
    mistakes = {"The coefficients are reversed: c[0] is the constant.": np.polyval(c, x)}
    allowed = 1e-5 * np.polyval(abs(c[::-1]), abs(x))
    out = Out(np.polyval(c[::-1], x.astype(float)), rtol=0, atol=allowed, mistakes=mistakes)
    return Case({"x": x, "c": c, "y": out, "n": n}, n, group)


def polynomial_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in _SIZES:
        yield _polynomial_case(rng, n, group)


def polynomial_speed(rng: np.random.Generator) -> Case:
    return _polynomial_case(rng, 2**21, 256)


EXERCISES = [
    KernelExercise(
        name="three_in_one",
        title="Fuse three passes",
        task="A layer runs three kernels: `t = a*x + b`, then `u = max(t, 0)`, then "
        "`y = u + skip`. Count the bytes that they move for each element. Then write one kernel "
        "that gives the same `y` and moves 12.",
        hints=[
            "`t` and `u` need not be arrays. A plain `float` variable lives in a register.",
            "`fmax(t, 0.0f)` clamps. Keep the order of the three steps, and the test against `n`.",
        ],
        reasoning="The passes move 8 + 8 + 12 = 28 bytes for each element, and the fused kernel "
        "12. All are far left of the ridge, so expect it to be about 28/12 times as fast, with "
        "the same FLOPs.",
        cases=three_in_one_cases,
    ),
    HostExercise(
        name="best_seconds",
        title="The best possible time",
        task="Multiplying an `m` × `k` matrix of `float`s by a `k` × `n` one takes `m*k*n` "
        "multiply-adds. Return the least time in seconds that the two roofs allow, if each of "
        "the three matrices crosses to or from memory once.",
        hints=[
            "Work out two times: all the bytes at `gb_per_s`, all the FLOPs at `gflop_per_s`.",
            "At best the two overlap completely. Which of them is then the time of the whole?",
        ],
        reasoning="The slower of the two decides. With `n = 1`, a matrix times a vector, the "
        "intensity is about 0.5 and no kernel can escape the memory roof. For square matrices it "
        "is n/6, which passes any ridge: lesson 13 is about really getting that reuse.",
        check=check_best_seconds,
    ),
    KernelExercise(
        name="polynomial",
        title="Bring it up to the roof",
        task="This kernel gives `c[0] + c[1]*x + ... + c[7]*x^7`, and it is right. On paper that "
        "is 14 FLOPs for 8 bytes, so it should run at about the speed of a copy, and it is far "
        "from that. Reach 70% of the solution's speed on an H100.",
        hints=[
            "`pow` is not one FLOP. It takes a logarithm and an exponential, each a long routine.",
            "Use Horner's rule, which factors x out again and again: c[0] + x*(c[1] + x*(...)).",
        ],
        reasoning="A dot far under the roof often means work that your count left out. Horner's "
        "rule needs seven multiply-adds, and keeping a running power of x twice as many. On a GPU "
        "either hides behind the memory traffic, and no change to the arithmetic can help further.",
        cases=polynomial_cases,
        speed=polynomial_speed,
        speed_target=0.7,
    ),
]
