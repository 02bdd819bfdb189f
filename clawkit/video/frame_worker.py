"""The half of the supervised pipeline that touches the driver, and may be killed at any moment."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_from_key, device_kind
from clawkit.devices.origin import Origin
from clawkit.runtime.buffers import to_device
from clawkit.runtime.queues import make_queue
from clawkit.video.frames import FrameSize
from clawkit.video.loading.program_cache import ProgramCache
from clawkit.video.pipeline import SOURCE, FramePipeline
from clawkit.video.ring import Ring
from clawkit.video.rules.allow_list import AllowList
from clawkit.video.rules.transfer_choice import choose_transfers
from clawkit.video.rules.transfers import Transfers


@dataclass(frozen=True)
class Settings:
    """`strategies` holds the transfer strategies measured so far, by device and driver."""

    device_key: str
    size: FrameSize
    depth: int
    ring_path: str
    allowed: AllowList | None
    strategies: dict[str, dict[str, str]] = field(default_factory=dict)

    def ring(self) -> Ring:
        # The frames in flight, the one being written, and the last finished one for a restart.
        return Ring(self.ring_path, self.size, self.depth + 2)


class FrameWorker:
    """`submit` and `drain` return how many frames of the stream are finished."""

    def __init__(self, settings: Settings) -> None:
        device, size = device_from_key(settings.device_key), settings.size
        if settings.allowed:
            settings.allowed.check(device)
        self._queue = queue = make_queue(device)
        self._identity = Origin.of(device).identity
        if known := settings.strategies.get(self._identity):
            transfers = Transfers(queue, **known)
        else:
            transfers = choose_transfers(queue, size.yuv_bytes, 2 * size.pixels)
        program = ProgramCache().build(queue, SOURCE).program
        self._pipeline = FramePipeline(
            queue, size, depth=settings.depth, transfers=transfers, program=program
        )
        self._ring = settings.ring()
        self._discarded = np.empty(size.residual_shape, np.int16)
        self._kept: object = None
        self._planted_fault: Callable[[], None] = lambda: None
        # A first launch may compile. It happens here, where no frame's deadline is running.
        self._pipeline.submit(np.zeros(size.yuv_bytes, np.uint8), self._discarded)
        self.resume(0, 0)

    def resume(self, finished: int, submitted: int) -> int:
        """Rebuild the previous frame's brightness by running it again, then redo the unfinished."""
        self._pipeline.reset(max(finished - 1, 0))
        if finished:
            self._pipeline.submit(self._ring.frame(finished - 1), self._discarded)
        self._submitted = finished
        for number in range(finished, submitted):
            self.submit(number)
        return self.drain()

    def submit(self, number: int) -> int:
        self._planted_fault()
        self._pipeline.submit(self._ring.frame(number), self._ring.residuals(number))
        self._submitted = number + 1
        return self._submitted - len(self._pipeline.window)

    def drain(self) -> int:
        self._planted_fault()
        self._pipeline.drain()
        return self._submitted

    def strategies(self) -> dict[str, dict[str, str]]:
        return {self._identity: self._pipeline.transfers.strategies}

    def holdings(self) -> tuple[int, int]:
        return self._pipeline.pool.held_bytes, len(self._pipeline.window)

    def inject(self, fault: str) -> None:
        compute = self._pipeline.queues["compute"]
        if fault == "allocation":
            self._pipeline.pool.quota_bytes = 1
        elif fault == "context":
            self._planted_fault = self._abort_a_command
        elif device_kind(compute.device) == "cpu":
            program = ProgramCache().build(compute, "video/hang.cl").program
            flag = to_device(self._queue, np.zeros(1, np.int32))
            self._kept = flag, cl.Kernel(program, "hang")(compute, (1,), (1,), flag)
            compute.flush()
        else:  # An endless kernel could take a GPU away from everybody, so the host stalls instead.
            self._planted_fault = lambda: time.sleep(24 * 3600)

    def _abort_a_command(self) -> None:
        gate = cl.UserEvent(self._queue.context)
        marker = cl.enqueue_marker(self._pipeline.queues["compute"], [gate])
        gate.set_status(cl.status_code.OUT_OF_RESOURCES)
        cl.wait_for_events([gate, marker])
