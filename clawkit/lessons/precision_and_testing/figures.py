"""Pictures for lesson 15: the bits of each number format, and how sums drift."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from clawkit.view.style import COLORS, MUTED, new_figure

__all__ = ["bit_layouts", "summation_error"]


def bit_layouts() -> Figure:
    """The sign, exponent and fraction bits of FP64, FP32, FP16 and INT8, to scale."""
    figure, axes = new_figure(size=(7.5, 2.5))
    formats = {f"FP{info.bits}": (1, info.nexp, info.nmant) for info in map(np.finfo, "dfe")}
    widths = np.array([*formats.values(), (1, 0, 7)])
    starts = widths.cumsum(axis=1) - widths
    parts = ("sign", "exponent: sets the range", "fraction or integer: sets the digits")
    for index, (part, color) in enumerate(zip(parts, (MUTED, COLORS[1], COLORS[0]), strict=True)):
        bars = axes.barh(
            [*formats, "INT8"], widths[:, index], left=starts[:, index], color=color, label=part
        )
        labels = [str(width) if width > 1 else "" for width in widths[:, index]]
        axes.bar_label(bars, labels, label_type="center", color="white")
    axes.invert_yaxis()
    axes.set_xlabel("bits")
    axes.legend(loc="lower right")
    return figure


def summation_error(dtype: str, values: str) -> Figure:
    """The relative error of sums of growing length, added in one chain and in a tree."""
    rng = np.random.default_rng(15)
    draws: dict[str, Callable[[tuple[int, int]], np.ndarray]] = {
        "random, 0 to 1": lambda size: rng.random(size),
        "all 0.1": lambda size: np.full(size, 0.1),
        "random, both signs": lambda size: rng.normal(size=size),
    }
    x = draws[values]((8, 2**16 if dtype == "float16" else 2**18)).astype(dtype)
    lengths = 2 ** np.arange(1, x.shape[1].bit_length())
    exact = x.cumsum(axis=1, dtype=float)[:, lengths - 1]
    chain, tree, level = x.cumsum(axis=1)[:, lengths - 1], [], x
    for _ in lengths:
        level = level[:, ::2] + level[:, 1::2]
        tree.append(level[:, 0])
    floor = float(np.finfo(dtype).eps) / 100
    figure, axes = new_figure(size=(7.0, 3.4))
    for label, sums in (("one after another", chain), ("tree", np.transpose(tree))):
        error = np.abs((sums - exact) / exact).max(axis=0)
        axes.loglog(lengths, np.maximum(error, floor), "o-", markersize=3.5, label=label)
    axes.axhline(1e-5, color=MUTED, linestyle="--", label="a tolerance of 1e-5")
    axes.set(xlabel="numbers added", ylabel="relative error (worst of 8 sums)")
    axes.set_title(f"Summing in {dtype}")
    axes.legend()
    axes.grid()
    return figure
