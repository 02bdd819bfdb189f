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
from clawkit.measure.hardware.roofline import measure_bandwidth
from clawkit.measure.hardware.vector_width import best_width, width_sweep
from clawkit.measure.results import Measurement

__all__ = ["Traits", "measure_traits"]


@dataclass(frozen=True)
class Traits(Measurement):
    """Memory bandwidth, the best vector width, and the local-memory banks (None if none show)."""

    gb_per_s: float
    vector_width: int
    banks: int | None
    remembered: bool = False

    def __str__(self) -> str:
        banks = f"{self.banks} banks" if self.banks else "no banks seen"
        return f"{self.gb_per_s:,.1f} GB/s, vector width {self.vector_width}, {banks}"


def measure_traits(queue: cl.CommandQueue, *, again: bool = False) -> Traits:
    """The traits of the queue's device: measured in a few seconds, then recalled unless `again`."""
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
    traits = Traits(
        origin,
        measure_bandwidth(queue, again=again),
        best_width(width_sweep(queue)),
        bank_count(bank_sweep(queue)),
    )
    if keep:
        with suppress(ClawkitError):
            traits.save(path)
    return traits
