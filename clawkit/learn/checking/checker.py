"""From an answer's text to a verdict."""

from __future__ import annotations

import re
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from clawkit.errors import ClawkitError
from clawkit.learn.bank import find_exercise
from clawkit.learn.checking.host_answers import check_host
from clawkit.learn.checking.kernel_answers import KernelCheck, profile_of
from clawkit.learn.checking.verdict import Verdict
from clawkit.learn.spec import AnyExercise, HostExercise, KernelExercise
from clawkit.measure.any_kernel.run_in_worker import Where, resolve
from clawkit.storage import read_text

__all__ = ["check"]

MAX_ANSWER_BYTES = 256 * 1024


def check(exercise: str | AnyExercise, answer: str | Path, device: Where = None) -> Verdict:
    """Judge `answer`, which is source text or a `Path` to it. Progress is not recorded."""
    exercise = find_exercise(exercise) if isinstance(exercise, str) else exercise
    source = tidy(read_answer(answer) if isinstance(answer, Path) else answer)
    if len(source) > MAX_ANSWER_BYTES:
        raise ClawkitError("The answer is over 256 KiB.", "Give only the code for this exercise.")
    if source.split() == exercise.stub.split():
        verdict = Verdict("untouched", "This is still the stub. Edit it, and run it again.")
        if isinstance(exercise, KernelExercise) and exercise.speed:
            # Such a stub is right, so its profile is the place to start.
            with suppress(ClawkitError):
                case = exercise.speed(np.random.default_rng(0))
                verdict = replace(verdict, profile=profile_of(exercise, source, case))
    elif isinstance(exercise, HostExercise):
        verdict = check_host(exercise, source, resolve(device), seed_for(source))
    else:
        rng = np.random.default_rng(seed_for(source))
        options = (f"-I{answer.resolve().parent}",) if isinstance(answer, Path) else ()
        verdict = KernelCheck(exercise, source, rng, options=options).verdict(resolve(device))
    return replace(verdict, exercise=exercise.name)


def seed_for(source: str) -> int:
    """The same answer meets the same data again, and no answer can be fitted to its data."""
    return zlib.crc32(source.encode(errors="replace"))


def read_answer(path: Path) -> str:
    return read_text(path, MAX_ANSWER_BYTES, "Give only the code for this exercise.")


def tidy(source: str) -> str:
    """Undo what editors and pasting add, and keep every line at its number."""
    source = re.sub(r"\r*\n|\r", "\n", source).replace("\xa0", " ")
    source = re.sub("[\ufeff\u200b\x1a\0]", "", source)
    return re.sub(r"(?m)^(%%exercise\b.*|```\w*[ \t]*)$", "", source)
