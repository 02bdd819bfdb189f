"""The roofline: the most bytes and the most FLOPs that a device gets through in a second."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.devices.reports.clpeak import PeakResult, choose_result
from clawkit.errors import ClawkitError
from clawkit.measure.hardware.roof_kernels import MemoryKernels, compute_widths, time_multiply_adds
from clawkit.measure.results import Measurement
from clawkit.measure.timing import Timing
from clawkit.rounding import format_number

__all__ = [
    "Roofs",
    "intensity",
    "measure_bandwidth",
    "measure_cache_bandwidth",
    "measure_copy_bandwidth",
    "measure_roofs",
]

_memory: dict[cl.Device, dict[str, Timing]] = {}
_compute: dict[cl.Device, dict[str, Timing]] = {}


@dataclass(frozen=True)
class Roofs(Measurement):
    """A device's memory and FP32 ceilings: the fastest run of the fastest benchmark for each.

    `memory` and `compute` hold the timings behind them. `source` is empty for a measurement,
    and otherwise names the log that the figures were read from.
    """

    gb_per_s: float
    gflop_per_s: float
    memory: dict[str, Timing] = field(default_factory=dict, repr=False)
    compute: dict[str, Timing] = field(default_factory=dict, repr=False)
    source: str = ""

    @classmethod
    def from_clpeak(cls, result: PeakResult) -> Roofs:
        """The roofs in a clpeak log; see `clawkit.devices.reports.clpeak.choose_result`."""
        whole = choose_result([result])
        origin = Origin(whole.device, "", whole.platform, whole.driver, date="")
        return cls(origin, whole.gb_per_s or 0, whole.gflop_per_s or 0, source="a clpeak log")

    @property
    def ridge(self) -> float:
        """The intensity, in FLOP per byte, at which the two roofs meet."""
        return self.gflop_per_s / self.gb_per_s

    @property
    def copy_gb_per_s(self) -> float | None:
        """The rate of a copy kernel, reads and writes together; None for figures from a log."""
        return peak_gb_per_s(self.memory["copy"]) if "copy" in self.memory else None

    @property
    def disturbed(self) -> bool:
        """Whether other work competed for a CPU device, so that a roof may be too low."""
        groups = ((self.memory, peak_gb_per_s), (self.compute, peak_gflop_per_s))
        return any(_crowded(max(timings.values(), key=rate)) for timings, rate in groups if timings)

    def attainable(self, flop_per_byte: float) -> float:
        """The most GFLOP/s that a kernel of this intensity can reach."""
        return min(self.gflop_per_s, flop_per_byte * self.gb_per_s)

    def share(self, timing: Timing) -> float:
        """How close a kernel comes to the roof above it; 1.0 is on the roof."""
        return max(timing.gb_per_s / self.gb_per_s, timing.gflop_per_s / self.gflop_per_s)

    def bound(self, timing: Timing) -> str:
        """Which roof is above a kernel: "memory" or "compute"."""
        return "memory" if intensity(timing) < self.ridge else "compute"

    def __str__(self) -> str:
        return (
            f"{format_number(self.gb_per_s)} GB/s, {format_number(self.gflop_per_s)} GFLOP/s, "
            f"ridge at {self.ridge:.3g} FLOP/byte"
        )


def intensity(timing: Timing) -> float:
    """Arithmetic intensity: the declared FLOPs for each declared byte."""
    if not timing.bytes_moved > 0:
        raise ClawkitError(
            "This timing declares no bytes, so it has no arithmetic intensity.",
            "Time it with time_launch(..., bytes_moved=..., flops=...).",
        )
    return timing.flops / timing.bytes_moved


def peak_gb_per_s(timing: Timing) -> float:
    """The rate of the fastest run. Interference only slows a run, so this is the ceiling."""
    return timing.bytes_moved / min(timing.samples_seconds) / 1e9


def peak_gflop_per_s(timing: Timing) -> float:
    return timing.flops / min(timing.samples_seconds) / 1e9


def _patiently(
    measure: Callable[[], dict[str, Timing]], rate: Callable[[Timing], float]
) -> dict[str, Timing]:
    """Measure, and for two seconds try again while other work is competing for a CPU device."""
    deadline = time.perf_counter() + 2
    best = latest = measure()
    while _crowded(max(latest.values(), key=rate)) and time.perf_counter() < deadline:
        latest = measure()
        best = {name: max(best[name], latest[name], key=rate) for name in best}
    return best


def _crowded(timing: Timing) -> bool:
    return timing.origin.kind == "cpu" and timing.other_load > 0.15


def _memory_timings(queue: cl.CommandQueue, again: bool) -> dict[str, Timing]:
    if again or queue.device not in _memory:
        kernels = MemoryKernels(queue)
        _memory[queue.device] = _patiently(lambda: kernels.time_all(0.12), peak_gb_per_s)
    return _memory[queue.device]


def measure_bandwidth(queue: cl.CommandQueue, *, again: bool = False) -> float:
    """The memory roof alone, in GB/s. Measured once a process, unless `again`."""
    return max(map(peak_gb_per_s, _memory_timings(queue, again).values()))


def measure_copy_bandwidth(queue: cl.CommandQueue) -> float:
    """GB/s of a copy kernel, reads and writes together: the yardstick for out-of-place kernels."""
    return peak_gb_per_s(_memory_timings(queue, False)["copy"])


def measure_cache_bandwidth(queue: cl.CommandQueue, nbytes: int = 2**17) -> float:
    """GB/s of reads that keep returning to the same `nbytes`, a power of two from 4 KiB up."""
    if nbytes < 2**12 or nbytes & (nbytes - 1):
        raise ClawkitError(
            f"Cannot measure a working set of {nbytes:,} bytes.", "Use a power of two from 4096 up."
        )
    return peak_gb_per_s(MemoryKernels(queue).time_cached(nbytes, budget_seconds=0.1))


def measure_roofs(queue: cl.CommandQueue, *, again: bool = False) -> Roofs:
    """Both roofs of the queue's device. Measured once a process, unless `again`."""
    device = queue.device
    gb_per_s = measure_bandwidth(queue, again=again)
    if again or device not in _compute:
        widths = {f"multiply-add, width {width}": width for width in compute_widths(device)}
        _compute[device] = _patiently(
            lambda: {name: time_multiply_adds(queue, w, 0.2) for name, w in widths.items()},
            peak_gflop_per_s,
        )
    gflop_per_s = max(map(peak_gflop_per_s, _compute[device].values()))
    return Roofs(
        Origin.of(device), gb_per_s, gflop_per_s, dict(_memory[device]), dict(_compute[device])
    )
