"""Diagrams of who computes what in a matrix product."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from clawkit.errors import ClawkitError
from clawkit.view.style import COLORS, MUTED, new_figure

__all__ = ["blocking_figure", "overlap_figure"]

_A, _B, _C = COLORS[:3]


def _box(
    axes: Axes, x: float, y: float, wide: float, high: float, fill: str, alpha: float = 1
) -> None:
    edge = MUTED if fill == "none" else "none"
    axes.add_patch(Rectangle((x, y), wide, high, fc=fill, ec=edge, alpha=alpha, linewidth=0.8))


def _product(axes: Axes, side: int, depth: int, part: int, step: int, at: int) -> None:
    """A left of C and B above it, with the `part` x `part` piece of C at (`at`, `at`) marked."""
    gap = side / 14
    left = -depth - gap
    for x, y, wide, high in ((left, 0, depth, side), (0, left, side, depth), (0, 0, side, side)):
        _box(axes, x, y, wide, high, "none")
    k = depth // step // 2 * step
    _box(axes, left, at, depth, part, _A, 0.25)
    _box(axes, left + k, at, step, part, _A)
    _box(axes, at, left, part, depth, _B, 0.25)
    _box(axes, at, left + k, part, step, _B)
    _box(axes, at, at, part, part, _C)
    for edge in range(part, side, part):
        axes.plot([0, side], [edge, edge], color=MUTED, linewidth=0.3)
        axes.plot([edge, edge], [0, side], color=MUTED, linewidth=0.3)
    axes.text(left + depth / 2, -gap / 2, "A", ha="center", va="bottom", color=_A, weight="bold")
    axes.text(side + gap / 2, left + depth / 2, "B", va="center", color=_B, weight="bold")
    axes.text(side + gap / 2, side / 2, "C", va="center", color=_C, weight="bold")
    axes.set(xlim=(left - gap, side + 2 * gap), ylim=(side + gap, left - gap), aspect="equal")
    axes.set_axis_off()


def blocking_figure(group_side: int = 8, sums_side: int = 4) -> Figure:
    """The two levels of a blocked product, for square groups with a square of sums in each item."""
    block = group_side * sums_side
    if min(group_side, sums_side) < 1 or block > 256:
        raise ClawkitError(
            f"A block of {group_side} x {sums_side} cannot be drawn.", "Keep it from 1 to 256."
        )
    figure, (outer, inner) = new_figure(1, 2, (8.4, 4.3))
    side = max(256, 2 * block) // block * block
    _product(outer, side, side, block, 16, side // block // 2 * block)
    _product(inner, block, 16, sums_side, 1, group_side // 2 * sums_side)
    outer.set_title(
        f"A work-group: {block} × {block} of C, from tiles in local memory\n"
        f"{block / 4:g} FLOP for each byte from global memory"
    )
    inner.set_title(
        f"One of its {group_side**2} work-items: {sums_side} × {sums_side} sums in registers\n"
        f"{sums_side / 2:g} multiply-adds for each read of local memory"
    )
    return figure


def overlap_figure() -> Figure:
    """A sketch of one work-group's time, with one pair of tiles and with two."""
    figure, axes = new_figure(size=(8.4, 2.3))
    fetch, multiply = 2, 3
    for lane, period in ((0.0, fetch + multiply), (2.6, multiply)):
        for tile in range(4):
            begins = fetch + tile * period
            fetched = tile * period if lane == 0 else max(0, begins - multiply)
            for row, start, length, color, text in (
                (lane, fetched, fetch, _B, f"fetch {tile}"),
                (lane + 1, begins, multiply, _C, f"multiply {tile}"),
            ):
                _box(axes, start, row, length - 0.06, 0.9, color)
                middle = start + length / 2, row + 0.45
                axes.text(*middle, text, ha="center", va="center", color="white", size=9)
    axes.set(xlim=(0, 20), ylim=(4.7, -0.2), xticks=[], xlabel="time (a sketch, not a measurement)")
    axes.set_yticks([0.95, 3.55], ["one pair\nof tiles", "two pairs"])
    return figure
