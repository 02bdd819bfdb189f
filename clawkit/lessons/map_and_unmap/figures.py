"""The pictures of lesson 05."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import BLUE, ORANGE, RED, arrow, box, sheet

__all__ = ["map_ownership"]


def map_ownership() -> Figure:
    """Who may touch a buffer before, during and after a map for writing."""
    figure, axes = sheet(9.2, 2.5)
    for y, name in ((1.95, "host"), (0.55, "device")):
        axes.text(0.1, y, name, va="center", weight="bold")
    box(axes, (0.9, 0.2), (2.0, 0.7), BLUE, "kernels use it")
    box(axes, (2.7, 1.6), (4.0, 0.7), ORANGE, "the host uses it", "through the mapped array")
    box(axes, (6.5, 0.2), (2.5, 0.7), BLUE, "kernels use it", "and see the host's writes")
    axes.text(4.7, 0.55, "kernels keep out", ha="center", va="center", color=RED)
    axes.text(8.0, 1.95, "the array is dead", ha="center", va="center", color=RED)
    arrow(axes, (2.8, 0.93), (2.8, 1.57), "map: may download")
    arrow(axes, (6.6, 1.57), (6.6, 0.93), "unmap: may upload")
    return figure
