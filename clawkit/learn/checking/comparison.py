"""Holds a launch's arrays against a case, and guesses from the pattern what went wrong."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from clawkit.learn.checking.verdict import Verdict
from clawkit.learn.spec import Case, Out
from clawkit.runtime.isolation.launch import Image, as_size, poison
from clawkit.view.figures.mismatch import UNWRITTEN, WRONG, ElementMap

_RTOL = {2: 2e-3, 4: 1e-4, 8: 1e-10}


def compare(case: Case, arrays: list[np.ndarray]) -> Verdict | None:
    """What is wrong with `arrays`, the case's buffers in order after the launch; or None."""
    given = {n: v for n, v in case.arguments.items() if isinstance(v, np.ndarray | Image | Out)}
    results = dict(zip(given, arrays, strict=True))
    for name, value in given.items():
        if not isinstance(value, Out):
            changed = ~_same_bits(results[name], value)
            if changed.any():
                detail = f"{changed.sum()} of the {changed.size} elements of {name} were changed."
                return Verdict("modified_input", detail, picture=ElementMap(name, changed * WRONG))
    for name, value in given.items():
        if isinstance(value, Out) and (verdict := _judge(name, value, results[name], case)):
            return verdict
    return None


def _same_bits(a: np.ndarray, b: np.ndarray | Image) -> np.ndarray:
    b = b.pixels if isinstance(b, Image) else b
    raw = np.dtype(f"V{a.itemsize}")
    return np.asarray(np.ascontiguousarray(a).view(raw) == np.ascontiguousarray(b).view(raw))


def _close(result: np.ndarray, wanted: Any, out: Out) -> np.ndarray:
    floats = result.dtype.kind == "f"
    if not floats and out.rtol is None and out.atol is None:
        return np.asarray(result == wanted)
    rtol = (_RTOL[result.itemsize] if floats else 0.0) if out.rtol is None else out.rtol
    atol = rtol / 10 if out.atol is None else np.asarray(out.atol)
    with np.errstate(all="ignore"):
        return np.isclose(result.astype(float), np.asarray(wanted, float), rtol, atol, True)


def _judge(name: str, out: Out, result: np.ndarray, case: Case) -> Verdict | None:
    if out.judge:
        problem = out.judge(result)
        return Verdict("wrong", problem) if problem else None
    expected = np.reshape(out.expected, result.shape)
    start = poison(result.shape, result.dtype) if out.initial is None else out.initial
    untouched = _same_bits(result, start)
    bad = ~_close(result, expected, out)
    if out.initial is None and result.dtype.kind == "f":
        bad |= untouched  # Poison is a NaN, and must not pass for an expected one.
    if not bad.any():
        return None
    with np.errstate(all="ignore"):
        values = result.astype(float)
    # An integer can equal the poison by chance.
    unwritten = bad & untouched if (untouched[bad].mean() > 0.05) else np.zeros_like(bad)
    first = np.unravel_index(np.argmax(bad), bad.shape)
    found = "was not written" if unwritten[first] else f"is {values[first]:.7g}"
    detail = (
        f"{bad.sum()} of the {bad.size} elements of {name} are wrong. The first, "
        f"{name}{''.join(f'[{i}]' for i in first)}, {found} and should be {expected[first]:.7g}."
    )
    diagnosis = "wrong"
    if (unwritten == bad).all():
        diagnosis = "unwritten"
    elif (bad & ~unwritten & ~np.isfinite(values)).any():
        diagnosis = "nan"
    group = as_size(case.group or 64)[0] if result.size == np.prod(case.size) else 64
    causes = _known_causes(out, result)
    cause = next(causes, "") or next(_causes(diagnosis, values, expected, bad, group), "")
    width = group * (64 // group) or 64
    picture = ElementMap(name, np.where(unwritten, UNWRITTEN, bad * WRONG), width)
    return Verdict(diagnosis, detail, cause, picture=picture)


def _known_causes(out: Out, result: np.ndarray) -> Iterator[str]:
    for cause, wrong in out.mistakes.items():
        if (
            np.size(wrong) == result.size
            and _close(result, np.reshape(wrong, result.shape), out).all()
        ):
            yield cause


def _causes(
    diagnosis: str, got: np.ndarray, expected: np.ndarray, bad: np.ndarray, group: int
) -> Iterator[str]:
    """Explanations that fit the pattern of errors, the most specific first."""
    if diagnosis == "nan":
        return
    if diagnosis == "wrong":
        with np.errstate(all="ignore"):
            causes = list(_value_causes(got, expected.astype(float), bad))
        yield from causes
    where = np.flatnonzero(bad)
    if bad.all() and diagnosis == "unwritten":
        yield "Nothing was stored. Assign to the output, and check the condition around the store."
    elif bad.all():
        yield "Every element is off, so work the formula through by hand for the first one."
    elif where.tolist() == [bad.size - 1]:
        yield "Only the last element is affected: check < against <=, and n against n - 1."
    elif where.tolist() == [0]:
        yield "Only the first element is affected: indices start at 0."
    elif bad.ndim == 1 and where[0] == group and bad[group:].all():
        yield "Only the first work-group's part is right: get_local_id where get_global_id belongs?"
    elif bad.ndim == 2 and min(bad.shape) > 2 and not bad[1:-1, 1:-1].any():
        yield "Only the border is affected: check the bounds, and any neighbour that is missing."
    elif bad.ravel()[where[0] :].all():
        yield "All is well up to a point, and nothing after it: check the bounds."
    elif bad.ndim == 1 and group > 2 and set(where % group) <= {0, group - 1}:
        yield "The errors sit at the edges of work-groups: a neighbour there is in another group."
    else:
        yield "Some elements are right. Find what the others have in common in the picture."


def _value_causes(got: np.ndarray, expected: np.ndarray, bad: np.ndarray) -> Iterator[str]:
    def near(a: Any, b: Any) -> bool:
        return bool(np.allclose(a, b, rtol=1e-3, atol=1e-6))

    if not got.any():
        yield "Every result is zero: an integer division, or a value that never reaches the store?"
    if (got == np.trunc(got)).all() and (expected != np.trunc(expected)).any():
        yield "The results are whole numbers: an int, or an integer division, drops the fraction."
    if np.allclose(got, expected, rtol=1e-2, atol=1e-3 * np.abs(expected).max()):
        yield "The results are close, but less accurate than asked: where is precision lost?"
    if bad.sum() < 3:
        return
    flat, wanted = got.ravel(), expected.ravel()
    if near(flat[1:], wanted[:-1]) or near(flat[:-1], wanted[1:]):
        yield "The right values are there, one place off: check the index for an off-by-one."
    if got.ndim == 2 and near(flat, expected.T.ravel()):
        yield "The result is transposed: dimension 0 of the range is the column."
    if near(np.sort(flat), np.sort(wanted)):
        yield "The right values are there, in the wrong places: check the index of the store."
    factor, offset = np.median(got[bad] / expected[bad]), np.median(got[bad] - expected[bad])
    if near(got[bad], factor * expected[bad]):
        yield f"Each wrong element is {factor:.4g} times what it should be."
    if near(got[bad], expected[bad] + offset):
        yield f"Each wrong element is off by {offset:.4g}."
