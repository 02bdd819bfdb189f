"""The experiments: functions from a queue to a measurement, named `lesson.name`.

Most are a lesson's own cells. The rest are marked `@experiment` in its `experiments.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TypeVar

from clawkit import moved
from clawkit.errors import ClawkitError
from clawkit.learn.course import lessons
from clawkit.learn.recordings import cells
from clawkit.measure.results import Measurement

Experiment = Callable[..., Measurement]
_Function = TypeVar("_Function", bound=Experiment)
SHARED = "device"  # The topic of what several lessons compare against, and none owns.
_marked: dict[str, Experiment] = {}


def name_of(function: Experiment) -> str:
    topic = function.__module__.removeprefix("clawkit.lessons.").partition(".")[0]
    return f"{topic}.{function.__name__}"


def experiment(function: _Function) -> _Function:
    """Have `clawkit record` call `function(queue)` and store what it returns."""
    _marked[name_of(function)] = function
    return function


@cache
def _of_topic(topic: str) -> dict[str, Experiment]:
    found: dict[str, Experiment] = {}
    if topic == SHARED:
        import_module(f"clawkit.lessons.{SHARED}")
    for lesson in (lesson for lesson in lessons() if lesson.name == topic):
        lesson.module("experiments")
        for name, script in cells.scripts(lesson).items():
            found[f"{topic}.{name}"] = cells.as_function(lesson, name, script)
    return found | {name: run for name, run in _marked.items() if name.startswith(f"{topic}.")}


def find(name: str) -> Experiment:
    """The experiment of that name, today or in an earlier release."""
    today = moved.table("experiments").get(name, name)
    if run := _of_topic(today.partition(".")[0]).get(today):
        return run
    raise ClawkitError(
        f"There is no experiment {name!r}.", "`clawkit record --list` names them all."
    )


def experiments(prefix: str = "") -> dict[str, Experiment]:
    """All experiments by name, or those of one lesson, or the one named."""
    topics = [prefix] if prefix else [SHARED, *(lesson.name for lesson in lessons())]
    names = [name for topic in topics for name in _of_topic(topic)]
    names += [name for name in moved.table("experiments") if name.partition(".")[0] == prefix]
    return {name: find(name) for name in sorted(names or [prefix])}
