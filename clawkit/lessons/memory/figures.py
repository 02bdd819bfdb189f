"""The pictures of lesson 04."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import (
    BLUE,
    GREEN,
    ORANGE,
    PINK,
    arrow,
    box,
    frame,
    sheet,
)
from clawkit.view.style import COLORS

__all__ = ["address_spaces"]


def address_spaces() -> Figure:
    """Host memory and the four address spaces of a device, by who can see each."""
    figure, axes = sheet(9.2, 3.5)
    frame(axes, (0.1, 0.1), (1.8, 3.3), "host")
    box(axes, (0.25, 0.25), (1.5, 0.9), COLORS[6], "host memory", "NumPy arrays")
    arrow(axes, (1.8, 0.7), (3.1, 0.7), "copy or\nmap", "<->")
    frame(axes, (3.0, 0.1), (6.1, 3.3), "device")
    box(axes, (3.15, 0.25), (3.7, 0.9), BLUE, "global", "buffers: every work-item, every launch")
    box(axes, (7.0, 0.25), (1.95, 0.9), PINK, "constant", "the same, small\nand read-only")
    for left in (3.15, 6.15):
        frame(axes, (left, 1.35), (2.8, 1.7), "work-group")
        box(axes, (left + 0.12, 1.47), (2.56, 0.55), GREEN, "local", "one group, while it runs")
        for item in range(3):
            at = (left + 0.12 + 0.88 * item, 2.17)
            box(axes, at, (0.8, 0.55), ORANGE, "private", "work-item")
    return figure
