"""Live buffer accounting: which lines of code own the buffers that exist now."""

from __future__ import annotations

import sys
import threading
import weakref
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import pyopencl as cl

__all__ = ["BufferLedger"]

MOST_MARKS = 10_000
_Buffer = cl.Buffer


class _Counted(_Buffer):  # type: ignore[valid-type,misc]
    """pyopencl's own class takes no weak reference."""

    settle: Any

    def release(self) -> None:
        super().release()
        self.settle()


class BufferLedger:
    """Counts buffers from their creation until they are released or their last reference goes.

    It sees what the program asked for. A driver may allocate later, and keeps a buffer while a
    command or a sub-buffer still needs it.
    """

    def __init__(self) -> None:
        self.marks: deque[dict[str, int]] = deque(maxlen=MOST_MARKS)
        self._bytes: Counter[str] = Counter()
        self._lock = threading.RLock()  # A finaliser can run while its own thread holds this.

    def buffer(self, *arguments: Any, owner: str = "", **options: Any) -> cl.Buffer:
        """`cl.Buffer(...)`, counted under `owner` or else under the calling line."""
        buffer = _Counted(*arguments, **options)
        owner = owner or _caller()
        self._add(owner, buffer.size)
        buffer.settle = weakref.finalize(buffer, self._add, owner, -buffer.size)
        return buffer

    @contextmanager
    def watching(self) -> Iterator[BufferLedger]:
        """Count every `cl.Buffer(...)` in the block, by standing in for that name meanwhile."""
        make, before = self.buffer, cl.Buffer

        class Stand(type):
            def __call__(cls, *arguments: Any, **options: Any) -> cl.Buffer:
                return make(*arguments, **options)

            def __instancecheck__(cls, instance: object) -> bool:
                return isinstance(instance, _Buffer)

            def __getattr__(cls, name: str) -> Any:
                return getattr(_Buffer, name)

        cl.Buffer = Stand("Buffer", (), {})
        try:
            yield self
        finally:
            cl.Buffer = before

    @property
    def by_owner(self) -> dict[str, int]:
        """The live bytes of each owner that has any."""
        with self._lock:
            return {owner: size for owner, size in dict(self._bytes).items() if size}

    @property
    def live_bytes(self) -> int:
        """The bytes of all live buffers."""
        return sum(self.by_owner.values())

    def mark(self) -> None:
        """Note the live bytes, once a frame or a request. The latest 10,000 marks are kept."""
        self.marks.append(self.by_owner)

    def growth(self) -> dict[str, float]:
        """Bytes a mark, for each owner whose low point still rises after the warm-up.

        The last quarter of the marks is held against the one before, so a cache that has filled
        and a buffer that comes and goes are not leaks.
        """
        marks, quarter = list(self.marks), max(1, len(self.marks) // 4)
        if len(marks) < 2:
            return {}
        rises = {
            owner: min(mark.get(owner, 0) for mark in marks[-quarter:])
            - min(mark.get(owner, 0) for mark in marks[-2 * quarter : -quarter])
            for owner in marks[-1]
        }
        return {owner: rise / quarter for owner, rise in rises.items() if rise > 0}

    def _add(self, owner: str, nbytes: int) -> None:
        with self._lock:
            self._bytes[owner] += nbytes


def _caller() -> str:
    frame: FrameType = sys._getframe()
    helpers = ("pyopencl", "clawkit.runtime", __name__)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(helpers):
        frame = frame.f_back
    return f"{frame.f_code.co_qualname}, line {frame.f_lineno}"
