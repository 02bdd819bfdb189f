"""The form in which lesson 07 keeps its timelines. The measuring is in the notebook's cells."""

from __future__ import annotations

from dataclasses import dataclass

from clawkit.measure.results import Measurement
from clawkit.measure.timelines.timeline import Timeline

__all__ = ["LayoutTimelines"]


@dataclass(frozen=True)
class LayoutTimelines(Measurement):
    """A timeline of the same frames for each layout, split and fused."""

    frame_size: str
    split: dict[str, Timeline]
    fused: dict[str, Timeline]
