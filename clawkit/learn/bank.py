"""The exercises. A lesson's `exercises.py` lists its own, easiest first, as `EXERCISES`."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from clawkit.errors import ClawkitError
from clawkit.learn.course import lessons
from clawkit.learn.spec import AnyExercise

__all__ = ["by_lesson", "find_exercise"]


def _lessons() -> Iterator[tuple[str, list[AnyExercise]]]:
    for lesson in lessons():
        if module := lesson.module("exercises"):
            yield lesson.number, module.EXERCISES


def by_lesson() -> dict[str, list[AnyExercise]]:
    """Every exercise, under its lesson's number, such as "03"."""
    return dict(_lessons())


def find_exercise(name: str) -> AnyExercise:
    """The exercise of that name."""
    names = []
    for _, exercises in _lessons():
        for exercise in exercises:
            if exercise.name == name:
                return exercise
            names.append(exercise.name)
    near = difflib.get_close_matches(name.lower(), names, n=1)
    guess = f"Did you mean {near[0]}? " if near else ""
    raise ClawkitError(f"There is no exercise {name!r}.", f"{guess}`clawkit progress` lists them.")
