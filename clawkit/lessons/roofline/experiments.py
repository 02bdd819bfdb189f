"""Lesson 11: the roofs, and kernels placed under them."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.benchmarking import as_sweep, filled, verify
from clawkit.measure.hardware.roof_kernels import streaming_bytes
from clawkit.measure.hardware.roofline import (
    measure_cache_bandwidth,
    peak_gb_per_s,
)
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_call, time_launch
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["Iteration", "fusion", "intensity_sweep", "other_roofs"]

_A, _B = np.float32(0.9), np.float32(0.2)


class Iteration:
    """The kernel of roofline/iterate.cl, verified, with an array too large for the caches."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue, self._width = queue, 16 if device_kind(queue.device) == "cpu" else 4
        defines = {"VECTOR": f"float{self._width}"}
        self._kernel = build_kernel(queue, "roofline/iterate.cl", "iterate", defines)
        self._group = group_size(self._kernel, queue.device, 128)
        self._least = 4 * self._width * self._group
        x = np.random.default_rng(11).random(3 * self._least, np.float32)
        sample = to_device(queue, x)
        self._launch(sample, x.size, 3)
        verify("iterate", from_device(queue, sample), _A * (_A * (_A * x + _B) + _B) + _B)
        self._array = filled(queue, streaming_bytes(queue.device) // 2)

    def time(self, rounds: int, launches: int = 1, nbytes: int | None = None) -> Timing:
        """Time `launches` launches of `rounds` each, on the whole array or its first `nbytes`."""
        # Far right of the ridge, a part of the array gives the same rate in less time.
        most = self._array.size // max(1, rounds // 64)
        floats = max(1, min(nbytes or most, most) // 4 // self._least) * self._least
        return time_launch(
            self.queue,
            lambda: [self._launch(self._array, floats, rounds) for _ in range(launches)],
            bytes_moved=8 * floats * launches,
            flops=2 * rounds * floats * launches,
            budget_seconds=0.02,
        )

    def _launch(self, x: cl.Buffer, floats: int, rounds: int) -> cl.Event:
        vectors = floats // self._width
        counts = np.int32(rounds), np.uint32(vectors)
        return self._kernel(self.queue, (vectors // 4,), (self._group,), x, _A, _B, *counts)


@experiment
def intensity_sweep(queue: cl.CommandQueue) -> Sweep:
    """One kernel with more and more arithmetic for each byte."""
    timings = in_turns([1, 4, 16, 64, 256, 1024], Iteration(queue).time, turns=2)
    return as_sweep("More arithmetic, the same bytes", "rounds", "gflop_per_s", timings)


@experiment
def fusion(queue: cl.CommandQueue) -> Sweep:
    """Eight rounds in eight launches, in two, and in one."""
    iteration = Iteration(queue)
    plans = {"eight launches": (1, 8), "two launches": (4, 2), "one launch": (8, 1)}
    timings = in_turns(plans, lambda name: iteration.time(*plans[name]), turns=2)
    return as_sweep("The same arithmetic, fewer bytes", "plan", "seconds", timings)


@experiment
def other_roofs(queue: cl.CommandQueue) -> Facts:
    """GB/s from a cache, and from a NumPy array on the host."""
    host = np.random.default_rng(11).random(streaming_bytes(queue.device) // 16, np.float32)
    buffer = to_device(queue, host)
    upload = time_call(queue, lambda: cl.enqueue_copy(queue, buffer, host), bytes_moved=host.nbytes)
    rates = {"cache": measure_cache_bandwidth(queue), "upload": peak_gb_per_s(upload)}
    return Facts(Origin.of(queue.device), "Other roofs, in GB/s", rates)
