"""A report as one HTML file that needs nothing else."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from clawkit.view.html import render
from clawkit.view.source import Listing
from clawkit.view.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["html_page"]


def html_page(title: str, lead: str, sections: Mapping[str, str | Table | Listing | Figure]) -> str:
    """A page with a heading over each text, table, listing or figure. All text stays text."""
    return render("report.html", title=title, lead=lead, sections=sections, png=_png)


def _png(figure: Figure) -> bytes:
    from clawkit.view.style import to_png

    return to_png(figure)
