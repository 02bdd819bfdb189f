"""Pictures for the operator ladders: a reduction tree, and a rung's place on the roofline."""

from __future__ import annotations

from dataclasses import replace

from matplotlib.figure import Figure

from clawkit.measure.hardware.roofline import Roofs
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing
from clawkit.view.figures.roofline import roofline_figure
from clawkit.view.style import LIVE, MUTED, new_figure
from clawkit.view.widgets.knobs import Knobs, knobs

__all__ = ["climb_the_roofline", "reduction_tree"]


def reduction_tree(values: list[int]) -> Figure:
    """What local memory holds after each round of summing `values`, a power of two of them."""
    rounds = len(values).bit_length() - 1
    figure, axes = new_figure(size=(7.0, 1.0 + 0.65 * rounds))
    box = {"boxstyle": "round,pad=0.35", "facecolor": "#DCEBF5", "edgecolor": LIVE}
    arrow = {"arrowstyle": "->", "color": MUTED, "shrinkA": 13, "shrinkB": 13}
    for row in range(rounds + 1):
        for column, value in enumerate(values):
            axes.text(column, row, f"{value:2d}", ha="center", va="center", bbox=box)
            for source in (column, column + len(values)) if row else ():
                axes.annotate("", (column, row), (source, row - 1), arrowprops=arrow)
        half = len(values) // 2
        values = [a + b for a, b in zip(values[:half], values[half:], strict=False)]
    axes.set(xlim=(-0.5, 2**rounds - 0.5), ylim=(rounds + 0.4, -0.4), xticks=range(2**rounds))
    axes.set_yticks(range(rounds + 1), ["loaded", *(f"round {r + 1}" for r in range(rounds))])
    axes.set_xlabel("index in scratch, and the work-item that writes it")
    axes.set_title("A tree reduction: a barrier separates each row from the next")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


def climb_the_roofline(
    live: tuple[Roofs, Sweep], recorded: tuple[Roofs, Sweep], traffic: dict[str, float]
) -> Knobs:
    """A control that adds a ladder's rungs to two rooflines, one at a time.

    `traffic` holds, for each rung, the bytes that it asks for as a multiple of the least.
    """
    names = [str(point.x) for point in live[1].points if point.x in traffic]

    def so_far(sweep: Sweep, count: int) -> dict[str, Timing]:
        timings = {str(point.x): point.timing for point in sweep.points}
        return {
            name: replace(timings[name], bytes_moved=timings[name].bytes_moved * traffic[name])
            for name in names[:count]
            if name in timings
        }

    def draw(rungs: int) -> Figure:
        return roofline_figure(
            live[0],
            so_far(live[1], rungs),
            recorded[0],
            so_far(recorded[1], rungs),
            path=True,
            title=f"Up to rung {rungs}: {names[rungs - 1]}",
        )

    return knobs(draw, rungs=(range(1, len(names) + 1), len(names)))
