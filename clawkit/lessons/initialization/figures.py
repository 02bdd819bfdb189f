"""The objects behind a queue, and which devices meet a program's needs."""

from __future__ import annotations

from collections.abc import Mapping

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import BLUE, GREEN, RED, arrow, box, frame, sheet
from clawkit.view.style import plain

__all__ = ["objects_diagram", "verdict_grid"]


def objects_diagram() -> Figure:
    """Platforms hold devices; a context holds devices of one platform; a queue feeds one device."""
    figure, axes = sheet(9, 3.4)
    frame(axes, (0.1, 0.1), (5.6, 3.2), "Platform: one driver")
    frame(axes, (6.0, 0.1), (2.9, 3.2), "Platform: another driver")
    for left, width, members in ((0.3, 5.2, {"GPU 1": 2, "GPU 2": 1}), (6.2, 2.5, {"CPU": 1})):
        frame(axes, (left, 0.3), (width, 2.6), "Context")
        box(axes, (left + 0.15, 2.1), (width - 0.3, 0.4), RED, "buffers, programs, events")
        for index, (name, queues) in enumerate(members.items()):
            x = left + 0.15 + 2.7 * index
            box(axes, (x, 0.48), (2.2, 0.42), BLUE, f"device: {name}")
            for lane in range(queues):
                middle = x + 2.2 * (lane + 0.5) / queues
                box(axes, (middle - 0.45, 1.42), (0.9, 0.38), GREEN, "queue")
                arrow(axes, (middle, 1.4), (middle, 0.92))
    return figure


def verdict_grid(verdicts: Mapping[str, Mapping[str, bool]]) -> Figure:
    """A row for each device and a column for each requirement, marked met or unmet."""
    needs = [*next(iter(verdicts.values())), "will do"]
    top = 0.6 * len(verdicts)
    figure, axes = sheet(9.4, top + 0.7)
    step = 6.2 / len(needs)
    for column, need in enumerate(needs):
        x = 3.1 + step * (column + 0.45)
        axes.text(x, top + 0.3, plain(need), ha="center", va="center", size=9)
    for row, (name, met) in enumerate(verdicts.items()):
        y = top - 0.5 - 0.6 * row
        axes.text(3.0, y + 0.2, plain(name), ha="right", va="center", size=9)
        for column, passed in enumerate([*met.values(), all(met.values())]):
            color, word = (GREEN, "yes") if passed else (RED, "no")
            box(axes, (3.1 + step * column, y), (0.9 * step, 0.4), color, word)
    return figure
