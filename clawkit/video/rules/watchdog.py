"""An object in a process of its own, so that a call that hangs can really be ended."""

from __future__ import annotations

import logging
import pickle
import runpy
import sys
from collections.abc import Callable
from typing import Any, Self

import pyopencl as cl

from clawkit.child import Child, ChildDied, ChildSilent
from clawkit.errors import ClawkitError
from clawkit.video.rules.pool import QuotaExceeded
from clawkit.video.rules.trace import LOGGER

__all__ = ["Watchdog", "WorkerDied", "WorkerFailed", "WorkerHung", "WorkerLost"]

START_SECONDS = 120.0
GPU_ADVICE = (
    "On a CPU device the kernel ended with it. A GPU may go on until its driver takes the context "
    "away: if nvidia-smi or rocm-smi still shows it busy, it needs an administrator's reset "
    "(nvidia-smi --gpu-reset, rocm-smi --gpureset) or a reboot."
)


class WorkerLost(ClawkitError):
    """The worker's process is gone, and its OpenCL objects with it. `kind` says why in a word."""

    kind = "lost"


class WorkerHung(WorkerLost):
    """It missed a deadline and was killed."""

    kind = "hung"


class WorkerDied(WorkerLost):
    """It crashed, or something else killed it."""

    kind = "died"


class WorkerFailed(WorkerLost):
    """An OpenCL call or an allocation failed, after which its context is not trusted."""

    kind = "failed"


class Watchdog:
    """Makes `factory(*arguments)` in a new process, and gives each call to it a deadline.

    `factory` is a class or function at the top of a module or script. It makes its own context:
    arguments and results are pickled, and OpenCL objects cannot be. The worker's records for the
    logger "clawkit.trace" come back with each answer.
    """

    def __init__(
        self, factory: Callable[..., object], *arguments: Any, deadline_seconds: float = 5.0
    ) -> None:
        if not deadline_seconds > 0:
            raise ClawkitError(
                f"A deadline of {deadline_seconds} s cannot be met.", "Make it more than zero."
            )
        self.deadline_seconds = deadline_seconds
        recipe = _recipe(factory, arguments)
        self._child = Child()
        self.pid = self._child.pid
        try:
            self._ask("start-up", START_SECONDS, _create, sys.path, *recipe)
        except BaseException:
            self.close()
            raise

    def call(self, method: str, *arguments: Any, deadline_seconds: float | None = None) -> Any:
        """The result of the object's `method(*arguments)`, or a `WorkerLost`."""
        seconds = deadline_seconds or self.deadline_seconds
        return self._ask(method, seconds, _invoke, method, arguments)

    def close(self) -> None:
        """End the process."""
        self._child.close()

    def _ask(self, what: str, seconds: float, *request: Any) -> Any:
        level = LOGGER.getEffectiveLevel()
        try:
            answer = self._child.call(_answer, level, *request, timeout_seconds=seconds)
        except ChildSilent:
            cause = f"The worker did not finish {what} within {seconds:g} s, and was killed."
            raise WorkerHung(cause, GPU_ADVICE) from None
        except ChildDied as error:
            words = self._child.last_words()
            raise WorkerDied(f"{error.cause} {words}".strip(), "Start a new worker.") from None
        value, problem, records = answer
        for record in records:
            LOGGER.handle(record)
        if isinstance(problem, WorkerLost):
            self.close()
        if problem:
            raise problem
        return value

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _recipe(factory: Callable[..., object], arguments: tuple[Any, ...]) -> tuple[str, bytes]:
    """The script that defines the factory, if it is in one, and what to make."""
    if _here.loading:
        raise ClawkitError(
            "The script starts a worker while a worker is loading it.",
            'Put that code under `if __name__ == "__main__":`.',
        )
    in_main = getattr(factory, "__module__", "") == "__main__"
    script = getattr(sys.modules["__main__"], "__file__", "") if in_main else ""
    try:
        if in_main and not script:
            raise TypeError("it is defined in a notebook or at a prompt")
        pickle.dumps(factory)
        return script, pickle.dumps((factory.__name__ if script else factory, arguments))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise ClawkitError(
            f"A new process cannot make {factory!r}: {error}.",
            "Define it at the top of a file (%%writefile makes one), and pass it plain data.",
        ) from error


class _Worker(logging.Handler):
    """What the worker process keeps between calls."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []
        self.instance: object = None
        self.failure: Exception | None = None
        self.loading = False

    def emit(self, record: logging.LogRecord) -> None:
        record.msg, record.args, record.exc_info = record.getMessage(), None, None
        if hasattr(record, "details"):
            record.details = {name: str(value) for name, value in record.details.items()}
        self.records.append(record)


_here = _Worker()


def _answer(level: int, function: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    LOGGER.addHandler(_here)
    if LOGGER.level != level:
        LOGGER.setLevel(level)
    value, problem, _here.records = None, None, []
    try:
        value = function(*arguments)
    except (cl.Error, QuotaExceeded, MemoryError) as error:
        cause = getattr(error, "cause", None) or str(error) or "The host is out of memory."
        problem = WorkerFailed(cause, "Start a new worker; if it happens again, ask for less.")
        _here.failure = error  # Kept, because freeing an unfinished copy's event blocks.
    except ClawkitError as error:
        return None, error, _here.records
    return value, problem, _here.records


def _create(search_path: list[str], script: str, recipe: bytes) -> None:
    sys.path[:0] = [folder for folder in search_path if folder not in sys.path]
    _here.loading = True
    names = runpy.run_path(script, run_name="__worker__") if script else {}
    _here.loading = False
    factory, arguments = pickle.loads(recipe)
    _here.instance = (names[factory] if script else factory)(*arguments)


def _invoke(method: str, arguments: tuple[Any, ...]) -> Any:
    if not hasattr(_here.instance, method):
        raise ClawkitError(
            f"{type(_here.instance).__name__} has no method {method!r}.", "Check its spelling."
        )
    return getattr(_here.instance, method)(*arguments)
