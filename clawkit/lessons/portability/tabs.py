"""Several listings, one tab each."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import Any

import ipywidgets

from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["listing_tabs"]

_STYLE = "font-size:12px;line-height:1.35;overflow-x:auto;margin:0"


class ListingTabs:
    def __init__(self, listings: Mapping[str, str]) -> None:
        self._pages = {
            title: f'<pre style="{_STYLE}">{escape(text)}</pre>' for title, text in listings.items()
        }
        pages = [ipywidgets.HTML(page) for page in self._pages.values()]
        self.widget = ipywidgets.Tab(children=pages, titles=list(self._pages))

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        html = "".join(
            f"<p><b>{escape(title)}</b></p>{page}" for title, page in self._pages.items()
        )
        return widget_bundle(self.widget, f"<listings: {', '.join(self._pages)}>", html=html)


def listing_tabs(listings: Mapping[str, str]) -> ListingTabs:
    """Texts by title, in tabs; where no kernel is running, one under the other."""
    return ListingTabs(listings)
