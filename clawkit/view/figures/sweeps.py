"""Your device beside a recorded one. The same code draws both."""

from __future__ import annotations

import textwrap
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from clawkit.errors import ClawkitError
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import format_seconds
from clawkit.profiler.result import Profile
from clawkit.view.profiles.report import Report, compared
from clawkit.view.style import COLORS, LIVE, MUTED, RECORDED, new_figure, origin_label, plain
from clawkit.view.tables import Table, format_cell, table

__all__ = ["beside", "origin_label"]

_AXIS_LABELS = {
    "seconds": "time (lower is better)",
    "gb_per_s": "GB/s",
    "gflop_per_s": "GFLOP/s",
    "mlups": "MLUPS",
}


def beside(
    live: Sweep | Facts | Profile,
    recorded: Sweep | Facts | Profile | None = None,
    *,
    metric: str | None = None,
    log_y: bool = False,
) -> Figure | Table | Report:
    """Two sweeps as two panels, each with its own scale; two sets of facts; or two profiles."""
    if isinstance(live, Profile) or isinstance(recorded, Profile):
        return compared(live, recorded)
    if isinstance(live, Facts) and not isinstance(recorded, Sweep):
        return _facts(live, recorded)
    if isinstance(live, Facts) or isinstance(recorded, Facts):
        raise ClawkitError(
            "A sweep cannot be drawn beside facts.", "Pass two results of the same experiment."
        )
    sweeps = [replace(s, metric=metric or s.metric) for s in (live, recorded) if s is not None]
    bars = max(sum(isinstance(point.x, str) for point in sweep.points) for sweep in sweeps)
    size = (9.6 if recorded else 6.4, max(2.6, 1.9 + 0.27 * bars) if bars else 3.7)
    figure, panels = new_figure(1, len(sweeps), size, squeeze=False)
    series = list(dict.fromkeys(name for sweep in sweeps for name in sweep.series))
    for index, (axes, sweep) in enumerate(zip(panels[0], sweeps, strict=True)):
        colors = dict(zip(series, COLORS * len(series), strict=False))
        draw_sweep(axes, sweep, log_y, colors | {"": (LIVE, RECORDED)[index]})
        axes.set_title(origin_label(sweep.origin, recorded=index == 1))
    if len(series) > 1:
        entries: dict[str, Artist] = {}
        for axes in panels[0]:
            handles, labels = axes.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
        figure.legend(
            list(entries.values()),
            list(entries),
            loc="outside lower center",
            ncols=min(4, len(entries)),
        )
    figure.suptitle(plain(live.title), fontweight="bold", fontsize=11)
    return figure


def draw_sweep(
    axes: Axes, sweep: Sweep, log_y: bool = False, colors: dict[str, str] | None = None
) -> None:
    """Draw bars for labelled points and curves for numeric ones, with the spread of the runs."""
    colors = colors or dict(zip(sweep.series, COLORS * len(sweep.series), strict=False))
    note = sweep.note
    if sweep.disturbed:
        note = f"{note} Disturbed by other work on the machine.".strip()
    if not sweep.points:
        axes.set_axis_off()
        axes.text(0.5, 0.5, plain(textwrap.fill(note, 44)), ha="center", transform=axes.transAxes)
        return
    if isinstance(sweep.points[0].x, str):
        _bars(axes, sweep, log_y, colors)
    else:
        _curves(axes, sweep, log_y, colors)
    text = plain(textwrap.fill(f"{note} {_statistic(sweep)}".strip(), 60))
    below = {"xycoords": axes.xaxis.label, "textcoords": "offset points", "xytext": (0, -3)}
    axes.annotate(text, (0.5, 0), ha="center", va="top", size=8, color=MUTED, **below)  # type: ignore[arg-type]


def _statistic(sweep: Sweep) -> str:
    counts = sorted(len(point.timing.samples_seconds) for point in sweep.points)
    if counts[-1] == 1:
        return "One run each."
    runs = " to ".join(map(str, dict.fromkeys([counts[0], counts[-1]])))
    return f"Median of {runs} runs, with their middle half."


