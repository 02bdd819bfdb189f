"""A picture of an NDRange: its work-groups, its work-items, and those past the data's edge."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from clawkit.runtime.ranges import round_up
from clawkit.view.style import COLORS, new_figure

__all__ = ["ndrange_figure"]


def ndrange_figure(size: tuple[int, int], group: tuple[int, int]) -> Figure:
    """A small 2D range over data of `size` (width, height), rounded up to whole groups."""
    width, height = map(round_up, size, group)
    figure, axes = new_figure(size=(8.6, 4.3))
    for top in range(0, height, group[1]):
        for left in range(0, width, group[0]):
            colour = COLORS[(left // group[0] + 2 * (top // group[1])) % 5]
            corner = (left - 0.5, top - 0.5)
            axes.add_patch(Rectangle(corner, *group, facecolor=colour, alpha=0.35))
            axes.add_patch(Rectangle(corner, *group, fill=False, linewidth=1.8, zorder=3))
    for y in range(height):
        for x in range(width):
            spare = x >= size[0] or y >= size[1]
            if spare:
                axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, color="white", linewidth=0))
            label = f"{x % group[0]},{y % group[1]}"
            axes.text(x, y, label, ha="center", va="center", size=8, alpha=0.4 if spare else 1)
    groups = f"{width // group[0]}×{height // group[1]} work-groups of {group[0]}×{group[1]}"
    figure.suptitle(
        f"{size[0]}×{size[1]} pixels, {groups}. Each work-item shows its local ID.\n"
        f"White: the {width * height - size[0] * size[1]} work-items that have no pixel.",
        fontsize=10,
    )
    axes.set(
        xlim=(-0.6, width - 0.4),
        ylim=(height - 0.4, -0.6),
        xticks=range(width),
        yticks=range(height),
        xlabel="get_global_id(0)",
        ylabel="get_global_id(1)",
        aspect="equal",
    )
    axes.spines[:].set_visible(False)
    return figure
