"""The pictures of lesson 06."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import BLUE, GREEN, ORANGE, RED, graph
from clawkit.view.style import new_figure

__all__ = ["build_diagram"]


def build_diagram() -> Figure:
    """From source to a launch, and the short cut that a stored binary takes."""
    figure, axes = new_figure(size=(9.6, 2.3))
    boxes = {
        "source": (0, 1, "source,\nheaders, options", BLUE),
        "object": (1.1, 1, "compiled\nobject", BLUE),
        "other": (1.1, 0, "other objects,\nlibraries", BLUE),
        "program": (2.1, 1, "executable\nprogram", GREEN),
        "binary": (2.1, 0, "stored binary: one\ndevice, one driver", ORANGE),
        "kernel": (3.0, 1, "kernel", GREEN),
        "run": (4.1, 1, "first launch\n(may compile more)", RED),
    }
    steps = [
        ("source", "object", "compile"),
        ("object", "program", "link"),
        ("other", "program", ""),
    ]
    steps += [("binary", "program", "load, build"), ("program", "kernel", "by name")]
    graph(axes, boxes, [*steps, ("kernel", "run", "set args")])
    axes.set(xlim=(-0.4, 4.55), ylim=(-0.4, 1.4))
    return figure
