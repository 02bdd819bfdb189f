"""The frame pipeline under all seven rules. No frame is lost or repeated when a worker is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Self

import numpy as np
import psutil
import pyopencl as cl

from clawkit.devices.discovery import device_key
from clawkit.devices.selection import choose_device
from clawkit.errors import ClawkitError
from clawkit.video.frame_worker import FrameWorker, Settings
from clawkit.video.frames import FrameSize
from clawkit.video.pipeline import check_depth
from clawkit.video.ring import shared_file
from clawkit.video.rules.allow_list import AllowList
from clawkit.video.rules.supervisor import Supervisor
from clawkit.video.rules.watchdog import START_SECONDS, Watchdog

__all__ = ["SupervisedPipeline"]

FAULTS = ("kill", "hang", "allocation", "context")


class SupervisedPipeline:
    """A `FramePipeline` in a worker process. Use it in a `with` block, or `close` it.

    `supervisor` has the incidents and the number of restarts, `strategies` the measured choice
    of transfers. Calls are logged to "clawkit.trace".
    """

    def __init__(
        self,
        size: FrameSize,
        device: str | cl.Device | None = None,
        *,
        depth: int = 3,
        deadline_seconds: float = 5.0,
        allowed: AllowList | None = None,
    ) -> None:
        check_depth(depth)
        self.size = size
        self._finished = self._submitted = self._stream = 0
        self._fault_waiting = False
        key = device_key(choose_device(device))
        with ExitStack() as stack:
            settings = Settings(key, size, depth, stack.enter_context(shared_file()), allowed)
            self._ring = settings.ring()
            self.supervisor = stack.enter_context(
                Supervisor(
                    FrameWorker, settings, restore=self._restore, deadline_seconds=deadline_seconds
                )
            )
            self._measured = settings.strategies
            self._measured.update(self.supervisor.call("strategies"))
            self._resources = stack.pop_all()

    @property
    def strategies(self) -> dict[str, str]:
        """The transfer strategy for each direction."""
        return list(self._measured.values())[-1]

    def process(self, frames: Iterable[np.ndarray], *, copy: bool = True) -> Iterator[np.ndarray]:
        """The residuals of a new stream of frames: each once, in order.

        With `copy=False` an array is lent from shared memory until the next one is asked for.
        """
        self._stream = stream = self._stream + 1
        self._finished = self._submitted = 0
        self.supervisor.call("resume", 0, 0)
        delivered = 0
        for _ in self._advance(frames):
            while delivered < self._finished:
                residuals = self._ring.residuals(delivered)
                yield residuals.copy() if copy else residuals
                delivered += 1
                if stream != self._stream:
                    raise ClawkitError(
                        "A newer stream has taken over this pipeline.",
                        "Finish one stream before starting the next, or use two pipelines.",
                    )

    def inject(self, fault: str) -> None:
        """Cause one of `FAULTS`, between two frames.

        "kill" kills the worker. "hang" is an endless kernel on a CPU device and a stalled worker
        on any other. "allocation" takes the pool's quota away. "context" aborts a command.
        """
        if fault not in FAULTS:
            raise ClawkitError(f"{fault!r} is no fault.", f"Use one of: {', '.join(FAULTS)}.")
        if self._fault_waiting:  # One fault must not hide another.
            self._finished = self.supervisor.call("drain")
        self.supervisor.call("holdings")
        worker = self.supervisor.worker
        assert worker is not None
        self._fault_waiting = True
        if fault == "kill":
            psutil.Process(worker.pid).kill()
        else:
            worker.call("inject", fault, deadline_seconds=START_SECONDS)

    def memory(self) -> dict[str, int]:
        """The resident bytes of both processes, the pool's bytes, and the frames in flight."""
        pool_bytes, in_flight = self.supervisor.call("holdings")
        worker_bytes = 0
        with suppress(psutil.Error):
            worker = self.supervisor.worker
            worker_bytes = psutil.Process(worker.pid).memory_info().rss if worker else 0
        return {
            "supervisor_bytes": psutil.Process().memory_info().rss,
            "worker_bytes": worker_bytes,
            "pool_bytes": pool_bytes,
            "in_flight": in_flight,
        }

    def close(self) -> None:
        """End the worker. The shared memory goes with the last array that views it."""
        self._resources.close()

    def _advance(self, frames: Iterable[np.ndarray]) -> Iterator[None]:
        """Submit a frame at each step. If the source fails, what it gave is finished first."""
        source, failure = iter(frames), None
        while True:
            try:
                frame = self.size.checked(next(source))
            except Exception as error:
                failure = None if isinstance(error, StopIteration) else error
                break
            self._ring.frame(self._submitted)[:] = frame
            self._finished = self.supervisor.call("submit", self._submitted)
            self._submitted += 1
            yield
        self._finished = self.supervisor.call("drain")
        yield
        if failure:
            raise failure

    def _restore(self, worker: Watchdog) -> None:
        self._fault_waiting = False
        self._measured.update(worker.call("strategies"))
        worker.call("resume", self._finished, self._submitted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