def _values(points: list[Point], metric: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The metric at each point's median run, and at the two ends of its middle half."""
    middle = np.array([getattr(point.timing, metric) for point in points])
    ratios = np.array([np.divide(p.timing.quartiles_seconds, p.timing.seconds) for p in points]).T
    low, high = np.sort(middle * (ratios if metric == "seconds" else 1 / ratios), axis=0)
    return middle, low, high


def _text(value: float, metric: str) -> str:
    if metric != "seconds":
        return format_cell(float(value))
    return format_seconds(value) if value > 0 else "0"


def _bars(axes: Axes, sweep: Sweep, log: bool, colors: dict[str, str]) -> None:
    labels = list(dict.fromkeys(str(point.x) for point in sweep.points))
    sharing = {label: [p.series for p in sweep.points if p.x == label] for label in labels}
    height = 0.8 / max(map(len, sharing.values()))
    for name in sweep.series:
        points = [point for point in sweep.points if point.series == name]
        middle, low, high = _values(points, sweep.metric)
        rows = [
            labels.index(str(p.x)) + height * (group.index(name) - (len(group) - 1) / 2)
            for p in points
            for group in [sharing[str(p.x)]]
        ]
        errors = np.maximum([middle - low, high - middle], 0)
        bars = axes.barh(
            rows, middle, height, xerr=errors, ecolor=MUTED, color=colors[name], label=plain(name)
        )
        axes.bar_label(bars, [_text(v, sweep.metric) for v in middle], padding=3, fontsize=8)
    axes.set_yticks(range(len(labels)), [plain(label) for label in labels])
    axes.invert_yaxis()
    axes.set_xscale("log" if log else "linear")
    axes.margins(x=0.2)
    if log:
        _label_log_axis(axes.xaxis)
    else:
        axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _text(value, sweep.metric)))
    axes.set_xlabel(_AXIS_LABELS[sweep.metric])
    axes.grid(axis="x")


def _curves(axes: Axes, sweep: Sweep, log: bool, colors: dict[str, str]) -> None:
    for name in sweep.series:
        points = sorted((p for p in sweep.points if p.series == name), key=lambda p: float(p.x))
        x = [float(point.x) for point in points]
        middle, low, high = _values(points, sweep.metric)
        axes.plot(x, middle, "o-", markersize=3.5, color=colors[name], label=plain(name))
        axes.fill_between(x, low, high, color=colors[name], alpha=0.2, linewidth=0)
    every = [float(point.x) for point in sweep.points]
    if min(every) > 0 and max(every) / min(every) >= 16:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_locator(LogLocator(base=2, numticks=7 if max(every) > 2**13 else 9))
        in_bytes = "bytes" in sweep.x_label
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, in_bytes)))
    elif all(x.is_integer() for x in every):
        axes.locator_params(axis="x", integer=True)
    if log:
        axes.set_yscale("log")
        _label_log_axis(axes.yaxis)
    else:
        axes.set_ylim(0, 1.08 * axes.dataLim.y1 or 1)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: _text(value, sweep.metric)))
    axes.set(xlabel=plain(sweep.x_label), ylabel=_AXIS_LABELS[sweep.metric])
    axes.grid()


def _label_log_axis(axis: Axis) -> None:
    """Powers of ten alone would leave a short axis with no labels."""
    low, high = sorted(axis.get_view_interval())
    if high / low < 30:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    elif axis.axis_name == "x":  # type: ignore[attr-defined]
        axis.set_major_locator(LogLocator(numticks=5))
    axis.set_minor_formatter(NullFormatter())


def _tick(value: float, in_bytes: bool) -> str:
    for prefix, size in (("Gi", 2**30), ("Mi", 2**20), ("Ki", 2**10)):
        if value >= size and (in_bytes or value > 2**13):
            return f"{value / size:g} {prefix}"
    return f"{value:g}"


def _facts(live: Facts, recorded: Facts | None) -> Table:
    header = ["", f"Your device: {live.origin.device}"]
    columns = [live.values]
    if recorded:
        header.append(f"Recorded: {recorded.origin}")
        columns.append(recorded.values)
    names = dict.fromkeys(name for column in columns for name in column)
    return table(header, ([name, *(c.get(name) for c in columns)] for name in names), live.title)
