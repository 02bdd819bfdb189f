"""The pictures of lesson 07."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import (
    graph,
)
from clawkit.view.style import COLORS, new_figure

__all__ = ["dependency_diagram"]


def dependency_diagram() -> Figure:
    """What must wait for what, over three frames."""
    figure, axes = new_figure(size=(8.4, 2.7))
    stages = ["upload", "to_rgb", "sharpen", "residuals", "download"]
    boxes = {
        f"{stage} {frame}": (float(x), -float(frame), f"{stage} {frame}", COLORS[x])
        for frame in range(3)
        for x, stage in enumerate(stages)
    }
    pairs = list(zip(stages, stages[1:], strict=False))
    arrows = [(f"{a} {frame}", f"{b} {frame}", "") for frame in range(3) for a, b in pairs]
    arrows += [(f"residuals {frame}", f"residuals {frame + 1}", "previous") for frame in range(2)]
    graph(axes, boxes, arrows)
    axes.set(xlim=(-0.5, 4.5), ylim=(-2.3, 0.3), title="An arrow means: must be complete before")
    return figure
