"""OpenCL's error codes in plain words. This works without a loader, a driver or pyopencl."""

from __future__ import annotations

import difflib
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from clawkit import paths
from clawkit.errors import ClawkitError

__all__ = ["ErrorCode", "explain_error"]


@dataclass(frozen=True, repr=False)
class ErrorCode:
    """One status code: its number, its name without `CL_`, what it means and what to do."""

    code: int | None
    name: str
    meaning: str
    next_step: str

    def __repr__(self) -> str:
        number = "" if self.code is None else f" ({self.code})"
        return f"{self.name}{number}: {self.meaning}\nNext: {self.next_step}"


@cache
def error_codes() -> tuple[ErrorCode, ...]:
    """Every code of the core specification and of the extensions in Khronos's headers."""
    table = tomllib.loads((paths.DATA / "error_codes.toml").read_text(encoding="utf-8"))
    return tuple(ErrorCode(name=name, **fields) for name, fields in table.items())


def explain_error(error: BaseException | int | str) -> ErrorCode:
    """Explain a caught `cl.Error`, a number such as -54, a name, or a pasted error message."""
    if isinstance(error, BaseException):
        with suppress(AttributeError, TypeError):  # pyopencl raises some with only a message.
            return _by_number(int(error.code))  # type: ignore[attr-defined]
        return _in_text(str(error)) or ErrorCode(
            None,
            type(error).__name__,
            "This error carries no OpenCL status code, so it did not come from the driver.",
            "Read its message, and check the arguments of the call that raised it.",
        )
    if not isinstance(error, str):
        return _by_number(int(error))
    if found := _in_text(error):
        return found
    names = [entry.name for entry in error_codes()]
    near = difflib.get_close_matches(error[:80].upper().removeprefix("CL_"), names, 1)
    raise ClawkitError(
        f"{error[:80]!r} names no OpenCL error code.",
        f"Did you mean {near[0]}?" if near else "Give a number such as -54, or a name.",
    )


def as_clawkit_error(error: BaseException) -> ClawkitError:
    """A `cl.Error` as a message with a cause and a remedy."""
    explained = explain_error(error)
    return ClawkitError(f"{str(error).strip()}\n{explained.meaning}", explained.next_step)


def _by_number(code: int) -> ErrorCode:
    for entry in error_codes():
        if entry.code == code:
            return entry
    return ErrorCode(
        code,
        "UNKNOWN",
        "This number is no code of the OpenCL standard; a vendor's driver may define it.",
        "Check that it is negative, as error codes are, then search the vendor's documentation.",
    )


def _in_text(text: str) -> ErrorCode | None:
    if re.fullmatch(r"\s*-?\d{1,10}\s*", text):
        return _by_number(int(text))
    by_name = {entry.name: entry for entry in error_codes()}
    for word in re.findall(r"\w+", text.upper()):
        if entry := by_name.get(word.removeprefix("CL_")):
            return entry
    number = re.search(r"(?<![\w-])-\d{1,10}\b", text)
    return _by_number(int(number[0])) if number else None
