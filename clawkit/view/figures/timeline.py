"""Timelines as pictures: a lane for each queue, or a row for each command."""

from __future__ import annotations

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from clawkit.measure.timelines.timeline import Timeline
from clawkit.view.figures.sweeps import origin_label
from clawkit.view.style import COLORS, MUTED, new_figure, plain

__all__ = ["plot_timeline", "plot_timestamps"]

MOST_ROWS = 40
# Each kind has colours of its own, so that a copy keeps its colour whatever kernels run beside it.
_FIRST_CHOICES = {"transfer": (0, 4, 5), "kernel": (1, 2, 3, 7)}
_PHASES = {
    "queued → submitted": "#D9D9D9",
    "submitted → started": COLORS[4],
    "started → ended": COLORS[0],
}


def plot_timeline(live: Timeline, recorded: Timeline | None = None, title: str = "") -> Figure:
    """A lane for each queue, a colour for each name, and the tags on the bars.

    A recorded timeline goes underneath, on a time axis of its own.
    """
    timelines = [timeline for timeline in (live, recorded) if timeline is not None]
    heights = [max(2, sum(len(t.rows(lane)) for lane in t.lanes)) for t in timelines]
    size = (9.6, 0.6 + sum(1.15 + 0.3 * min(rows, MOST_ROWS) for rows in heights))
    figure, panels = new_figure(len(timelines), 1, size, squeeze=False, height_ratios=heights)
    colors = _colors(timelines)
    for index, (axes, timeline) in enumerate(zip(panels[:, 0], timelines, strict=True)):
        draw_timeline(axes, timeline, colors)
        axes.set_title(origin_label(timeline.origin, recorded=index == 1).replace("\n", ", "))
    _legend(figure, colors)
    if title:
        figure.suptitle(plain(title), fontweight="bold", fontsize=11)
    return figure


def draw_timeline(axes: Axes, timeline: Timeline, colors: dict[str, str] | None = None) -> None:
    """Draw the lanes on `axes`. A tick above a lane marks each enqueue call."""
    colors = colors or _colors([timeline])
    scale = _time_axis(axes, timeline, timeline.seconds)
    top, middles = 0, []
    for lane in timeline.lanes:
        rows = timeline.rows(lane)
        for y, row in enumerate(rows, start=top):
            bars = [(span.started_seconds * scale, span.seconds * scale) for span in row]
            fills = [colors[span.name] for span in row]
            wide = [span.seconds > 0.01 * timeline.seconds for span in row]
            edges = ["white" if w else fill for w, fill in zip(wide, fills, strict=True)]
            axes.broken_barh(bars, (y + 0.2, 0.7), facecolors=fills, edgecolors=edges, lw=0.7)
            for span, (left, width) in zip(row, bars, strict=True):
                if span.tag and span.seconds > 0.011 * len(span.tag) * timeline.seconds:
                    at = (left + width / 2, y + 0.57)
                    axes.text(*at, plain(span.tag), ha="center", va="center", size=8, c="white")
        calls = [span.queued_seconds * scale for row in rows for span in row]
        axes.vlines(calls, top + 0.04, top + 0.17, color="black", linewidth=0.6)
        middles.append(top + len(rows) / 2)
        top += len(rows)
        axes.axhline(top, color=MUTED, linewidth=0.4)
    axes.set_yticks(middles, [plain(lane) for lane in timeline.lanes])
    axes.set_ylim(max(top, 1), 0)


def plot_timestamps(live: Timeline, recorded: Timeline | None = None) -> Figure:
    """A row for each command (the first 40): queued, submitted, started and ended."""
    timelines = [timeline for timeline in (live, recorded) if timeline is not None]
    most = min(MOST_ROWS, max(len(timeline.spans) for timeline in timelines))
    figure, panels = new_figure(1, len(timelines), (9.6, 1.8 + 0.22 * most), squeeze=False)
    for index, (axes, timeline) in enumerate(zip(panels[0], timelines, strict=True)):
        spans = timeline.spans[:MOST_ROWS]
        scale = _time_axis(axes, timeline, max((s.ended_seconds for s in spans), default=0))
        for y, s in enumerate(spans):
            at = [s.queued_seconds, s.submitted_seconds, s.started_seconds, s.ended_seconds]
            bars = [(a * scale, (b - a) * scale) for a, b in zip(at, at[1:], strict=False)]
            axes.broken_barh(bars, (y - 0.35, 0.7), facecolors=list(_PHASES.values()))
        axes.set_yticks(range(len(spans)), [plain(f"{s.name} {s.tag}".strip()) for s in spans])
        axes.invert_yaxis()
        axes.set_title(origin_label(timeline.origin, recorded=index == 1))
    _legend(figure, _PHASES)
    return figure


def _colors(timelines: list[Timeline]) -> dict[str, str]:
    colors: dict[str, str] = {}
    for span in (span for timeline in timelines for span in timeline.spans):
        if span.name not in colors:
            choices = [COLORS[index] for index in _FIRST_CHOICES.get(span.kind, (6,))]
            colors[span.name] = min([*choices, *COLORS], key=list(colors.values()).count)
    return colors


def _legend(figure: Figure, colors: dict[str, str]) -> None:
    handles = [Patch(color=color) for color in colors.values()][:18]
    if handles:
        labels = [plain(name) for name in colors][:18]
        figure.legend(handles, labels, loc="outside lower center", ncols=min(6, len(handles)))


def _time_axis(axes: Axes, timeline: Timeline, seconds: float) -> float:
    """Label the axis in a fitting unit, and return how many of that unit make a second."""
    unit, scale = ("s", 1.0) if seconds >= 2 else ("ms", 1e3) if seconds >= 2e-3 else ("µs", 1e6)
    how = ", by the wall clock: the event timer is not usable" if timeline.clock == "wall" else ""
    axes.set_xlabel(f"time ({unit}){how}")
    length = seconds * scale or 1
    axes.set_xlim(-0.01 * length, 1.01 * length)  # The axis would hide a tick at zero.
    axes.grid(axis="x")
    if not timeline.spans:
        note = plain(textwrap.fill(timeline.note or "Nothing was recorded.", 70))
        axes.text(0.5, 0.5, note, ha="center", va="center", transform=axes.transAxes)
    return scale
