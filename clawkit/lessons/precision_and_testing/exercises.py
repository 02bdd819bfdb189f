"""Precision and testing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect

_EDGES = [0, 0.5, 0.5 - 2**-25, 1.5, 126.5, 127.5, 128.5, 256, 40_000, 2**16, 3e9, 1e20, 1e37]


def to_bytes_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(1, 1, 2.0), (61, 8, 0.25), (64, 32, -4.0), (129, 64, 1.0), (100_003, 128, 8.0)]
    for n, group, scale in sizes:
        scaled = rng.integers(-800, 800, n) / 4  # Exact, and a quarter of them ties.
        if n > 1:
            scaled[rng.choice(n, 2 * len(_EDGES), replace=False)] = np.outer([1, -1], _EDGES).flat
        nearest = np.rint(scaled)
        mistakes = {
            "Values are cut towards zero: ask for _rte.": np.clip(np.trunc(scaled), -128, 127),
            "Ties go away from zero, as round() does; rint() and _rte send them to even.": np.clip(
                np.trunc(scaled + np.copysign(0.5, scaled)), -128, 127
            ),
            "Large values wrap around: ask for _sat.": np.where(
                abs(nearest) < 2**31, (nearest + 128) % 256 - 128, 0
            ),
            "Values beyond an int's range come out wrong: clamp before you convert.": np.where(
                nearest < 2**31, np.clip(nearest, -128, 127), -128
            ),
        }
        out = Out(np.clip(nearest, -128, 127).astype(np.int8), mistakes=mistakes)
        x = (scaled / scale).astype(np.float32)
        yield Case({"x": x, "q": out, "scale": scale, "n": n}, n, group)


def careful_sum_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rows, n in [(1, 1), (3, 7), (5, 401), (2053, 2039)]:
        x = rng.uniform(0.1, 0.4, (rows, n)).astype(np.float32)
        x[1::3] *= -1
        # Beside this, each of the others is under half an ULP.
        x[:, 0] = rng.integers(2**23 + 1000, 2**24 - 1000, rows)
        x *= np.resize(np.array([1, 2.0**-40, -1, 2.0**40, -(2.0**-9)], np.float32), (rows, 1))
        mistakes = {"The small values are rounded away, one at a time.": x[:, 0]}
        out = Out(x.sum(axis=1, dtype=float), rtol=3e-7, atol=0, mistakes=mistakes)
        yield Case({"x": x, "total": out, "rows": rows, "n": n}, rows, 4)


def _terms(rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray]]:
    kinds: list[Any] = [(np.float32, 2000, (1e-20, 1e20)), (np.float16, 40, (0.01, 100))]
    for dtype, long, scales in kinds:
        for n, scale in product((1, 9, long), (*scales, -1)):
            x = (rng.uniform(1, 2, n) * scale).astype(dtype)
            yield "", x
            yield " that add up to nearly zero", rng.permutation(np.concatenate([x, -x]))
        lost = np.full(long, 0.49 * np.finfo(dtype).eps)
        yield " whose roundings all lean one way", np.array([1, *lost], dtype)
        yield " whose sizes add up to over 65,504", np.array([30_000, -30_000] * 2, dtype)
        yield " that are all zero", np.zeros(3, dtype)


def check_is_right(
    is_right: Callable[[np.ndarray, np.floating], bool],
    queue: cl.CommandQueue,
    rng: np.random.Generator,
) -> None:
    for kind, x in _terms(rng):
        what, total = f"{x.size} {x.dtype} values{kind}", x.cumsum()[-1]
        expect(is_right(x.copy(), total), f"It rejects an honest sum of {what}.")
        for name, value in [("NaN", np.nan), ("infinity", np.inf)]:
            expect(not is_right(x.copy(), x.dtype.type(value)), f"It accepts {name}.")
        explained = (x.size + 1) * float(np.finfo(x.dtype).eps) / 2 * abs(x).sum(dtype=float)
        for last in np.array([6, -6]) * (explained or 1):
            expect(
                not is_right(np.append(x, last).astype(x.dtype), total),
                f"It accepts a sum of {what} that leaves out one more, {last:.3g}.",
            )


EXERCISES = [
    KernelExercise(
        name="to_bytes",
        title="Round and saturate",
        task="Set `q = x * scale` as a signed byte: rounded to the nearest, ties to even, and "
        "held at -128 or 127 when it is out of range, however far.",
        hints=[
            "A cast rounds towards zero, and what it does out of range is not portable.",
            "Conversions are spelt `convert_<type>[_sat][_<rounding>]`, and `rte` is round to "
            "nearest, ties to even.",
        ],
        reasoning="`convert_char_sat_rte` does both. Sending ties to even favours no direction, "
        "and saturation turns an overflow into the nearest possible value. A cast to `int` "
        "followed by a clamp is not enough, since the value may not fit an `int` either.",
        cases=to_bytes_cases,
    ),
    KernelExercise(
        name="careful_sum",
        title="Keep the lost digits",
        task="One work-item sums one row. A row starts with a huge value, and the plain loop loses "
        "all the small ones after it. Get within a relative 3e-7 of the exact sum, using only "
        "`float`.",
        hints=[
            "After `next = sum + value`, the part of `value` that arrived is `next - sum`.",
            "Keep what did not arrive, `value - (next - sum)`, and add it to the next value first.",
        ],
        reasoning="This is Kahan's compensated sum: its error hardly grows with the length. On "
        "paper the correction is zero, so `-cl-fast-relaxed-math` is allowed to delete it. Adding "
        "the small values first also works here, but only because we know the data.",
        cases=careful_sum_cases,
        forbid={r"\bdouble(2|3|4|8|16)?\b": "Use only float: not every device has double."},
    ),
    HostExercise(
        name="is_right",
        title="A check that can fail",
        task="`result` claims to be the sum of `x`, added one after another in `x.dtype`, which "
        "is float32 or float16. Return whether it is right. Accept every honest sum; none of them "
        "overflows. Reject NaN, infinity, and a sum that is off by several times what rounding "
        "can explain.",
        hints=[
            "Each addition can be off by `u`, half of `np.finfo(x.dtype).eps`, times "
            "the size of the running sum.",
            "Scale the tolerance by the sum of the absolute values: the sum itself may be zero.",
            "Every comparison with NaN is false. Ask whether the error is small, not whether it "
            "is large.",
        ],
        reasoning="`n * u * sum(abs(x))` bounds the error of any order of addition. It follows the "
        "type, the length and the scale of the data, which no fixed tolerance does.",
        check=check_is_right,
    ),
]
