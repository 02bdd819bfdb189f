"""The device picker: one choice for every notebook and command."""

from __future__ import annotations

import os
from typing import Any

import ipywidgets

from clawkit.devices.discovery import device_key, device_kind, list_devices
from clawkit.devices.selection import choose_device, forget_pick, save_pick, saved_pick
from clawkit.errors import ClawkitError
from clawkit.view.html import fragment, status
from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["device_picker"]

AUTOMATIC = "automatic: the best working device"
_STILL = """<p>{% for label, key in options %}
{{ "◉" if key == chosen else "○" }} {{ label }}<br>{% endfor %}</p>"""


class DevicePicker:
    """`choice` holds a device's key, or "" for automatic; `status` says what follows from it."""

    def __init__(self) -> None:
        self._devices = {device_key(device): device for device in list_devices()}
        self._labels = [(AUTOMATIC, "")]
        self._labels += [(f"{device_kind(d)}: {key}", key) for key, d in self._devices.items()]
        picked = saved_pick()
        self.choice = ipywidgets.RadioButtons(
            options=self._labels,
            value=None if picked and picked not in self._devices else picked or "",
            layout={"width": "max-content"},
        )
        self.status = ipywidgets.HTML(status(self._outcome()))
        self.choice.observe(self._pick, "value")
        self.widget = ipywidgets.VBox([self.choice, self.status])

    def _pick(self, change: dict[str, Any]) -> None:
        self.status.value = "Trying it…"
        try:
            if change["new"]:
                save_pick(choose_device(change["new"]))  # Refuses a device that does not work.
            else:
                forget_pick()
            text = f"Saved. {self._outcome()} Run a notebook again from its top to switch it over."
        except (ClawkitError, OSError) as error:
            text = f"Not saved. {error}"
        self.status.value = status(text)

    def _outcome(self) -> str:
        try:
            text = f"The course uses {device_key(choose_device())}."
        except ClawkitError as error:
            return str(error)
        for variable in ("CLAWKIT_DEVICE", "PYOPENCL_CTX"):
            if os.environ.get(variable, "").strip():
                return f"{text} {variable} is set, and it outranks a pick made here."
        return text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        html = fragment(_STILL, options=self._labels, chosen=self.choice.value)
        return widget_bundle(self.widget, "<device picker>", html=html)


def device_picker() -> DevicePicker:
    """A list of this machine's devices. A click tries one, and saves it as the course's choice."""
    return DevicePicker()
