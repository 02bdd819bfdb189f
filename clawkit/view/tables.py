"""Tables that read well in a notebook, in either theme, and in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from clawkit.rounding import format_number
from clawkit.view.html import render

__all__ = ["table"]


@dataclass(frozen=True, repr=False)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""

    def __repr__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join(filter(None, [self.caption, *text]))

    def _repr_html_(self) -> str:
        return render("notebook/table.html", table=self)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "") -> Table:
    """A table to end a cell with. Numbers are rounded for reading; all text stays text."""
    return Table(tuple(header), tuple(tuple(map(format_cell, row)) for row in rows), caption)


def format_cell(value: object) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return format_number(float(value)) if isinstance(value, Real) else str(value)
