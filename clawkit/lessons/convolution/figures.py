"""The picture of lesson 14: an image, unfolded into a matrix."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from clawkit.errors import ClawkitError
from clawkit.view.style import COLORS, new_figure

__all__ = ["unfolding_figure"]

_MARK: dict = {"fill": False, "ec": COLORS[1], "lw": 2.5, "clip_on": False}


def unfolding_figure(output: int = 6, stride: int = 1, padding: int = 0) -> Figure:
    """A 6 x 6 image under a 3 x 3 filter, and its im2col matrix, with one output's patch marked."""
    if not (1 <= stride <= 3 and 0 <= padding <= 2):
        raise ClawkitError("That does not fit the picture.", "Use stride 1 to 3, padding 0 to 2.")
    image = np.pad(np.arange(1, 37).reshape(6, 6), padding)
    patches = np.lib.stride_tricks.sliding_window_view(image, (3, 3))[::stride, ::stride]
    across, columns = len(patches), patches.reshape(-1, 9).T
    output %= across**2
    figure, (left, right) = new_figure(1, 2, (9.6, 3.5), width_ratios=[1, 2.3])
    for axes, values in ((left, image), (right, columns)):
        axes.imshow(np.ma.masked_equal(values, 0), cmap="Blues", vmin=-5, vmax=75)
        axes.set(xticks=[], yticks=[])
        if values.shape[1] <= 36:
            for (row, column), value in np.ndenumerate(values):
                axes.text(column, row, value, ha="center", va="center", size=7.5)
    corner = (output % across * stride - 0.5, output // across * stride - 0.5)
    left.add_patch(Rectangle(corner, 3, 3, **_MARK))
    right.add_patch(Rectangle((output - 0.5, -0.5), 1, 9, **_MARK))
    left.set_title(f"One channel, pixels numbered\nthe patch under output {output}")
    right.set_title(f"Unfolded: {columns.size / 36:.2g} times as many values")
    right.set(xlabel=f"a column for each of the {across} × {across} outputs", ylabel="filter tap")
    return figure
