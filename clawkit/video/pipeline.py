"""Frames in, residuals out, on one, two or three queues or an out-of-order one."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.measure.timelines.recorder import Recorder
from clawkit.runtime.buffers import allocate
from clawkit.runtime.building.programs import build
from clawkit.video.frames import FrameSize
from clawkit.video.rules.event_window import EventWindow
from clawkit.video.rules.pool import BufferPool
from clawkit.video.rules.trace import QueueLog
from clawkit.video.rules.transfers import Transfer, Transfers

__all__ = ["FramePipeline"]

SOURCE = "video/frames.cl"
# For each layout, the queue that takes the upload, the kernels and the download.
LAYOUTS = {
    "one queue": ("queue", "queue", "queue"),
    "two queues": ("copy", "compute", "copy"),
    "three queues": ("upload", "compute", "download"),
    "out of order": ("out of order",) * 3,
}
MOST_IN_FLIGHT = 64
_OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE


def layouts_for(device: cl.Device) -> list[str]:
    """The layouts that this device can run: out-of-order queues are optional."""
    offered = device.queue_properties & _OUT_OF_ORDER
    return [layout for layout in LAYOUTS if offered or layout != "out of order"]


def check_depth(depth: int) -> None:
    if not 1 <= depth <= MOST_IN_FLIGHT:
        raise ClawkitError(
            f"{depth} frames cannot be in flight.", f"Use a depth of 1 to {MOST_IN_FLIGHT}."
        )


class FramePipeline:
    """YUV420 → RGB → sharpen → residuals against the previous frame, `depth` frames at a time.

    It makes its own `queues` in the context of `queue`. Set `recorder` to record a timeline.
    """

    def __init__(
        self,
        queue: cl.CommandQueue,
        size: FrameSize,
        layout: str = "three queues",
        *,
        fused: bool = False,
        depth: int = 3,
        transfers: Transfers | None = None,
        program: cl.Program | None = None,
    ) -> None:
        if layout not in layouts_for(queue.device):
            raise ClawkitError(
                f"{queue.device.name} has no layout {layout!r}.",
                f"Use one of: {', '.join(layouts_for(queue.device))}.",
            )
        check_depth(depth)
        self.size, self.fused = size, fused
        properties = cl.command_queue_properties.PROFILING_ENABLE
        properties |= _OUT_OF_ORDER if layout == "out of order" else 0
        self.queues = {
            name: cl.CommandQueue(queue.context, queue.device, properties=properties)
            for name in dict.fromkeys(LAYOUTS[layout])
        }
        self._up, self._compute, self._down = (QueueLog(self.queues[n], n) for n in LAYOUTS[layout])
        frame_bytes = size.yuv_bytes + (2 if fused else 10) * size.pixels
        self.pool = BufferPool(queue, depth * frame_bytes * 17 // 16)
        self.window = EventWindow(depth)
        self.transfers = transfers or Transfers(queue)
        self.recorder: Recorder | None = None
        program = program or build(queue, SOURCE)
        names = ["fused"] if fused else ["to_rgb", "sharpen", "residuals"]
        self._kernels = {name: cl.Kernel(program, name) for name in names}
        self._previous = allocate(queue, size.pixels)
        self.reset()

    def reset(self, first_number: int = 0) -> None:
        """Finish what is in flight, and start a new stream after a black frame."""
        self.drain()
        self._number = first_number
        black = np.zeros(self.size.pixels, np.uint8)
        self._previous_written = cl.enqueue_copy(self._compute.queue, self._previous, black)

    def submit(self, frame: np.ndarray, out: np.ndarray, after: Sequence[cl.Event] = ()) -> None:
        """Start on `frame` once the events `after` are complete; its residuals go to `out`.

        If `depth` frames are in flight, this first waits for the oldest. Leave both arrays
        alone until `depth` more frames are submitted, or `drain` returns.
        """
        frame = self.size.checked(frame)
        if out.dtype != np.int16 or out.size != self.size.pixels or not out.flags.c_contiguous:
            raise ClawkitError(
                f"The residuals do not fit an array of shape {out.shape} and type {out.dtype}.",
                f"Pass np.empty({self.size.residual_shape}, np.int16).",
            )
        with self._down.span("wait for room", frame=self._number):
            self.window.make_room()
        # Every allocation comes before any command, so that a refusal leaves nothing half done.
        pixels = self.size.pixels
        sizes = [self.size.yuv_bytes, 2 * pixels] + [4 * pixels] * (0 if self.fused else 2)
        with self._compute.span("allocate", frame=self._number):
            buffers = yuv, residual, *scratch = [self.pool.allocate(nbytes) for nbytes in sizes]
        upload = self._move(self._up, "upload", self.transfers.upload, yuv, frame, list(after))
        if self.fused:
            last, source, ready = "fused", yuv, upload.event
        else:
            rgb, sharp = scratch
            ready = self._launch("to_rgb", [yuv, rgb], [upload.event])
            ready = self._launch("sharpen", [rgb, sharp], [ready])
            last, source = "residuals", sharp
        needs = [ready, self._previous_written]
        self._previous_written = done = self._launch(
            last, [source, self._previous, residual], needs
        )
        self._compute.queue.flush()
        download = self._move(
            self._down, "download", self.transfers.download, out, residual, [done]
        )
        self.window.add(download.event, buffers, partial(_finish, upload, download))
        self._number += 1

    def drain(self) -> None:
        """Wait until every submitted frame's residuals are in their array."""
        with self._down.span("drain"):
            self.window.drain()

    def process(self, frames: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """The residuals of a new stream of frames, in order. The source may reuse its array."""
        self.reset()
        depth = self.window.limit
        inputs = np.empty((depth + 1, self.size.yuv_bytes), np.uint8)
        pending: deque[np.ndarray] = deque()
        for number, frame in enumerate(frames):
            own = inputs[number % len(inputs)]
            own[:] = self.size.checked(frame)
            pending.append(np.empty(self.size.residual_shape, np.int16))
            self.submit(own, pending[-1])
            if len(pending) > depth:
                yield pending.popleft()
        self.drain()
        yield from pending

    def _launch(self, name: str, buffers: list[cl.Buffer], wait_for: list[cl.Event]) -> cl.Event:
        shape = self.size.width, self.size.height
        with self._compute.span(name, frame=self._number):
            event = self._kernels[name](
                self._compute.queue, shape, None, *buffers, *map(np.int32, shape), wait_for=wait_for
            )
        return self.recorder.add(name, event, self._number) if self.recorder else event

    def _move(
        self, log: QueueLog, name: str, move: Callable[..., Transfer], *arguments: object
    ) -> Transfer:
        with log.span(name, frame=self._number):
            transfer = move(log.queue, *arguments)
            log.queue.flush()  # Another queue may wait for an event only once its own is flushed.
        if self.recorder:
            self.recorder.add(name, transfer.event, self._number)
        return transfer


def _finish(*transfers: Transfer) -> None:
    for transfer in transfers:
        transfer.finish()
