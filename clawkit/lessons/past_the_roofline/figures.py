"""Lesson 19's pictures: the halo of two steps, and the drift of FP16 storage."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clawkit.lessons.past_the_roofline.experiments import StorageError
from clawkit.view.figures.sweeps import origin_label
from clawkit.view.style import LIVE, MUTED, RECORDED, new_figure

__all__ = ["storage_error_figure", "two_step_diagram"]

_PALE = "#E6E9EC"


def two_step_diagram(width: int = 6) -> Figure:
    """What a tile of `width` cells depends on, one and two steps earlier."""
    figure, axes = new_figure(size=(8.0, 2.6))
    for row in range(3):
        halo = 2 - row
        for x in range(-halo, width + halo):
            _box(axes, x, row, "  ", LIVE if 0 <= x < width else RECORDED)
            for step in (-1, 0, 1) if row else ():
                _arrow(axes, (x + step, row - 1), (x, row))
    labels = [
        "read from\nglobal memory",
        "after one step:\nlocal memory",
        "after two: written\nto global memory",
    ]
    axes.set_yticks(range(3), labels)
    axes.set(xlim=(-2.6, width + 1.6), ylim=(2.4, -0.4), xticks=range(-2, width + 2))
    axes.set_xlabel("cell: the group's own are blue, its halo is orange")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


def storage_error_figure(live: StorageError, recorded: StorageError) -> Figure:
    """How FP16 storage drifts from FP32, on two devices."""
    figure, panels = new_figure(1, 2, (9.6, 3.5), sharey=True)
    for axes, result in zip(panels, (live, recorded), strict=True):
        for speed, errors in zip(result.speeds, result.errors, strict=True):
            axes.loglog(result.steps, errors, "o-", markersize=3.5, label=f"flow speed {speed:g}")
        axes.set(xlabel="steps", title=origin_label(result.origin, recorded=result is recorded))
        axes.grid()
    panels[0].set_ylabel("relative difference in velocity")
    panels[0].legend()
    return figure


def _box(axes: Axes, x: float, y: float, text: str, color: str) -> None:
    style = {"boxstyle": "square,pad=0.45", "facecolor": color, "edgecolor": "none"}
    ink = "black" if color == _PALE else "white"
    axes.text(x, y, text, ha="center", va="center", color=ink, bbox=style, family="monospace")


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    style = {"arrowstyle": "->", "color": MUTED, "shrinkA": 13, "shrinkB": 13}
    axes.annotate("", end, start, arrowprops=style)
