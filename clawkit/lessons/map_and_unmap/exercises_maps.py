"""Maps as unforgiving as the specification allows, for the checker to lend to an answer.

On a zero-copy device a mapped array works before its map is complete and after it has ended. So
the answer gets memory of its own, which holds the buffer's contents only in between.
"""

from __future__ import annotations

import mmap
import threading
from collections.abc import Callable
from typing import Any, Self
from unittest.mock import patch

import numpy as np
import pyopencl as cl

from clawkit.learn.checking.call_log import spy
from clawkit.learn.spec import expect

JUNK = 0xDB  # Every byte of the array, whenever it is not the answer's to use.
_LATE_SECONDS = 0.05


class Loan:
    """Stands in for a mapped array's `base`. With `vanish`, the memory goes at the release."""

    def __init__(self, real: Any, flags: int, vanish: bool) -> None:
        self.flags, self.ended, self._real, self._vanish = flags, False, real, vanish
        self._pages = mmap.mmap(-1, real.nbytes)
        self._pages[:] = self._junk = bytes([JUNK]) * real.nbytes
        address = np.frombuffer(self._pages, np.uint8).ctypes.data
        self.__array_interface__ = real.__array_interface__ | {"data": (address, False)}
        self._arrived = False

    def arrive(self) -> None:
        keeps = self.flags != cl.map_flags.WRITE_INVALIDATE_REGION
        self._pages[:] = self._real.tobytes("A") if keeps else self._junk
        self._arrived = True

    def release(self, queue: cl.CommandQueue | None = None, wait_for: Any = None) -> cl.Event:
        expect(self._arrived, "This map does not block, so wait for its event before you use it.")
        expect(not self.ended, "The map is released twice.")
        if self.flags == cl.map_flags.READ:
            unchanged = self._pages[:] == self._real.tobytes("A")
            expect(unchanged, "The answer writes to a READ map. Such writes need never arrive.")
        else:
            self._real[...] = np.asarray(self)
        self._pages[:], self.ended = self._junk, True
        if self._vanish:
            self._pages.close()
        return self._real.base.release(queue, wait_for)

    @property
    def written_after_its_end(self) -> bool:
        return not self._vanish and self._pages[:] != self._junk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.release()


def visit(answer: Callable[..., Any], *arguments: Any, vanish: bool) -> tuple[Any, Loan]:
    """What `answer` returns, and the one map that it made and ended.

    Junk shows most uses of a dead array, and lets the verdict name them. With `vanish`, the rest
    crash the worker.
    """
    real_map, loans = cl.enqueue_map_buffer, []

    def lend(
        queue: Any, buf: Any, flags: int, *rest: Any, is_blocking: bool = True, **named: Any
    ) -> tuple[np.ndarray, cl.Event]:
        real, event = real_map(queue, buf, flags, *rest, **named)
        loan = Loan(real, flags, vanish)
        loans.append(loan)
        return np.asarray(loan), _complete(loan, event, is_blocking)

    imported = {name: lend for name, value in _globals(answer).items() if value is real_map}
    with (
        patch.object(cl, "enqueue_map_buffer", lend),
        patch.dict(_globals(answer), imported),
        spy(cl, "enqueue_copy") as copies,
    ):
        returned = answer(*arguments)
    expect(len(loans) == 1, f"The task needs exactly one map, and the answer makes {len(loans)}.")
    expect(not copies, "The answer enqueues a copy. Move the data through the map alone.")
    expect(loans[0].ended, "The buffer is still mapped: release the map before returning.")
    expect(
        not loans[0].written_after_its_end,
        "The answer writes to the array after the unmap, when the memory is no longer yours.",
    )
    return returned, loans[0]


def _complete(loan: Loan, event: cl.Event, is_blocking: bool) -> cl.Event:
    if is_blocking:
        loan.arrive()
        return event
    gate = cl.UserEvent(event.context)

    def arrive_late() -> None:
        loan.arrive()
        gate.set_status(cl.command_execution_status.COMPLETE)

    threading.Timer(_LATE_SECONDS, arrive_late).start()
    return cl.enqueue_marker(event.command_queue, [gate])


def _globals(answer: object) -> dict[str, Any]:
    return getattr(answer, "__globals__", {})
