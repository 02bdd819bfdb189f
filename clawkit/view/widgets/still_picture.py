"""A widget together with what a reader sees in its place when no kernel is running."""

from __future__ import annotations

import base64
from typing import Any

import ipywidgets

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"


def widget_bundle(
    widget: ipywidgets.Widget, text: str, *, png: bytes | None = None, html: str | None = None
) -> dict[str, Any]:
    """The value for `_repr_mimebundle_`. nbval compares `text`, so keep it device-neutral."""
    bundle: dict[str, Any] = {
        "text/plain": text,
        WIDGET_MIME: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id},
    }
    if png:
        bundle["image/png"] = base64.b64encode(png).decode()
    if html:
        bundle["text/html"] = html
    return bundle
