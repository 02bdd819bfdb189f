"""A bound on how much work is in flight, and so on how many events are alive."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.events import wait

__all__ = ["EventWindow"]


class EventWindow:
    """Tracks at most `limit` events. When it is full, the producer waits for the oldest.

    Events retire in the order in which they were added. A command that failed raises `cl.Error`
    when its turn comes, and one that takes over `timeout_seconds` raises `DeadlinePassed`.
    """

    def __init__(self, limit: int, timeout_seconds: float | None = None) -> None:
        if not limit >= 1:
            raise ClawkitError(f"A window of {limit} events holds nothing.", "Allow at least one.")
        self.limit = limit
        self.timeout_seconds = timeout_seconds
        self.retired = 0
        self._entries: deque[tuple[cl.Event, object, Callable[[], object] | None]] = deque()

    def __len__(self) -> int:
        return len(self._entries)

    def add(
        self, event: cl.Event, keep: object = None, then: Callable[[], object] | None = None
    ) -> cl.Event:
        """Track `event` and return it. `keep` stays alive until it retires; then `then()` runs."""
        if not isinstance(event, cl.Event):
            raise ClawkitError(
                f"A window tracks events, not {type(event).__name__}.",
                "Pass what the enqueue call or the kernel launch returned.",
            )
        try:
            self.make_room()
        finally:  # Dropping a copy's event blocks, so it is kept even if the wait raised.
            self._entries.append((event, keep, then))
        return event

    def make_room(self) -> None:
        """Wait until one more event fits. Call it before taking the next item's buffers."""
        while len(self._entries) >= self.limit:
            self._retire()

    def drain(self) -> None:
        """Wait for every event."""
        while self._entries:
            self._retire()

    def _retire(self) -> None:
        event, _, then = self._entries[0]
        try:
            wait(event, self.timeout_seconds)
        except cl.Error:
            self._entries.popleft()
            raise
        self._entries.popleft()
        if then:
            then()
        self.retired += 1
