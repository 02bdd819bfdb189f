"""Lesson 00: a picture lit by lamps, computed by NumPy and by the device."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import time_call
from clawkit.runtime.buffers import allocate, to_device
from clawkit.runtime.building.programs import build_kernel

__all__ = ["kernel_and_copies", "picture_sizes"]


def _with_numpy(lamps: np.ndarray, side: int) -> np.ndarray:
    at = np.arange(side, dtype=np.float32) / side
    image = np.zeros((side, side), np.float32)
    for x, y in lamps:
        image += 1 / ((at - x) ** 2 + (at[:, None] - y) ** 2 + 0.001)
    return image


class _Scene:
    """Random lamps, the buffers for one picture of them, and a kernel known to get it right."""

    def __init__(self, queue: cl.CommandQueue, count: int, side: int) -> None:
        self.queue, self.side = queue, side
        self.lamps = np.random.default_rng(count).random((count, 2), dtype=np.float32)
        self.image = np.empty((side, side), np.float32)
        self.lamps_d, self.image_d = to_device(queue, self.lamps), allocate(queue, 4 * side**2)
        self.light = build_kernel(queue, "start_here/lamps.cl", "light")
        self.light.set_args(self.lamps_d, np.int32(count), self.image_d, np.int32(side))
        self.round_trip()
        if not np.allclose(self.image, _with_numpy(self.lamps, side), rtol=1e-3):
            raise ClawkitError("The lamps kernel gave a wrong picture.", "Run `clawkit doctor`.")

    def launch(self) -> None:
        cl.enqueue_nd_range_kernel(self.queue, self.light, (self.side, self.side), None)

    def copies(self) -> None:
        cl.enqueue_copy(self.queue, self.lamps_d, self.lamps)
        cl.enqueue_copy(self.queue, self.image, self.image_d)

    def round_trip(self) -> None:
        cl.enqueue_copy(self.queue, self.lamps_d, self.lamps)
        self.launch()
        cl.enqueue_copy(self.queue, self.image, self.image_d)


@experiment
def picture_sizes(queue: cl.CommandQueue) -> Sweep:
    """One lamp and ever larger pictures: NumPy against the device, copies included."""
    points = []
    for side in (8, 32, 128, 512, 2048):
        scene = _Scene(queue, 1, side)
        rivals: dict[str, Callable[[], object]] = {
            "device": scene.round_trip,
            "NumPy": partial(_with_numpy, scene.lamps, side),
        }
        for name, call in rivals.items():
            points.append(Point(side**2, time_call(queue, call, budget_seconds=0.05), name))
    title = "One lamp: the device's round trip against NumPy on the same machine"
    return Sweep(Origin.of(queue.device), title, "pixels", "seconds", tuple(points))


@experiment
def kernel_and_copies(queue: cl.CommandQueue) -> Sweep:
    """The kernel's time and the copies' time for one picture, as the lamps multiply."""
    points = []
    for count in (4**n for n in range(8 if device_kind(queue.device) == "gpu" else 6)):
        scene = _Scene(queue, count, 256)
        for name, call in {"kernel": scene.launch, "copies": scene.copies}.items():
            points.append(Point(count, time_call(queue, call, budget_seconds=0.05), name))
    title = "Where the time goes, for a picture of 256 × 256"
    return Sweep(Origin.of(queue.device), title, "lamps", "seconds", tuple(points))
