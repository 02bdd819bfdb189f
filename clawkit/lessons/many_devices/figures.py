"""A diagram of one round of the halo exchange."""

from __future__ import annotations

from typing import Any

from matplotlib.figure import Figure

from clawkit.view.style import COLORS, MUTED, new_figure

__all__ = ["halo_figure"]

_SLAB, _GHOST, _OUTER, _INNER = COLORS[0], COLORS[1], COLORS[2], COLORS[5]


def halo_figure() -> Figure:
    """Which planes go where at one cut, and what the device and the host do meanwhile."""
    figure, (space, time) = new_figure(2, 1, (8.5, 4.2), height_ratios=(3, 2))
    mine = [
        (0, 7, "this rank's slab", _SLAB),
        (7, 1.2, "inner", _INNER),
        (8.2, 1.2, "outer", _OUTER),
    ]
    _row(
        space, 2, [*mine, (10.4, 1.2, "outer", _GHOST), (11.6, 3.4, "the next rank's slab", MUTED)]
    )
    _row(space, 0, [*mine[1:], (9.4, 1.2, "ghost", _GHOST)])
    for tail, head, text, where, align in [
        ((7.6, 1.6), (7.6, 0.4), "copied", (7.45, 1), "right"),
        ((8.8, 0.4), (8.8, 1.6), "mends", (8.92, 1), "left"),
        ((11, 1.6), (10.2, 0.4), "message", (10.8, 0.95), "left"),
    ]:
        space.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": "black"})
        space.text(*where, text, ha=align, va="center", size=9)
    space.text(6.8, 0, "the seam: three groups of k planes", ha="right", va="center")
    space.set(xlabel="planes along z →", ylim=(-0.6, 2.6), yticks=[])

    work = [(0, 1.2, "copy", _INNER), (1.2, 10, "the slab takes k steps", _SLAB)]
    _row(time, 1, [*work, (11.2, 2.6, "seam: k steps", _OUTER), (13.8, 1.2, "mend", _INNER)])
    _row(time, 0, [(1.2, 5, "Isend, Irecv, wait", _GHOST)])
    time.set(xlabel="time in one round → (a sketch, not to scale)", ylim=(-0.6, 1.6))
    time.set_yticks([0, 1], ["host", "device"])
    for axes in (space, time):
        axes.set(xlim=(-0.1, 15.1), xticks=[])
        axes.spines["left"].set_visible(False)
        axes.tick_params(length=0)
    return figure


def _row(axes: Any, y: float, boxes: list[tuple[float, float, str, str]]) -> None:
    for left, width, text, colour in boxes:
        axes.barh(y, width, 0.8, left, color=colour, edgecolor="white")
        ink = "black" if colour == _INNER else "white"
        axes.text(left + width / 2, y, text, ha="center", va="center", color=ink, size=9)
