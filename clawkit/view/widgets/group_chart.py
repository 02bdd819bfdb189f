"""The explorer's picture: a curve for a 1D range, and a heat map for a 2D or a 3D one."""

from __future__ import annotations

import math
from copy import copy

import matplotlib as mpl

from clawkit.measure.any_kernel.group_sizes import GroupSearch
from clawkit.measure.timing import format_seconds
from clawkit.profiler.forecast import Forecast
from clawkit.runtime.isolation.launch import Size, by
from clawkit.view.canvas import Canvas
from clawkit.view.style import COLORS, MUTED

_BLUE, _ORANGE, _GREEN = COLORS[:3]
WIDTH, HEIGHT = 760, 330
_LEFT, _TOP, _RIGHT, _BOTTOM = 72, 46, 736, 284


def group_chart(search: GroupSearch, current: Size, forecast: Forecast | None = None) -> bytes:
    """What was measured, and under it what is predicted for a GPU."""
    extent = "×".join(f"{n:,}" for n in search.size)
    title = f"{search.compiled.name} over {extent} work-items on {search.device.name.strip()[:40]}"
    measured = _panel(search, current, title, "time: the median, and the middle half of the runs")
    if not (forecast and forecast.trials):
        return measured.png()
    predicted, both = copy(search), Canvas(WIDTH, 2 * HEIGHT)
    predicted.trials = dict(forecast.trials)
    both.paste(measured, 0)
    both.paste(
        _panel(predicted, current, f"Predicted for {forecast.gpu}", "predicted time"), HEIGHT
    )
    return both.png()


def _panel(search: GroupSearch, current: Size, title: str, quantity: str) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.text((_LEFT, 13), title, "lm", size=13)
    if (best := search.best) and (timing := search.trials[best].timing):
        label = f"best so far: {by(best)}, {format_seconds(timing.seconds)}"
        canvas.text((_RIGHT, 33), label, "rm", "#007a58")
    (_curve if len(current) == 1 else _heat_map)(canvas, search, current)
    if len(current) == 1:
        canvas.text((_LEFT, 33), quantity, "lm", MUTED, 11)
    return canvas


def _curve(canvas: Canvas, search: GroupSearch, current: Size) -> None:
    trials = sorted(search.trials.items())
    timings = {group: trial.timing for group, trial in trials if trial.timing}
    ends = [end for timing in timings.values() for end in timing.quartiles_seconds] or [1e-3]
    low, high = math.log10(min(ends) / 1.5), math.log10(max(ends) * 1.5)
    widest = math.log2(max(2, search.axes[0][-1]))

    def x(size: int) -> float:
        return _LEFT + 16 + math.log2(size) / widest * (_RIGHT - _LEFT - 32)

    def y(seconds: float) -> float:
        share = (math.log10(seconds) - low) / (high - low)
        return _BOTTOM - min(max(share, 0), 1) * (_BOTTOM - _TOP)

    steps = (1, 1.5, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low < 3 else (1,)
    for tick in (s * 10.0**e for e in range(math.floor(low), math.ceil(high)) for s in steps):
        if timings and low < math.log10(tick) < high:
            canvas.line([(_LEFT, y(tick)), (_RIGHT, y(tick))], "#e8e8e8")
            canvas.text((_LEFT - 6, y(tick)), format_seconds(tick), "rm", size=11)
    canvas.line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], "#222")
    for size in (2**k for k in range(int(widest) + 1)):
        colour = "#aaa" if search.refusal((size,)) else "#222"
        canvas.text((x(size), _BOTTOM + 12), str(size), colour=colour, size=11)
    canvas.text((WIDTH / 2, HEIGHT - 13), "work-items in a group (grey: illegal)")
    canvas.line([(x(current[0]), _TOP), (x(current[0]), _BOTTOM)], _ORANGE)
    canvas.line([(x(group[0]), y(t.seconds)) for group, t in timings.items()], _BLUE, 1.5)
    for (size,), trial in trials:
        if trial.timing is None:
            canvas.text((x(size), _BOTTOM - 10), "✗", colour=_ORANGE, size=15)
        else:
            canvas.line([(x(size), y(q)) for q in trial.timing.quartiles_seconds], "#222", 2)
            canvas.dot((x(size), y(trial.timing.seconds)), 3, _BLUE)
    if best := search.best:
        canvas.dot((x(best[0]), y(timings[best].seconds)), 9, None, _GREEN)


def _heat_map(canvas: Canvas, search: GroupSearch, current: Size) -> None:
    columns, rows = search.axes[:2]
    width, height = (_RIGHT - _LEFT) / len(columns), (_BOTTOM - _TOP) / len(rows)
    best = search.best
    fastest = search.trials[best].timing if best else None
    frames = []
    for i, column in enumerate(columns):
        canvas.text((_LEFT + (i + 0.5) * width, _BOTTOM + 12), str(column), size=11)
        for j, row in enumerate(rows):
            group, at = (column, row, *current[2:]), (_LEFT + i * width, _BOTTOM - (j + 1) * height)
            trial = search.trials.get(group)
            fill, ink, label = "#f4f4f4", _ORANGE, "✗" if trial else ""
            if search.refusal(group):
                fill, ink, label = "white", "#aaa", "–"
            elif trial and trial.timing and fastest:
                ratio = trial.timing.seconds / fastest.seconds
                shade = min(math.log2(ratio) / 3, 1)
                fill = mpl.colors.to_hex(mpl.colormaps["viridis"](1.0 - shade))
                ink = "white" if shade > 0.45 else "#222"
                label = f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"
            canvas.box(at, (width - 2, height - 2), fill)
            canvas.text((at[0] + width / 2, at[1] + height / 2 - 1), label, colour=ink, size=11)
            frames += [(at, _GREEN, 4)] * (group == best) + [(at, _ORANGE, 2)] * (group == current)
    for at, colour, thickness in frames:
        canvas.box((at[0] - 1, at[1] - 1), (width, height), None, colour, thickness)
    for j, row in enumerate(rows):
        canvas.text((_LEFT - 6, _BOTTOM - (j + 0.5) * height), str(row), "rm", size=11)
    depth = f", at a depth of {current[2]}" if len(current) == 3 else ""
    canvas.text((_LEFT, 33), f"time as a multiple of the best{depth} (–: illegal)", "lm", MUTED, 11)
    canvas.text((WIDTH / 2, HEIGHT - 13), "group width (dimension 0)")
    canvas.text((4, 33), "height", "lm")
