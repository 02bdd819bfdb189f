"""Precision and testing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect


def to_bytes_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (61, 8), (64, 32), (129, 64), (100_003, 128)]:
        scale = float(rng.choice([2, 4, 8]))
        scaled = rng.integers(-800, 800, n) / 4  # Exact, and a quarter of them ties.
        nearest = np.rint(scaled)
        mistakes = {
            "Values are cut towards zero: ask for _rte.": np.clip(np.trunc(scaled), -128, 127),
            "Ties go away from zero, as round() does; rint() and _rte send them to even.": np.clip(
                np.trunc(scaled + np.copysign(0.5, scaled)), -128, 127
            ),
            "Large values wrap around: ask for _sat.": nearest.astype(np.int32).astype(np.int8),
        }
        out = Out(np.clip(nearest, -128, 127).astype(np.int8), mistakes=mistakes)
        x = (scaled / scale).astype(np.float32)
        yield Case({"x": x, "q": out, "scale": scale, "n": n}, n, group)


def careful_sum_cases(rng: np.random.Generator) -> Iterator[Case]:
    for rows, n in [(1, 1), (3, 7), (5, 401), (2053, 2039)]:
        x = rng.uniform(0.1, 0.4, (rows, n)).astype(np.float32)
        x[:, 0] += 2.0**23  # Beside this, each of the others is under half an ULP.
        mistakes = {"The small values are rounded away, one at a time.": x[:, 0]}
        out = Out(x.sum(axis=1, dtype=float), rtol=3e-7, atol=0, mistakes=mistakes)
        yield Case({"x": x, "total": out, "rows": rows, "n": n}, rows, 4)


def check_is_right(
    is_right: Callable[[np.ndarray, np.floating], bool],
    queue: cl.CommandQueue,
    rng: np.random.Generator,
) -> None:
    for dtype, n in [(np.float32, 9), (np.float32, 2000), (np.float16, 9), (np.float16, 30)] * 3:
        x = (rng.uniform(1, 2, n) * 10.0 ** rng.integers(-3, 2)).astype(dtype)
        what = f"{n} {dtype.__name__} values"
        total = x.cumsum()[-1]
        expect(bool(is_right(x, total)), f"It rejects an honest sum of {what}.")
        balanced = rng.permutation(np.concatenate([x, -x]))
        expect(
            bool(is_right(balanced, balanced.cumsum()[-1])),
            f"It rejects an honest sum of {what} and their negatives, which is nearly zero.",
        )
        short = x[: -1 - n // 500].cumsum()[-1]
        expect(not is_right(x, short), f"It accepts a sum that leaves out the last of {what}.")
        expect(not is_right(x, total * np.nan), "It accepts NaN.")


_IS_RIGHT = """
def is_right(x, result):
    exact = x.sum(dtype=np.float64)
    u = float(np.finfo(x.dtype).eps) / 2
    return {}
"""
_BOUND = "len(x) * u * np.abs(x).sum(dtype=np.float64)"

EXERCISES = [
    KernelExercise(
        name="to_bytes",
        title="Round and saturate",
        task="Set `q = x * scale` as a signed byte: rounded to the nearest, ties to even, and "
        "held at -128 or 127 when it is out of range.",
        hints=[
            "A cast rounds towards zero, and what it does out of range is not portable.",
            "Conversions are spelt `convert_<type>[_sat][_<rounding>]`, and `rte` is round to "
            "nearest, ties to even.",
        ],
        reasoning="`convert_char_sat_rte` does both. Rounding to even has no bias, and saturation "
        "turns an overflow into the nearest possible value instead of one of the wrong sign.",
        cases=to_bytes_cases,
    ),
    KernelExercise(
        name="careful_sum",
        title="Keep the lost digits",
        task="One work-item sums one row. A row starts with a huge value, and the plain loop loses "
        "all the small ones after it. Get within 3e-7 of the exact sum, using only `float`.",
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
        task="`result` claims to be the sum of `x`, added one after another in `x.dtype`. Return "
        "whether it is right. Accept every honest sum, in float16 too; reject a sum that misses "
        "elements, and NaN.",
        hints=[
            "Each of the n additions can be off by `u`, half of `np.finfo(x.dtype).eps`, times "
            "the size of the running sum.",
            "Scale the tolerance by the sum of the absolute values: the sum itself may be zero.",
            "Every comparison with NaN is false. Ask whether the error is small, not whether it "
            "is large.",
        ],
        reasoning="`n * u * sum(abs(x))` bounds the error of any order of addition. It follows the "
        "type, the length and the scale of the data, which no fixed tolerance does.",
        check=check_is_right,
        stub="""
        def is_right(x, result):
            return np.isclose(result, x.sum(dtype=np.float64), rtol=1e-5, atol=0)
        """,
        solution=_IS_RIGHT.format(f"abs(float(result) - exact) <= {_BOUND}"),
        wrong={
            "accepts NaN": _IS_RIGHT.format(f"not abs(float(result) - exact) > {_BOUND}"),
            "nearly zero": _IS_RIGHT.format(
                "abs(float(result) - exact) <= len(x) * u * abs(exact)"
            ),
            "leaves out": _IS_RIGHT.format("np.isfinite(result)"),
        },
    ),
]
