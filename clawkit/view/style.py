"""One look for every figure, legible on a light or a dark page."""

from __future__ import annotations

import io
import textwrap
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from PIL import Image

from clawkit import storage
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError

__all__ = ["new_figure"]

# The Okabe-Ito palette, which readers with any common colour blindness can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#B8A800")
LIVE, RECORDED, MUTED = COLORS[0], COLORS[1], "#777777"

_STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",  # Opaque, so that black text survives a dark theme.
    "savefig.facecolor": "white",
    "figure.dpi": 96,
    "figure.figsize": (7.5, 3.4),
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLORS),
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


def apply_style() -> None:
    mpl.rcParams.update(_STYLE)


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7.5, 3.4), **grid: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, without pyplot's global state. End a cell with the figure to show it."""
    apply_style()
    figure = Figure(figsize=size)
    return figure, figure.subplots(rows, columns, **grid)


def plain(text: str) -> str:
    """Users' text for a label: matplotlib would read what stands between dollars as a formula."""
    return text.replace("$", r"\$")


def origin_label(origin: Origin, recorded: bool) -> str:
    """A panel's title: which device this is, and whether it was measured just now."""
    name, driver = (
        textwrap.shorten(text, 40, placeholder="…") for text in (origin.device, origin.driver)
    )
    if recorded:
        return plain(f"Recorded: {name}\ndriver {driver}, {origin.date}")
    return plain(f"Your device: {name}\nmeasured live")


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG with a palette, a third of the size of a true-colour one."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", pil_kwargs={"compress_level": 0})
    picture = Image.open(full).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(small, "png")
    return small.getvalue()


def save_figure(figure: Figure, path: Path, creator: str = "clawkit") -> None:
    """Write a figure atomically, in the format that the suffix names, signed by `creator`."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
        raise ClawkitError(
            f"Cannot tell a picture format from {path.name!r}.", "End it in .png, .svg or .pdf."
        )
    with storage.replacing(path) as scratch:
        if path.suffix.lower() in (".jpg", ".jpeg"):
            figure.savefig(scratch, dpi=144, pil_kwargs={"comment": creator})
        else:
            figure.savefig(scratch, dpi=144, metadata={"Creator": creator})
