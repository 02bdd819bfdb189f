"""The kind of result that lesson 19's cells make of the drift of FP16 storage."""

from __future__ import annotations

from dataclasses import dataclass

from clawkit.measure.results import Measurement

__all__ = ["StorageError"]


@dataclass(frozen=True)
class StorageError(Measurement):
    """How far FP16 storage strays from FP32 in a decaying vortex.

    `errors[k][n]` is the relative L2 difference in velocity at `speeds[k]` after `steps[n]` steps.
    """

    speeds: tuple[float, ...]
    steps: tuple[int, ...]
    errors: tuple[tuple[float, ...], ...]
