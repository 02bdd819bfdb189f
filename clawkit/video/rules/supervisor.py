"""Replaces a lost worker: enumerate again, rebuild, restore, resume."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from clawkit.errors import ClawkitError
from clawkit.video.rules.allow_list import DriverRefused
from clawkit.video.rules.trace import log_call
from clawkit.video.rules.watchdog import Watchdog, WorkerLost

__all__ = ["GaveUp", "Incident", "Supervisor"]


class GaveUp(ClawkitError):
    """One call lost its worker at every attempt, so the fault is no accident."""


@dataclass(frozen=True)
class Incident:
    """A lost worker. `kind` is "died", "hung" or "failed"."""

    kind: str
    cause: str


class Supervisor:
    """A `Watchdog` that is replaced when it is lost, after which the call is made again.

    The new process enumerates devices and builds in `factory`; then `restore(worker)` brings
    back the state, from what this process kept. `incidents` holds the latest 1,000.
    """

    def __init__(
        self,
        factory: Callable[..., object],
        *arguments: Any,
        restore: Callable[[Watchdog], object] | None = None,
        deadline_seconds: float = 5.0,
        attempts: int = 5,
    ) -> None:
        if not attempts >= 1:
            raise ClawkitError(f"{attempts} attempts make no call.", "Allow at least one.")
        self._start = lambda: Watchdog(factory, *arguments, deadline_seconds=deadline_seconds)
        self._restore, self.attempts = restore, attempts
        self.incidents: deque[Incident] = deque(maxlen=1000)
        self.restarts = 0
        self._closed = False
        self.worker: Watchdog | None = self._start()

    def call(self, method: str, *arguments: Any, deadline_seconds: float | None = None) -> Any:
        """The worker's `method(*arguments)`, on a new worker if need be."""
        if self._closed:
            raise ClawkitError("This supervisor is closed.", "Make a new one.")
        for attempt in range(self.attempts):
            # A driver that is being reloaded needs a moment; a single fault needs none.
            time.sleep(0 if attempt < 2 else min(0.25 * 2 ** (attempt - 2), 8))
            began = time.time()
            try:
                worker = self.worker or self._replacement()
                return worker.call(method, *arguments, deadline_seconds=deadline_seconds)
            except WorkerLost as error:
                self.worker, last = None, error
                self.incidents.append(Incident(error.kind, error.cause))
                details: dict[str, object] = {"during": method, "cause": error.cause}
                log_call("supervisor", f"worker {error.kind}", began, details, logging.WARNING)
        raise GaveUp(
            f"{method} lost its worker {self.attempts} times in a row. {last.cause}",
            f"Look at the input, the deadline and the device. {last.remedy}",
        )

    def close(self) -> None:
        """End the worker."""
        self._closed = True
        if self.worker:
            self.worker.close()

    def _replacement(self) -> Watchdog:
        began = time.time()
        try:
            worker = self._start()
        except (WorkerLost, DriverRefused):
            raise
        except ClawkitError as error:  # It started before, so the device may yet come back.
            raise WorkerLost(error.cause, error.remedy) from error
        try:
            if self._restore:
                self._restore(worker)
        except BaseException:
            worker.close()
            raise
        self.worker = worker
        self.restarts += 1
        log_call("supervisor", "restart", began, {"worker": worker.pid})
        return worker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
