"""Judges a learner's Python by what it does, in a worker process."""

from __future__ import annotations

import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from types import ModuleType

import numpy as np
import pyopencl as cl

import clawkit
from clawkit.devices.discovery import device_from_key, device_key
from clawkit.errors import ClawkitError
from clawkit.learn.checking.verdict import Verdict
from clawkit.learn.spec import HostExercise, WrongAnswer
from clawkit.runtime.building.buildlog import excerpt
from clawkit.runtime.error_codes import explain_error
from clawkit.runtime.isolation.launch import Failure
from clawkit.runtime.isolation.worker import BUILD_SECONDS, worker_for
from clawkit.runtime.queues import make_queue

_FILE = "<your answer>"
# Destroying a failed answer's events could wait for ever, so they are kept until the process ends.
_wreckage: list[BaseException] = []


def check_host(
    exercise: HostExercise, source: str, device: cl.Device, seed: int, reuse_worker: bool = False
) -> Verdict:
    worker = worker_for(device_key(device), "host")
    worker.call(_load, exercise.check, deadline_seconds=BUILD_SECONDS)
    job = (exercise.check, exercise.function or exercise.name, source, seed)
    result = worker.call(_run, *job, deadline_seconds=exercise.deadline_seconds)
    verdict = Verdict(result.kind, result.message) if isinstance(result, Failure) else result
    if not verdict.passed and not reuse_worker:  # It may have left work running.
        worker.close()
    return replace(verdict, printed=worker.printed)


def _load(key: str, check: object) -> None:
    """Imports and the driver's start are not held against the answer's deadline."""
    device_from_key(key)


def _run(key: str, check: Callable[..., object], function: str, source: str, seed: int) -> Verdict:
    queue = make_queue(device_from_key(key))
    # dataclasses, pickle and inspect look a definition up by its module and its file.
    sys.modules["answer"] = ModuleType("answer")
    linecache.cache[_FILE] = len(source), None, source.splitlines(keepends=True), _FILE
    names = vars(sys.modules["answer"])
    names.update(np=np, cl=cl, ck=clawkit, __file__=_FILE)
    try:
        exec(compile(source, _FILE, "exec", dont_inherit=True), names)
        if not callable(names.get(function)):
            return Verdict("signature", f"The answer defines no `{function}`.")
        check(names[function], queue, np.random.default_rng(seed))
    except BaseException as error:
        _wreckage.append(error)
        return _from_exception(error, source)
    return Verdict("pass", "It behaves as the task asks.")


def _from_exception(error: BaseException, source: str) -> Verdict:
    if isinstance(error, WrongAnswer):
        return Verdict("wrong", str(error))
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        line, shown = error.lineno or 1, excerpt(source, error.lineno or 1, error.offset or 0)
        return Verdict("compile", f"line {line}: {error.msg}\n{shown}", lines=(line,))
    frames = traceback.extract_tb(error.__traceback__)
    lines = tuple(frame.lineno or 1 for frame in frames if frame.filename == _FILE)[-1:]
    detail = f"{type(error).__name__}: {str(error)[:2000]}"
    cause = (
        "It came up when the checker called your code or used its result: check what you return."
    )
    if lines:
        detail, cause = f"line {lines[0]}: {detail}\n{excerpt(source, lines[0])}", ""
    if type(error) is NameError:
        cause = (
            "The name is misspelt, or is your notebook's: an answer starts with only np, cl and ck."
        )
    elif isinstance(error, cl.Error):
        with suppress(ClawkitError):
            code = explain_error(error)
            cause = f"{code.meaning} {code.next_step}"
    return Verdict("error", detail, cause, lines=lines)
