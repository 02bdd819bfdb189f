"""The pictures of lesson 07."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from clawkit.video import reference
from clawkit.video.frames import FrameSize, moving_scene
from clawkit.view.figures.diagrams import graph
from clawkit.view.style import COLORS, new_figure

__all__ = ["dependency_diagram", "frame_stages"]


def frame_stages() -> Figure:
    """One frame of a moving scene, as it comes in, half-way, and as it goes out."""
    size = FrameSize(640, 360)
    frames = moving_scene(size, 2)
    _, residuals = reference.expected_residuals(frames, size)
    y = frames[1][: size.pixels].reshape(360, 640)
    u, v = frames[1][size.pixels :].reshape(2, 180, 320)
    figure, panels = new_figure(1, 3, (9.6, 2.4), width_ratios=[2, 3, 3])
    panels[0].imshow(np.block([[y], [u, v]]), cmap="gray")
    panels[1].imshow(reference.sharpen(reference.to_rgb(frames[1], size)))
    panels[2].imshow(residuals.swapaxes(1, 2).reshape(360, 640), cmap="RdBu", vmin=-60, vmax=60)
    titles = ["in: Y, then U and V", "RGB, sharpened", "out: residuals"]
    for axes, title in zip(panels, titles, strict=True):
        axes.set(title=title, xticks=[], yticks=[])
    return figure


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
