"""Which work-item touches which address, cache line and bank."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from clawkit.errors import ClawkitError
from clawkit.view.style import COLORS, new_figure
from clawkit.view.widgets.knobs import Knobs, knobs

__all__ = ["Footprint", "address_explorer"]

WORD_BYTES = 4
_SHADES = ListedColormap(["#F2F2F2", "#BFDDF0", COLORS[0]])


@dataclass(frozen=True)
class Footprint:
    """A model of `items` work-items that each read the float at `id * (stride + padding)`."""

    stride: int
    padding: int = 0
    banks: int = 32
    line_bytes: int = 128
    items: int = 32

    def __post_init__(self) -> None:
        ranges = {"stride": (0, 2**16), "padding": (0, 2**16), "banks": (1, 64), "items": (1, 64)}
        for name, (low, high) in ranges.items():
            value = getattr(self, name)
            if not isinstance(value, int | np.integer) or not low <= value <= high:
                raise ClawkitError(
                    f"Cannot draw {name}={value!r}.", f"Use a whole number from {low} to {high:,}."
                )
        if self.line_bytes not in (32, 64, 128, 256):
            raise ClawkitError(
                f"Cannot draw lines of {self.line_bytes} bytes.", "Use 32, 64, 128 or 256."
            )

    @property
    def words(self) -> np.ndarray:
        """The index of the float that each work-item reads."""
        return np.arange(self.items) * (self.stride + self.padding)

    @property
    def lines(self) -> np.ndarray:
        """The cache lines that the reads fall in."""
        return np.unique(self.words * WORD_BYTES // self.line_bytes)

    @property
    def share_used(self) -> float:
        """How much of those lines somebody wanted."""
        return len(np.unique(self.words)) * WORD_BYTES / (len(self.lines) * self.line_bytes)

    @property
    def turns(self) -> np.ndarray:
        """The words that each bank must serve. Readers of one word share a turn."""
        return np.bincount(np.unique(self.words) % self.banks, minlength=self.banks)


def address_figure(footprint: Footprint) -> Figure:
    """Memory as rows of one word for each bank, with the queue at each bank underneath."""
    figure, (memory, queues) = new_figure(2, 1, (8.6, 6.2), sharex=True, height_ratios=[5, 1])
    _draw_memory(memory, footprint)
    turns = footprint.turns
    queues.bar(range(len(turns)), turns, color=[COLORS[1 if n > 1 else 2] for n in turns])
    queues.set(xlabel="bank", ylabel="turns", xticks=range(0, len(turns), 1 + len(turns) // 33))
    queues.set(yticks=[0, turns.max()], ylim=(0, max(4, turns.max())))
    queues.tick_params(labelsize=8)
    queues.set_title(f"In local memory: {_count(turns.max(), 'turn')} at the busiest bank")
    return figure


def _draw_memory(axes: Axes, footprint: Footprint) -> None:
    words, banks = footprint.words, footprint.banks
    rows = np.unique(words // banks)
    if rows[-1] < 32:
        rows = np.arange(max(rows[-1] + 1, 12))
    grid = rows[:, None] * banks + np.arange(banks)
    line_of = grid * WORD_BYTES // footprint.line_bytes
    shade = np.isin(line_of, footprint.lines).astype(int) + np.isin(grid, words)
    edges = np.arange(banks + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    axes.pcolormesh(*edges, shade, cmap=_SHADES, vmin=0, vmax=2, edgecolors="white", linewidth=0.5)
    row, column = np.nonzero(grid * WORD_BYTES % footprint.line_bytes == 0)
    axes.vlines(column - 0.5, row - 0.45, row + 0.45, color="black", linewidth=1.5, clip_on=False)
    for word in np.unique(words):
        readers = np.flatnonzero(words == word)
        label = "all" if len(readers) > 1 else str(readers[0])
        place = word % banks, float(np.searchsorted(rows, word // banks))
        axes.text(*place, label, color="white", size=7.5, ha="center", va="center_baseline")
    axes.set_yticks(range(len(rows)), [f"{first * WORD_BYTES:,}" for first in grid[:, 0]], size=7)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_ylabel("byte address of the row")
    axes.set_title(
        f"Work-item i (dark) reads float i × ({footprint.stride} + {footprint.padding}). "
        "A black mark starts a cache line.\n"
        f"In global memory: {_count(len(footprint.lines), 'line')} of {footprint.line_bytes} "
        f"bytes touched (blue), {footprint.share_used:.0%} of it wanted"
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def address_explorer(stride: int = 8, padding: int = 0) -> Knobs:
    """`address_figure` under controls for the stride, the padding, the banks and the line size."""
    Footprint(stride, padding)
    return knobs(
        lambda **values: address_figure(Footprint(**values)),
        stride=(sorted({*range(65), stride}), stride),
        padding=(sorted({*range(9), padding}), padding),
        banks=([16, 32], 32),
        line_bytes=([32, 64, 128], 128),
    )
