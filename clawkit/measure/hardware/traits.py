"""The three measured facts that steer a kernel generator, remembered by device and driver."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace

import pyopencl as cl

from clawkit import paths, storage
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.hardware.banks import bank_count, bank_sweep
from clawkit.measure.hardware.roofline import measure_roof
from clawkit.measure.hardware.vector_width import best_width, width_sweep
from clawkit.measure.results import Measurement
from clawkit.rounding import format_number

__all__ = ["Traits", "measure_traits"]


@dataclass(frozen=True)
class Traits(Measurement):
    """Memory bandwidth, the best vector width, and the local-memory banks (None if none show).

    `crowded` says that other work disturbed one of the benchmarks behind them.
    """

    gb_per_s: float
    vector_width: int
    banks: int | None
    remembered: bool = False
    crowded: bool = False

    @property
    def disturbed(self) -> bool:
        return self.crowded

    def __str__(self) -> str:
        banks = f"{self.banks} banks" if self.banks else "no banks seen"
        text = f"{format_number(self.gb_per_s)} GB/s, vector width {self.vector_width}, {banks}"
        return text + ("; disturbed by other work on this machine" if self.disturbed else "")


def measure_traits(queue: cl.CommandQueue, *, again: bool = False) -> Traits:
    """The device's traits, in a few seconds. Undisturbed ones are then recalled, unless `again`."""
    origin = Origin.of(queue.device)
    digest = hashlib.sha256(origin.identity.encode()).hexdigest()[:24]
    path = paths.cache() / "traits" / f"{digest}.json"
    keep = True
    try:
        known = Traits.load(path)
        if not again:
            return replace(known, remembered=True)
    except ClawkitError as error:  # This is a cache: what is missing or damaged is measured anew.
        keep = not isinstance(error, storage.NewerFile)
    memory = measure_roof(queue, "memory", again)
    widths, banks = width_sweep(queue), bank_sweep(queue)
    crowded = memory.disturbed or widths.disturbed or banks.disturbed
    traits = Traits(origin, memory.rate, best_width(widths), bank_count(banks), crowded=crowded)
    if keep and traits.dependable:
        with suppress(ClawkitError):
            traits.save(path)
    return traits
