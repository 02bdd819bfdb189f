"""Kernels under their device's roofs, live beside recorded."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from matplotlib.transforms import ScaledTranslation, Transform

from clawkit.errors import ClawkitError
from clawkit.measure.hardware.roofline import Roofs, intensity
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing
from clawkit.rounding import format_share
from clawkit.view.style import COLORS, LIVE, MUTED, RECORDED, new_figure, origin_label, plain
from clawkit.view.tables import format_cell

__all__ = ["draw_roofline", "roofline_figure"]

Kernels = Mapping[str, Timing] | Sweep | None


def roofline_figure(
    roofs: Roofs,
    kernels: Kernels = None,
    recorded_roofs: Roofs | None = None,
    recorded_kernels: Kernels = None,
    *,
    path: bool = False,
    title: str = "",
    other_roofs: Mapping[str, float] | None = None,
    recorded_other_roofs: Mapping[str, float] | None = None,
) -> Figure:
    """A roofline with `kernels` on it, and a second panel if `recorded_roofs` are given.

    `kernels` maps labels to timings that declare bytes and FLOPs, or is a sweep of such timings.
    With `path`, arrows join them in order, as the steps of a ladder. `other_roofs` names further
    slopes in GB/s, such as a cache.
    """
    panels = [(roofs, kernels, LIVE)]
    if recorded_roofs is not None:
        panels.append((recorded_roofs, recorded_kernels, RECORDED))
    rows = max(len(_labelled(placed)) for _, placed, _ in panels)
    size = (9.6 if recorded_roofs else 6.4, 3.7 + 0.17 * rows)
    figure, grid = new_figure(1, len(panels), size, squeeze=False)
    for index, (axes, (ceilings, placed, color)) in enumerate(zip(grid[0], panels, strict=True)):
        slopes = recorded_other_roofs if index else other_roofs
        draw_roofline(axes, ceilings, placed, path=path, color=color, other_roofs=slopes)
        axes.set_title(
            plain(f"{ceilings.origin.device[:60]}\nread from {ceilings.source[:60]}")
            if ceilings.source
            else origin_label(ceilings.origin, recorded=index == 1)
        )
    if title:
        figure.suptitle(plain(title), fontweight="bold", fontsize=11)
    return figure


def draw_roofline(
    axes: Axes,
    roofs: Roofs,
    kernels: Kernels = None,
    *,
    path: bool = False,
    color: str = LIVE,
    other_roofs: Mapping[str, float] | None = None,
) -> None:
    """Draw one roofline on `axes`. `other_roofs` names further slopes in GB/s, such as a cache."""
    placed = _labelled(kernels)
    for label, timing in placed.items():
        if not (timing.flops > 0 and timing.bytes_moved > 0):
            raise ClawkitError(
                f"{label!r} has no place on a roofline: it declares no FLOPs or no bytes.",
                "Time it with time_launch(..., bytes_moved=..., flops=...), both above zero.",
            )
    x = [intensity(timing) for timing in placed.values()]
    y = [timing.gflop_per_s for timing in placed.values()]
    slopes = {"memory": roofs.gb_per_s, **(other_roofs or {})}
    knees = [roofs.gflop_per_s / slope for slope in slopes.values()]
    left, right = min([1 / 8, min(knees) / 24, *x]) / 2, max([max(knees) * 8, *x]) * 2
    bottom = min([left * min(slopes.values()), *y]) / 2
    axes.set(xscale="log", yscale="log", xlim=(left, right))
    top = max([roofs.gflop_per_s, *y])
    axes.set_ylim(bottom, top * (top / bottom) ** 0.13)

    def nudged(points: float) -> Transform:
        return axes.transData + ScaledTranslation(0, points / 72, axes.figure.dpi_scale_trans)

    for index, ((name, slope), knee) in enumerate(zip(slopes.items(), knees, strict=True)):
        ink, dashes, weight = (MUTED, "--", 1.2) if index else (color, "-", 2.0)
        line = [left, knee, right], [left * slope, knee * slope, knee * slope]
        axes.plot(*line, dashes, color=ink, linewidth=weight, zorder=1.9 if index else 2)
        along = (0.5, 0.55, 0.85, 0.35)[index % 4] if other_roofs else 0.5
        middle = left * (knee / left) ** along
        under = slope < roofs.gb_per_s
        axes.text(
            middle,
            middle * slope,
            plain(f"{name} {format_cell(float(slope))} GB/s"),
            rotation=float(np.degrees(np.arctan(slope))),
            rotation_mode="anchor",
            transform_rotates_text=True,
            ha="center",
            va="top" if under else "bottom",
            transform=nudged(-4 if under else 7),
            size=8.5,
            color=ink,
        )
    peak = f"FP32 {format_cell(float(roofs.gflop_per_s))} GFLOP/s"
    axes.text(right, roofs.gflop_per_s, peak, ha="right", size=8.5, c=color, transform=nudged(7))
    axes.vlines(roofs.ridge, bottom, roofs.gflop_per_s, MUTED, ":", linewidth=1)
    ridge = f" ridge {roofs.ridge:.3g}"
    axes.text(roofs.ridge, bottom, ridge, size=8.5, color=MUTED, transform=nudged(4))
    if roofs.disturbed:
        note = "Other work was running:\nthe roofs may be too low."
        axes.text(0.02, 0.98, note, transform=axes.transAxes, va="top", size=8, color=MUTED)

    _draw_kernels(axes, roofs, placed, path)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: format_cell(float(value))))
        axis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="arithmetic intensity (FLOP per byte)", ylabel="GFLOP/s")
    axes.grid()


def _draw_kernels(axes: Axes, roofs: Roofs, placed: dict[str, Timing], path: bool) -> None:
    """Numbered dots with a key below: the steps of a ladder lie too close for labels."""
    places = [(intensity(timing), timing.gflop_per_s) for timing in placed.values()]
    for index, ((label, timing), place) in enumerate(zip(placed.items(), places, strict=True)):
        ink = COLORS[(index + 2) % len(COLORS)]
        key = plain(f"{index + 1}  {label}: {format_share(roofs.share(timing))} of the roof")
        axes.plot(*place, "o", color=ink, markersize=11, zorder=3 + index, label=key)
        number = {"ha": "center", "va": "center_baseline", "size": 7, "weight": "bold"}
        axes.text(*place, str(index + 1), number, color="white", zorder=3.5 + index)
        if path and index:
            arrow = {"arrowstyle": "->", "color": MUTED, "shrinkA": 6, "shrinkB": 6}
            axes.annotate("", place, places[index - 1], arrowprops=arrow, zorder=2)
    if placed:
        axes.legend(
            loc="upper left",
            bbox_to_anchor=(0, 0),
            borderaxespad=0,
            title="\n\n",
            fontsize=8,
            markerscale=0.6,
            labelspacing=0.3,
        )


def _labelled(kernels: Kernels) -> dict[str, Timing]:
    if not isinstance(kernels, Sweep):
        return dict(kernels or {})

    def label(x: str | float, series: str) -> str:
        name = x if isinstance(x, str) else f"{kernels.x_label} {x:g}"
        return f"{name}, {series}" if len(kernels.series) > 1 else name

    return {label(point.x, point.series): point.timing for point in kernels.points}
