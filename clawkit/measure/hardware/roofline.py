"""The roofline: the most bytes and the most FLOPs that a device gets through in a second."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.devices.reports.clpeak import PeakResult, choose_result
from clawkit.errors import ClawkitError
from clawkit.measure.hardware.roof_kernels import MemoryKernels, time_multiply_adds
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


@dataclass(frozen=True)
class Roof(Measurement):
    """The benchmarks behind one ceiling. The fastest run of the fastest one sets it."""

    timings: dict[str, Timing]

    @property
    def rate(self) -> float:
        return max(map(peak_rate, self.timings.values()))

    @property
    def disturbed(self) -> bool:
        best = max(self.timings.values(), key=peak_rate)
        return best.origin.kind == "cpu" and best.other_load > 0.15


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
        return peak_rate(self.memory["copy"]) if "copy" in self.memory else None

    @property
    def disturbed(self) -> bool:
        """Whether other work competed for a CPU device, so that a roof may be too low."""
        return any(Roof(self.origin, t).disturbed for t in (self.memory, self.compute) if t)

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


def peak_rate(timing: Timing) -> float:
    """GFLOP/s of the fastest run, or GB/s if it has no FLOPs. Interference only slows a run."""
    return (timing.flops or timing.bytes_moved) / min(timing.samples_seconds) / 1e9


_BENCHMARKS: dict[str, Callable[[cl.CommandQueue], dict[str, Timing]]] = {
    "memory": lambda queue: MemoryKernels(queue).time_all(budget_seconds=0.12),
    "compute": lambda queue: time_multiply_adds(queue, budget_seconds=0.2),
}
_remembered: dict[tuple[cl.Device, str], Roof] = {}


def measure_roof(queue: cl.CommandQueue, which: str, again: bool) -> Roof:
    """The "memory" or the "compute" roof. A disturbed one is tried twice, and never remembered."""
    if not again and (known := _remembered.get((queue.device, which))):
        return known
    for _ in range(2):
        roof = Roof(Origin.of(queue.device), _BENCHMARKS[which](queue))
        if roof.dependable:
            _remembered[queue.device, which] = roof
            break
    return roof


def measure_bandwidth(queue: cl.CommandQueue, *, again: bool = False) -> float:
    """The memory roof alone, in GB/s. It is remembered as in `measure_roofs`."""
    return measure_roof(queue, "memory", again).rate


def measure_copy_bandwidth(queue: cl.CommandQueue) -> float:
    """GB/s of a copy kernel, reads and writes together: a landmark for out-of-place kernels."""
    return peak_rate(measure_roof(queue, "memory", again=False).timings["copy"])


def measure_cache_bandwidth(queue: cl.CommandQueue, nbytes: int = 2**17) -> float:
    """GB/s of reads that keep returning to the same `nbytes`, a power of two from 4 KiB up."""
    if nbytes < 2**12 or nbytes & (nbytes - 1):
        raise ClawkitError(
            f"Cannot measure a working set of {nbytes:,} bytes.", "Use a power of two from 4096 up."
        )
    return peak_rate(MemoryKernels(queue).time_cached(nbytes, budget_seconds=0.1))


def measure_roofs(queue: cl.CommandQueue, *, again: bool = False) -> Roofs:
    """Both roofs of the queue's device. The process remembers each, unless it was disturbed."""
    memory, compute = (measure_roof(queue, which, again) for which in ("memory", "compute"))
    return Roofs(memory.origin, memory.rate, compute.rate, {**memory.timings}, {**compute.timings})
