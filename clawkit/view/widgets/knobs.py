"""Something to turn: controls above a figure that is drawn again whenever one moves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from clawkit.errors import ClawkitError
from clawkit.view.html import status
from clawkit.view.style import to_png
from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["knobs"]


class Knobs:
    """`controls` holds the widgets by name, `image` the picture and `message` any error."""

    def __init__(self, draw: Callable[..., Figure], controls: dict[str, Any]) -> None:
        self._draw = draw
        self.controls = {name: _control(name, spec) for name, spec in controls.items()}
        self.image = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        self.message = ipywidgets.HTML()
        self.image.value = self._render()  # A failure here fails the cell, so tests see it.
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        row = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([row, self.message, ipywidgets.Box([self.image])])

    def _render(self) -> bytes:
        return to_png(self._draw(**{name: c.value for name, c in self.controls.items()}))

    def _redraw(self, _change: object) -> None:
        try:
            self.image.value = self._render()
            self.message.value = ""
        except Exception as error:  # Raised from a callback, it would reach only the log console.
            self.message.value = status(str(error) or type(error).__name__, bad=True)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        text = f"<figure with controls: {', '.join(self.controls)}>"
        return widget_bundle(self.widget, text, png=bytes(self.image.value))


def knobs(draw: Callable[..., Figure], **controls: Any) -> Knobs:
    """Show `draw(**values)` under a control for each keyword.

    A list of numbers makes a slider, another list a menu, a bool a tick box; a `(list, start)`
    pair sets the first value, and any ipywidgets control is used as it is.
    """
    return Knobs(draw, controls)


def _control(name: str, spec: Any) -> Any:
    if isinstance(spec, ipywidgets.Widget):
        return spec
    common = {"description": name.replace("_", " "), "style": {"description_width": "initial"}}
    if isinstance(spec, bool):
        return ipywidgets.Checkbox(spec, **common)
    paired = isinstance(spec, tuple) and len(spec) == 2 and isinstance(spec[0], list | range)
    options = list(spec[0] if paired else spec)
    if not options:
        raise ClawkitError(f"The control {name!r} has no values.", "Give it at least one.")
    start = spec[1] if paired else options[0]
    if all(isinstance(option, int | float) for option in options):
        return ipywidgets.SelectionSlider(
            options=options, value=start, continuous_update=False, **common
        )
    return ipywidgets.Dropdown(options=options, value=start, **common)
