"""Three ways to move an array to or from a buffer, behind one pair of calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.events import wait
from clawkit.runtime.mapping import pinned_empty

__all__ = ["Transfer", "Transfers"]

STRATEGIES = ("direct", "staged", "mapped")
_SPARE_STAGES = 16


@dataclass
class Transfer:
    """A transfer under way. Commands may wait for `event`; the host must call `finish`."""

    event: cl.Event
    _last_step: Callable[[], object] | None = None

    def finish(self) -> None:
        """Wait for the device's part and do the host's. After this the array is yours again."""
        wait(self.event)
        step, self._last_step = self._last_step, None
        if step:
            step()


class Transfers:
    """Uploads and downloads by a strategy for each direction.

    "direct" hands the array to the driver. "staged" goes through pinned memory, at the price of
    a copy on the host. "mapped" maps the buffer and copies on the host.
    """

    def __init__(
        self, queue: cl.CommandQueue, upload: str = "direct", download: str = "direct"
    ) -> None:
        for strategy in (upload, download):
            if strategy not in STRATEGIES:
                raise ClawkitError(
                    f"{strategy!r} is no transfer strategy.", f"Use {', '.join(STRATEGIES)}."
                )
        self.strategies = {"upload": upload, "download": download}
        self._idle_queue = cl.CommandQueue(queue.context, queue.device)
        self._spare: list[np.ndarray] = []

    def upload(
        self,
        queue: cl.CommandQueue,
        buffer: cl.Buffer,
        array: np.ndarray,
        wait_for: Sequence[cl.Event] | None = None,
    ) -> Transfer:
        """Start copying `array` to the beginning of `buffer`."""
        source = _bytes_of(np.ascontiguousarray(array), buffer)
        if self.strategies["upload"] == "direct":
            return Transfer(_copy(queue, buffer, source, wait_for))
        if self.strategies["upload"] == "staged":
            stage = self._stage(source.size)
            stage[:] = source
            return Transfer(_copy(queue, buffer, stage, wait_for), lambda: self._give_back(stage))
        flags = cl.map_flags.WRITE_INVALIDATE_REGION
        view, mapped = _map(queue, buffer, flags, source.size, wait_for)
        wait(mapped)
        view[:] = source
        return Transfer(view.base.release(queue))

    def download(
        self,
        queue: cl.CommandQueue,
        array: np.ndarray,
        buffer: cl.Buffer,
        wait_for: Sequence[cl.Event] | None = None,
    ) -> Transfer:
        """Start filling `array` from the beginning of `buffer`; leave both alone until `finish`."""
        if not (array.flags.c_contiguous and array.flags.writeable):
            raise ClawkitError(
                "A download needs a contiguous array that may be written.", "Use np.empty(...)."
            )
        target = _bytes_of(array, buffer)
        if self.strategies["download"] == "direct":
            return Transfer(_copy(queue, target, buffer, wait_for))
        if self.strategies["download"] == "staged":
            stage = self._stage(target.size)

            def unstage() -> None:
                target[:] = stage
                self._give_back(stage)

            return Transfer(_copy(queue, stage, buffer, wait_for), unstage)
        view, mapped = _map(queue, buffer, cl.map_flags.READ, target.size, wait_for)

        def unmap() -> None:
            target[:] = view
            view.base.release(self._idle_queue).wait()  # On `queue` it would wait behind others.

        return Transfer(mapped, unmap)

    def _stage(self, nbytes: int) -> np.ndarray:
        for index, stage in enumerate(self._spare):
            if stage.size == nbytes:
                return self._spare.pop(index)
        return pinned_empty(self._idle_queue, nbytes, np.uint8)

    def _give_back(self, stage: np.ndarray) -> None:
        self._spare = [stage, *self._spare[: _SPARE_STAGES - 1]]


def _bytes_of(array: np.ndarray, buffer: cl.Buffer) -> np.ndarray:
    if not 0 < array.nbytes <= buffer.size:
        raise ClawkitError(
            f"The array has {array.nbytes:,} bytes and the buffer {buffer.size:,}.",
            "Pass an array that is not empty and fits the buffer.",
        )
    return array.reshape(-1).view(np.uint8)


def _copy(
    queue: cl.CommandQueue, target: object, source: object, wait_for: Sequence[cl.Event] | None
) -> cl.Event:
    return cl.enqueue_copy(queue, target, source, is_blocking=False, wait_for=wait_for)


def _map(
    queue: cl.CommandQueue,
    buffer: cl.Buffer,
    flags: int,
    nbytes: int,
    wait_for: Sequence[cl.Event] | None,
) -> tuple[Any, cl.Event]:
    view, event = cl.enqueue_map_buffer(
        queue, buffer, flags, 0, nbytes, np.uint8, wait_for=wait_for, is_blocking=False
    )
    return view, event
