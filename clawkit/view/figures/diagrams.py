"""The strokes that the lessons' diagrams are drawn with: boxes, frames and arrows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from clawkit.view.style import COLORS, MUTED, new_figure

BLUE, RED, GREEN, PINK, ORANGE = COLORS[:5]
Corner = tuple[float, float]


def sheet(width: float, height: float) -> tuple[Figure, Axes]:
    figure, axes = new_figure(size=(width, height))
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    return figure, axes


def box(axes: Axes, at: Corner, size: Corner, color: str, title: str, text: str = "") -> None:
    face = to_rgba(color, 0.16)
    axes.add_patch(FancyBboxPatch(at, *size, boxstyle="round,pad=0.02", fc=face, ec=color))
    x, y = at[0] + size[0] / 2, at[1] + size[1] / 2 + 0.085 * len(text.splitlines())
    axes.text(x, y, title, ha="center", va="center", weight="bold", size=9.5)
    axes.text(x, y - 0.11, text, ha="center", va="top", size=8.5)


def frame(axes: Axes, at: Corner, size: Corner, title: str) -> None:
    style = {"boxstyle": "round,pad=0.02", "fill": False, "ec": MUTED, "ls": "--"}
    axes.add_patch(FancyBboxPatch(at, *size, **style))  # type: ignore[arg-type]
    axes.text(at[0] + 0.08, at[1] + size[1] - 0.05, title, va="top", size=8.5, color="#444444")


def arrow(axes: Axes, start: Corner, end: Corner, text: str = "", style: str = "->") -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": style, "color": "#333333", "lw": 1.3})
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    if start[0] == end[0]:
        axes.text(x + 0.08, y, text, va="center", size=8.5)
    else:
        axes.text(x, y + 0.07, text, ha="center", va="bottom", size=8.5)


_Box = tuple[float, float, str, str]
_Arrow = tuple[str, str, str]


def graph(axes: Axes, boxes: Mapping[str, _Box], arrows: Sequence[_Arrow]) -> None:
    drawn = {}
    for name, (x, y, text, color) in boxes.items():
        frame = {"boxstyle": "round,pad=0.5", "fc": f"{color}22", "ec": color}
        drawn[name] = axes.text(x, y, text, ha="center", va="center", size=9, bbox=frame)
    for source, target, label in arrows:
        start, end = boxes[source][:2], boxes[target][:2]
        style = {
            "arrowstyle": "-|>",
            "color": MUTED,
            "patchA": drawn[source].get_bbox_patch(),
            "patchB": drawn[target].get_bbox_patch(),
        }
        axes.annotate("", end, start, arrowprops=style, zorder=4)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        upright = start[0] == end[0]
        place = {"xytext": (5, -3) if upright else (0, 5), "textcoords": "offset points"}
        axes.annotate(label, middle, ha="left" if upright else "center", size=8, **place)  # type: ignore[arg-type]
    axes.set_axis_off()
