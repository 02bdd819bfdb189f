"""HTML pages, from the templates in `data/pages/`. A value is text unless marked `safe` there."""

from __future__ import annotations

import jinja2

from clawkit import paths
from clawkit.view.tables import format_cell

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(paths.DATA / "pages"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters["figure"] = format_cell


def render(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values)
