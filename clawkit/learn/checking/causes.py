"""Names a likely cause, where the cases that fail and those that pass single one out."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

import numpy as np

from clawkit.learn.checking.comparison import Fault, Mismatch
from clawkit.learn.spec import Case
from clawkit.runtime.isolation.launch import as_size, by

# The most specific first.
_PATTERNS = {
    "nothing": "Nothing is stored: check the store, and the condition around it.",
    "zero": "Every result is zero: an integer division, or a value that gets lost?",
    "whole": "The results are whole numbers: an int, or an integer division, drops the fraction.",
    "shifted": "The right values are there, one place off: check the indices for an off-by-one.",
    "transposed": "The result is transposed: dimension 0 of the range is the column.",
    "last": "Only the last element is affected: check < against <=, and n against n - 1.",
    "first": "Only the first element is affected: indices start at 0.",
    "one group": "Only the first work-group is right: get_local_id where get_global_id belongs?",
    "edges": "The errors sit at the edges of work-groups: which neighbour is used there?",
    "border": "Only the border is affected: check the bounds, and any missing neighbour.",
    "short": "The stores stop short of the end: check the bounds.",
    "inexact": "The results are close, but less accurate than asked: where is precision lost?",
    "shuffled": "The right values are there, in the wrong places: check the indices.",
    "factor": "Each wrong element is {0:.4g} times what it should be.",
    "offset": "Each wrong element is off by {1:.4g}.",
}


def likely_cause(faults: list[Fault]) -> tuple[str, list[Fault]]:
    """The cause, if there is one to name, and the faults that show it.

    A mistake that the exercise knows must give the very result in most cases, and in more than
    any other does. A mere pattern must be there in two cases, and missing from none.
    """
    evidence = [(fault, fault.mismatch) for fault in faults if fault.mismatch]
    if any(fault.verdict.diagnosis not in ("wrong", "nan", "unwritten") for fault in faults):
        return "", faults  # The wrong values may be mere symptoms.
    known = Counter(cause for _, found in evidence for cause in found.mistakes)
    (cause, most), (_, second) = [*known.most_common(2), ("", 0), ("", 0)][:2]
    if most > max(second, len(evidence) / 2):
        return cause, [fault for fault, found in evidence if cause in found.mistakes]
    telling = [(fault, found) for fault, found in evidence if found.bad.size >= 4]
    if len(telling) >= 2:
        with np.errstate(all="ignore"):
            worst = max((found for _, found in telling), key=lambda found: found.bad.sum())
            seen = [_in_values(found, worst) | _in_places(f.case, found) for f, found in telling]
        for name, cause in _PATTERNS.items():
            votes = [patterns[name] for patterns in seen if name in patterns]
            if len(votes) >= 2 and all(votes):
                return cause.format(*_factor_and_offset(worst)), [fault for fault, _ in telling]
    return "", faults


def _factor_and_offset(found: Mismatch) -> tuple[float, float]:
    got, expected = found.got[found.bad], found.expected[found.bad]
    with np.errstate(all="ignore"):
        return float(np.median(got / expected)), float(np.median(got - expected))


def _near(a: Any, b: Any) -> bool:
    return bool(np.allclose(a, b, rtol=1e-3, atol=1e-6))


def _in_values(found: Mismatch, worst: Mismatch) -> dict[str, Any]:
    got, expected, bad = found.got.ravel(), found.expected.ravel(), found.bad.ravel()
    factor, offset = _factor_and_offset(worst)
    varied = np.unique(worst.expected[worst.bad]).size >= 3
    return {
        "zero": not got.any(),
        "whole": (got == np.trunc(got)).all() and (expected != np.trunc(expected)).any(),
        "inexact": np.allclose(got, expected, rtol=1e-2, atol=0) and (got != np.trunc(got)).any(),
        "shifted": varied and (_near(got[1:], expected[:-1]) or _near(got[:-1], expected[1:])),
        "shuffled": varied and _near(np.sort(got), np.sort(expected)),
        "factor": varied and factor and _near(got[bad], factor * expected[bad]),
        "offset": varied and _near(got[bad] - expected[bad], offset),
    }


def _in_places(case: Case, found: Mismatch) -> dict[str, Any]:
    """A pattern that this case could not show is left out."""
    bad, where = found.bad, np.flatnonzero(found.bad)
    fits = {
        "nothing": found.unwritten.all(),
        "last": where[0] == bad.size - 1,
        "first": where[-1] == 0,
        "short": found.unwritten.ravel()[where[0] :].all(),
    }
    if bad.ndim == 1 and bad.shape == as_size(case.size) and case._group:
        group = case._group[0]
        fits["one group"] = where[0] >= group and bad[group:].mean() > 0.9
        if 2 < group < bad.size:
            fits["edges"] = where[0] < bad.size - 1 and set(where % group) <= {0, group - 1}
    if len(as_size(case.size)) == bad.ndim == 2 and min(bad.shape) > 2:
        fits["transposed"] = _near(found.got.ravel(), found.expected.T.ravel())
        fits["border"] = not bad[1:-1, 1:-1].any()
    return fits


def clue(failed: list[Case], passed: list[Case], diagnosis: str) -> str:
    """What tells the cases that fail from those that pass."""

    def ragged(case: Case) -> bool:
        return case._range != as_size(case.size)

    def items(case: Case) -> int:
        return math.prod(case._group or (1,))

    exact = [case for case in passed if items(case) > 1 and not ragged(case)]
    if exact and len(failed) >= 2 and all(map(ragged, failed)):
        guard = " Keep them out of the buffers with a test such as `if (i < n)`."
        return (
            "It passes when the groups fit the data exactly, and fails only when the range is "
            "rounded up and the last work-items lie past the end."
        ) + guard * (diagnosis == "overrun")
    # One group, or groups of a few work-items, hide many bugs that come from no fixed size.
    good = [case._group for case in passed if 8 <= items(case) < math.prod(as_size(case.size))]
    bad = {case._group for case in failed}
    if len(good) >= 2 and len(set(good)) == 1 and len(bad) >= 2 and good[0] not in bad:
        return f"It passes only with groups of {by(good[0] or ())}: is a size built into it?"
    return ""
