"""Holds a launch's arrays against a case."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from clawkit.learn.checking.element_map import UNWRITTEN, WRONG, ElementMap
from clawkit.learn.checking.verdict import Verdict
from clawkit.learn.spec import Case, Out
from clawkit.runtime.isolation.launch import Image, as_size, poison

_RTOL = {2: 2e-3, 4: 1e-4, 8: 1e-10}


@dataclass(frozen=True)
class Mismatch:
    """An output that is wrong where `bad` is. `mistakes` are the known ones that would give it."""

    got: np.ndarray
    expected: np.ndarray
    bad: np.ndarray
    unwritten: np.ndarray
    mistakes: list[str]


@dataclass(frozen=True)
class Fault:
    case: Case
    verdict: Verdict
    mismatch: Mismatch | None = None


def compare(case: Case, arrays: list[np.ndarray]) -> Fault | None:
    """What is wrong with `arrays`, the case's buffers in order after the launch; or None."""
    given = {n: v for n, v in case.arguments.items() if isinstance(v, np.ndarray | Image | Out)}
    results = dict(zip(given, arrays, strict=True))
    for name, value in given.items():
        if not isinstance(value, Out):
            changed = ~_same_bits(results[name], value)
            if changed.any():
                detail = f"{changed.sum()} of the {changed.size} elements of {name} were changed."
                picture = ElementMap(name, changed * WRONG)
                return Fault(case, Verdict("modified_input", detail, picture=picture))
    for name, value in given.items():
        if isinstance(value, Out) and (fault := _judge(name, value, results[name], case)):
            return fault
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


def _judge(name: str, out: Out, result: np.ndarray, case: Case) -> Fault | None:
    if out.judge:
        problem = out.judge(result)
        return Fault(case, Verdict("wrong", problem)) if problem else None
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
    width = group * (64 // group) or 64
    picture = ElementMap(name, np.where(unwritten, UNWRITTEN, bad * WRONG), width)
    mistakes = [
        cause
        for cause, wrong in out.mistakes.items()
        if np.size(wrong) == bad.size and _close(result, np.reshape(wrong, bad.shape), out).all()
    ]
    mismatch = Mismatch(values, expected.astype(float), bad, unwritten, mistakes)
    return Fault(case, Verdict(diagnosis, detail, picture=picture), mismatch)
