"""Refuses to run on a driver that nobody has tested."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence

import pyopencl as cl

from clawkit.errors import ClawkitError

__all__ = ["AllowList", "DriverRefused"]

_NUMBERS = r"\d{1,18}(?:\.\d{1,18})*"
# Where the driver's own number is not the first one in the string.
_FORMS = (
    re.compile(rf"QUALCOMM.*Compiler \D*({_NUMBERS})", re.DOTALL),
    re.compile(r"\br(\d{1,9}p\d{1,9})"),  # Arm: v1.r32p1-01eac0
    re.compile(rf"({_NUMBERS}(?: \d+\.{_NUMBERS})?)"),  # Apple has two: 1.2 1.0
)
_EARLY = re.compile(r"[-~._ ]?(rc|pre|dev|alpha|beta)", re.IGNORECASE)
_CONDITION = re.compile(rf"(>=|<=|==|!=|>|<|)\s*({_NUMBERS})(\.\*)?")
_COMPARE = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class DriverRefused(ClawkitError):
    """The driver is not on the allow-list; `cause` gives what was expected and what was found."""


def driver_numbers(version: str) -> tuple[int, ...]:
    """The numbers of a `CL_DRIVER_VERSION`: "3649.0 (HSA1.1,LC)" gives (3649, 0). Empty if none."""
    return _parse(version)[0]


def _parse(version: str) -> tuple[tuple[int, ...], bool]:
    for form in _FORMS:
        if found := form.search(version):
            early = bool(_EARLY.match(version, found.end()))
            return tuple(map(int, re.findall(r"\d+", found[1]))), early
    return (), False


class AllowList:
    """`{"NVIDIA": ">=535.104.05, <600, !=545.*", "pocl": ["6.*", "7.*"]}`.

    A key is part of the platform's name or vendor, and the longest that matches decides. All the
    conditions of a string must hold, and one string of a list. Numbers compare one by one, a
    missing one as zero, and a pre-release sorts before its release. "===TEXT" is the whole string.
    """

    def __init__(self, rules: Mapping[str, str | Sequence[str]]) -> None:
        self.rules = {
            maker: list(ranges) if isinstance(ranges, list | tuple) else [ranges]
            for maker, ranges in rules.items()
        }
        for maker, ranges in self.rules.items():
            if not maker.strip() or not ranges:
                raise ClawkitError(
                    f"The rule {maker!r}: {ranges} is incomplete.", "Give a platform and versions."
                )
            for versions in ranges:
                _conditions(versions)

    def check(self, device: cl.Device) -> None:
        """Raise `DriverRefused` unless the device's driver is allowed."""
        platform = device.platform
        self.check_version(f"{platform.name} ({platform.vendor})", device.driver_version)

    def check_version(self, platform: str, version: str) -> None:
        """The same, for a platform's name and a `CL_DRIVER_VERSION` from a report."""
        makers = [maker for maker in self.rules if maker.casefold() in platform.casefold()]
        if not makers:
            expected = f"a platform of {' or '.join(self.rules) or 'an empty list'}"
        else:
            maker = max(makers, key=len)
            ranges = self.rules[maker]
            if any(all(holds(version) for holds in _conditions(r)) for r in ranges):
                return
            expected = f"{maker} {' or '.join(map(str, ranges))}"
        raise DriverRefused(
            f"The driver is not allowed: expected {expected}; found {version!r} on {platform}.",
            "Install a listed driver, or test this one and add it to the list.",
        )


def _conditions(versions: object) -> list[Callable[[str], bool]]:
    if isinstance(versions, str) and versions.startswith("==="):
        exact = versions[3:].strip()
        return [lambda version: version.strip() == exact]
    return [
        _condition(part)
        for part in (versions.split(",") if isinstance(versions, str) else [versions])
    ]


def _condition(text: object) -> Callable[[str], bool]:
    found = _CONDITION.fullmatch(text.strip()) if isinstance(text, str) else None
    if not found or (found[3] and found[1] in _COMPARE):
        raise ClawkitError(
            f"{text!r} is no condition on a version.",
            'Write a string such as ">=535.104, <600", "==23.*" or "===1.2 1.0".',
        )
    sign, wanted, wildcard = found[1], driver_numbers(found[2]), found[3]

    def holds(version: str) -> bool:
        numbers, early = _parse(version)
        if not numbers:
            return False
        length = len(wanted) if wildcard else max(len(numbers), len(wanted))
        have = (*(numbers + (0,) * length)[:length], -1 if early and not wildcard else 0)
        want = (*(wanted + (0,) * length)[:length], 0)
        return _COMPARE[sign](have, want) if sign in _COMPARE else (have == want) != (sign == "!=")

    return holds
