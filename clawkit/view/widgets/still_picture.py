"""A widget together with what a reader sees in its place when no kernel is running."""

from __future__ import annotations

import base64
from typing import Any

import ipywidgets
from IPython.display import DisplayHandle, display

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
_MARK = "clawkit_has_still"


def widget_bundle(
    widget: ipywidgets.Widget, text: str, *, png: bytes | None = None, html: str | None = None
) -> dict[str, Any]:
    """The value for `_repr_mimebundle_`. nbval compares `text`, so keep it device-neutral."""
    bundle: dict[str, Any] = {
        "text/plain": text,
        WIDGET_MIME: {
            "version_major": 2,
            "version_minor": 0,
            "model_id": widget.model_id,
            _MARK: True,
        },
    }
    if png:
        bundle["image/png"] = base64.b64encode(png).decode()
    if html:
        bundle["text/html"] = html
    return bundle


class KeptCurrent:
    """For a widget whose still picture follows what the learner does, and so is saved with it."""

    _shown: DisplayHandle | None = None

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        self._shown = display(self._repr_mimebundle_(), raw=True, display_id=True)

    def _update_still(self, _change: object = None) -> None:
        if self._shown:
            self._shown.update(self._repr_mimebundle_(), raw=True)


def leave_stills(cells: list[dict[str, Any]]) -> bool:
    """Reduce each of clawkit's widgets in `cells` to its still picture. True if there was one."""
    bundles = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    ours = [bundle for bundle in bundles if _MARK in bundle.get(WIDGET_MIME, {})]
    for bundle in ours:
        del bundle[WIDGET_MIME]
    return bool(ours)
