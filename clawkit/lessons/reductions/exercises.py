"""Reductions, softmax, LayerNorm."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clawkit.learn.spec import Case, KernelExercise, Out
from clawkit.runtime.isolation.launch import Local

# Rows, their length, and the size of the work-group that takes each.
_SHAPES = [
    (1, 1, 1),
    (2, 1, 8),
    (3, 13, 4),
    (2, 31, 32),
    (2, 65, 64),
    (3, 97, 16),
    (701, 1021, 128),
]
_LARGEST = np.finfo(np.float32).max


def _case(x: np.ndarray, name: str, out: Out, group: int) -> Case:
    arguments = {"x": x, name: out, "scratch": Local(per_item=4), "n": x.shape[1]}
    return Case(arguments, len(x) * group, group)


def row_max_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rows, n, group in _SHAPES:
        x = rng.standard_normal((rows + 4, n), np.float32)
        x[::2] -= 10
        x[-4, 0], x[-3, -1], x[-2], x[-1] = 50, _LARGEST, -_LARGEST, -3e38 + 1e36 * abs(x[-1]) / 20
        mistakes = {
            "Rows of negative numbers give 0: start from -INFINITY.": np.maximum(x.max(axis=1), 0),
            "Only the first element of each work-item is seen: loop.": x[:, :group].max(axis=1),
        }
        yield _case(x, "top", Out(x.max(axis=1), rtol=0, atol=0, mistakes=mistakes), group)


def safe_softmax_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rows, n, _ in _SHAPES:
        offsets = np.resize([0, 0, 0, 0, 500, -500, 20_000, -20_000, 3e38, -3e38], rows + 11)
        x = (rng.normal(size=(rows + 11, n)) + offsets[:, None]).astype(np.float32)
        for row, column in enumerate([0, -1, n // 2 - 1, n // 2]):  # One may tower over the rest.
            x[row, column] += 900
        x[10] = rng.choice([-_LARGEST, _LARGEST], n)
        e = np.exp(x.astype(float) - x.max(axis=1, keepdims=True))
        out = Out(e / e.sum(axis=1, keepdims=True), atol=1e-9)
        yield Case({"x": x, "y": out, "rows": len(x), "n": n}, len(x), 8)


def row_variance_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rows, n, group in _SHAPES:
        x = (rng.normal(size=(rows, n)) + rng.uniform(2000, 4000, (rows, 1))).astype(np.float32)
        exact = x.var(axis=1, dtype=float)
        mistakes = {"Divide by n, not by n - 1.": exact * n / max(n - 1, 1)}
        yield _case(x, "variance", Out(exact, rtol=1e-3, atol=1e-5, mistakes=mistakes), group)


EXERCISES = [
    KernelExercise(
        name="row_max",
        title="Loop, then tree",
        task="Write the largest value of each row to `top`. One work-group takes one row of `n` "
        "floats, which may have any finite value. The group's size is a power of two, and may be "
        "more or less than `n`. The tree is given.",
        hints=[
            "Work-item `me` looks at elements `me`, `me + size`, `me + 2 * size` and so on.",
            "A work-item with no element still takes part in the tree. Which starting value can "
            "never win, even in a row of negative numbers?",
        ],
        reasoning="Stepping by the group's size keeps neighbours on neighbouring addresses. "
        "`-INFINITY` is to a maximum what 0 is to a sum, so idle work-items do no harm.",
        cases=row_max_cases,
    ),
    KernelExercise(
        name="safe_softmax",
        title="A softmax that does not overflow",
        task="This kernel, one work-item a row, follows the formula and returns NaN for scores "
        "near 500 or -500. Make it right for any finite scores.",
        hints=[
            "Subtracting the same number from a whole row does not change its softmax.",
            "Find the row's largest value first, and subtract it inside both `exp`s.",
        ],
        reasoning="After the subtraction the largest term is `exp(0) = 1`, so nothing overflows "
        "and the total is at least 1. Terms that underflow to 0 were too small to matter.",
        cases=safe_softmax_cases,
    ),
    KernelExercise(
        name="row_variance",
        title="A large mean and a small variance",
        task="Write each row's variance, the mean of `(x - mean)^2`, with one work-group a row "
        "(a power of two). The rows have a mean in the thousands and a variance near 1.",
        hints=[
            "`mean(x*x) - mean(x)^2` subtracts two numbers near ten million. Floats of that size "
            "are 1 apart, so nothing of the answer is left.",
            "Make two reductions: first the mean, then the squared distances from it.",
            "The second reduction writes to `scratch` again. Has everybody read the first answer?",
        ],
        reasoning="Subtracting the mean before squaring keeps the small differences that carry the "
        "answer. The barrier after reading `scratch[0]` stops a quick work-item from overwriting "
        "it while a slow one has yet to read.",
        cases=row_variance_cases,
    ),
]
