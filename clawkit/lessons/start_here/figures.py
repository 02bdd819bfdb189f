"""The steps of a launch, and the map of the course."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping

import yaml
from matplotlib.figure import Figure

from clawkit import paths
from clawkit.learn.course import Lesson, lessons
from clawkit.view.figures.diagrams import BLUE, GREEN, RED, arrow, box, frame, sheet
from clawkit.view.style import COLORS, MUTED, plain

__all__ = ["course_map", "launch_diagram"]

_IN_A_ROW = 5


def launch_diagram() -> Figure:
    """The host, the device, and the four things that pass between them."""
    figure, axes = sheet(9, 3.3)
    frame(axes, (0.1, 0.1), (2.4, 3.1), "Host: your Python")
    frame(axes, (4.7, 0.1), (4.2, 3.1), "Device")
    rows = [
        (2.4, "kernel source (text)", "compiled kernel", "1. build"),
        (1.7, "input (NumPy array)", "input (buffer)", "2. copy in"),
        (1.0, "global size: 6", "", "3. launch"),
        (0.3, "result (NumPy array)", "result (buffer)", "4. copy out"),
    ]
    for y, here, there, step in rows:
        box(axes, (0.3, y), (2.0, 0.42), BLUE, here)
        if there:
            box(axes, (4.9, y), (1.9, 0.42), RED, there)
        arrow(axes, (2.36, y + 0.21), (4.84, y + 0.21), step, "<-" if "out" in step else "->")
    for item in range(6):
        box(axes, (4.9 + 0.33 * item, 1.0), (0.25, 0.42), GREEN, str(item))
    caption = "six work-items run the\nsame kernel, each with its\nown get_global_id(0)"
    axes.text(7.0, 1.21, caption, va="center", size=8.5)
    return figure


def course_map(routes: Mapping[str, list[int]] | None = None) -> Figure:
    """The lessons in their parts, marked by the routes that visit them: the course's by default."""
    routes = _short_routes() if routes is None else routes
    parts = _parts()
    heights = [0.35 + 0.62 * -(-len(members) // _IN_A_ROW) for members in parts.values()]
    top = sum(heights) + 0.15 * len(heights)
    figure, axes = sheet(9.4, top + 0.1)
    for (part, members), height in zip(parts.items(), heights, strict=True):
        frame(axes, (0.1, top - height), (9.2, height), plain(part))
        for index, lesson in enumerate(members):
            x, y = 0.22 + 1.81 * (index % _IN_A_ROW), top - 0.85 - 0.62 * (index // _IN_A_ROW)
            box(axes, (x, y), (1.7, 0.5), MUTED, "")
            title = textwrap.fill(lesson.title, 22, max_lines=2, placeholder="…")
            axes.text(x + 0.03, y + 0.25, plain(title), va="center", size=8)
            for lane, numbers in enumerate(routes.values()):
                if int(lesson.number) in numbers:
                    axes.plot(x + 1.62, y + 0.4 - 0.15 * lane, **_marker(lane))
        top -= height + 0.15
    for lane, name in enumerate(routes):
        axes.plot([], [], label=plain(name), **_marker(lane))
    if routes:
        figure.legend(loc="outside lower center", ncols=len(routes))
    return figure


def _marker(lane: int) -> dict:
    return {"marker": "os^"[lane % 3], "color": COLORS[lane % len(COLORS)], "linestyle": ""}


def _parts() -> dict[str, list[Lesson]]:
    """A lesson belongs to the `part` of its teaching notes, or else to that of the one before."""
    parts: dict[str, list[Lesson]] = {}
    part = ""
    for lesson in (lesson for lesson in lessons() if lesson.number):
        if (notes := lesson.folder / "teaching.yaml").is_file():
            part = yaml.safe_load(notes.read_bytes()).get("part", part)
        parts.setdefault(part, []).append(lesson)
    return parts


def _short_routes() -> dict[str, list[int]]:
    """The syllabi named `to-*`, by title."""
    routes = {}
    for path in sorted((paths.DATA / "syllabi").glob("to-*.yaml")):
        syllabus = yaml.load(path.read_bytes(), yaml.BaseLoader)
        named = [item.get("lesson", "")[:2] for day in syllabus["days"] for item in day["items"]]
        routes[syllabus["title"]] = [int(number) for number in named if number.isdigit()]
    return routes
