"""Diagrams of the first lessons: a launch, the objects behind a queue, and the course itself."""

from __future__ import annotations

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from clawkit.view.style import COLORS, MUTED, new_figure, plain

__all__ = ["course_map", "launch_diagram", "objects_diagram", "verdict_grid"]

_PARTS = {
    "The system": (
        "Start here", "Reading clinfo", "Initialization", "Work-groups", "Memory",
        "Map and unmap", "Programs", "Event pipelines", "Debugging", "Keeps running",
    ),
    "Operators": (
        "Micro-benchmarks", "Roofline", "Reductions", "Matrix multiply", "Convolution",
        "Precision", "Portability",
    ),
    "Lattice Boltzmann": ("NumPy to kernel", "Vendor-tuned", "Past the roofline", "Many devices"),
}  # fmt: skip


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """Axes in inches, with y running down the page."""
    figure, axes = new_figure(size=(width, height))
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def _box(
    axes: Axes, area: tuple[float, float, float, float], color: str, text: str = "", title: str = ""
) -> None:
    x, y, width, height = area
    fill = to_rgba(color, 0.05 if title else 0.18)
    axes.add_patch(FancyBboxPatch((x, y), width, height, "round,pad=0.03", fc=fill, ec=color))
    axes.text(x + width / 2, y + height / 2, text, ha="center", va="center", size=9)
    axes.text(x + 0.06, y + 0.06, title, va="top", color=color, weight="bold", size=9.5)


def _arrow(
    axes: Axes, start: tuple[float, float], end: tuple[float, float], text: str = ""
) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": "#333333"})
    axes.text((start[0] + end[0]) / 2, start[1] - 0.06, text, ha="center", va="bottom", size=9)


def launch_diagram() -> Figure:
    """The host, the device, and the four things that pass between them."""
    figure, axes = _canvas(9, 3.5)
    host, device, work = COLORS[:3]
    _box(axes, (0.1, 0.1, 2.4, 3.3), host, title="Host: your Python")
    _box(axes, (4.7, 0.1, 4.2, 3.3), device, title="Device")
    rows = [
        (0.5, "kernel source (text)", "compiled kernel", "1. build"),
        (1.2, "lamps (NumPy array)", "lamps_d (buffer)", "2. copy in"),
        (1.9, "global size (6, 4)", "", "3. launch"),
        (2.8, "image (NumPy array)", "image_d (buffer)", "4. copy out"),
    ]
    for y, here, there, step in rows:
        _box(axes, (0.3, y, 2.0, 0.42), host, here)
        if there:
            _box(axes, (4.9, y, 1.9, 0.42), device, there)
        ends = [(2.36, y + 0.21), (4.84, y + 0.21)]
        start, end = reversed(ends) if "out" in step else ends
        _arrow(axes, start, end, step)
    for row in range(4):
        for column in range(6):
            color = "#333333" if (column, row) == (5, 1) else work
            _box(axes, (4.93 + 0.32 * column, 1.8 + 0.22 * row, 0.22, 0.12), color)
    axes.text(7.1, 1.35, "one work-item\nfor each pixel,\nall running the\nsame kernel", size=9)
    axes.text(7.1, 2.04, "get_global_id(0) = 5\nget_global_id(1) = 1", size=8.5, va="center")
    _arrow(axes, (7.05, 2.08), (6.8, 2.08))
    return figure


def objects_diagram() -> Figure:
    """Platforms hold devices; a context holds devices of one platform; a queue feeds one device."""
    figure, axes = _canvas(9, 3.4)
    platform, device, context, queue = MUTED, *COLORS[:3]
    _box(axes, (0.1, 0.1, 5.6, 3.2), platform, title="Platform: one vendor's driver")
    _box(axes, (6.0, 0.1, 2.9, 3.2), platform, title="Platform: another driver")
    for left, width, members in ((0.3, 5.2, {"GPU 1": 2, "GPU 2": 1}), (6.2, 2.5, {"CPU": 1})):
        _box(axes, (left, 0.5, width, 2.6), context, title="Context")
        _box(axes, (left + 0.15, 0.9, width - 0.3, 0.4), context, "buffers, programs, events")
        for index, (name, queues) in enumerate(members.items()):
            x = left + 0.15 + 2.7 * index
            _box(axes, (x, 2.5, 2.2, 0.42), device, f"device: {name}")
            for lane in range(queues):
                middle = x + 2.2 * (lane + 0.5) / queues
                _box(axes, (middle - 0.45, 1.6, 0.9, 0.38), queue, "queue")
                _arrow(axes, (middle, 2.02), (middle, 2.46))
    return figure


def course_map(routes: Mapping[str, list[int]]) -> Figure:
    """The lessons in their three parts, with a dot on those that each named route visits."""
    figure, axes = _canvas(9.4, 4.3)
    number, top = 0, 0.1
    for part, names in _PARTS.items():
        rows = -(-len(names) // 5)
        _box(axes, (0.1, top, 9.2, 0.35 + 0.55 * rows), MUTED, title=part)
        for index, name in enumerate(names):
            x, y = 0.22 + 1.81 * (index % 5), top + 0.36 + 0.55 * (index // 5)
            _box(axes, (x, y, 1.7, 0.42), "#999999")
            axes.text(x + 0.02, y + 0.22, f"{number:02} {name}", va="center", size=8.5)
            for lane, lessons in enumerate(routes.values()):
                if number in lessons:
                    axes.plot(x + 1.61, y + 0.11 + 0.2 * lane, "os^"[lane % 3], c=COLORS[lane])
            number += 1
        top += 0.5 + 0.55 * rows
    for lane, name in enumerate(routes):
        axes.plot([], [], "os^"[lane % 3], c=COLORS[lane], label=plain(name))
    figure.legend(loc="outside lower center", ncols=len(routes))
    return figure


def verdict_grid(verdicts: Mapping[str, Mapping[str, bool]]) -> Figure:
    """A row for each device and a column for each requirement, marked met or unmet."""
    needs = [*next(iter(verdicts.values())), "will do"]
    figure, axes = _canvas(9.4, 0.7 + 0.6 * len(verdicts))
    step = 6.2 / len(needs)
    for column, need in enumerate(needs):
        axes.text(3.1 + step * (column + 0.45), 0.3, plain(need), ha="center", va="center", size=9)
    for row, (name, met) in enumerate(verdicts.items()):
        y = 0.65 + 0.6 * row
        axes.text(3.0, y + 0.2, plain(name), ha="right", va="center", size=9)
        for column, passed in enumerate([*met.values(), all(met.values())]):
            area = (3.1 + step * column, y, 0.9 * step, 0.4)
            _box(axes, area, COLORS[2 if passed else 1], "yes" if passed else "no")
    return figure
