"""Device reports in a notebook: a diagram, a table of several, and a box to paste more into."""

from __future__ import annotations

import textwrap
from typing import Any

import ipywidgets
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from clawkit.devices.reports.catalogue import place_report
from clawkit.devices.reports.clinfo import parse_with_notes
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.explain import explain
from clawkit.devices.reports.peak import estimate_peak
from clawkit.errors import ClawkitError
from clawkit.storage import MAX_BYTES, decode
from clawkit.view.html import fragment
from clawkit.view.style import LIVE, MUTED, RECORDED, new_figure, plain
from clawkit.view.tables import Table, table
from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["device_diagram", "paste_box"]

_RESULT = """{% for note in notes %}<p><b>{{ note }}</b></p>{% endfor %}
<div class="jp-RenderedHTMLCommon">{% include "notebook/table.html" %}</div>"""
MOST_COLUMNS = 8


def compare_devices(*reports: DeviceReport) -> Table:
    """A column for each device, and a row for each property that at least one of them gives."""
    rows = [
        [lines[0].label, *(line.value for line in lines)]
        for lines in zip(*map(explain, reports), strict=True)
        if any(line.value is not None for line in lines)
    ]
    if any(peaks := [estimate_peak(report) for report in reports]):
        rows.append(["Lanes on paper", *(peak and f"{peak.lanes}: {peak.why}" for peak in peaks)])
    rows.append(["Among others", *(str(place_report(report) or "–") for report in reports)])
    return table(["", *(report.title for report in reports)], rows)


class PasteBox:
    """`text` is the box, `keep` the button, and `result` the table or the reason for none."""

    def __init__(self, reports: tuple[DeviceReport, ...]) -> None:
        self._given, self._kept = list(reports), list(reports)
        self.devices = list(reports)
        self.text = ipywidgets.Textarea(
            placeholder="Paste the output of clinfo here: plain, --raw, --json, -l or AMD's.",
            layout={"width": "98%", "height": "7em"},
        )
        self.keep = ipywidgets.Button(description="Keep, paste another", layout={"width": "auto"})
        self.reset = ipywidgets.Button(description="Start again")
        self.upload = ipywidgets.FileUpload(description="Upload", layout={"width": "auto"})
        self.result = ipywidgets.HTML(layout={"overflow": "auto"})
        self.text.observe(lambda _: self._show(), "value")
        self.keep.on_click(lambda _: self._restart(self.devices))
        self.reset.on_click(lambda _: self._restart(self._given))
        self.upload.observe(self._take_upload, "value")
        buttons = ipywidgets.HBox([self.upload, self.keep, self.reset])
        self.widget = ipywidgets.VBox([self.text, buttons, self.result])
        self._show()

    def _take_upload(self, _change: object) -> None:
        for file in self.upload.value:
            self.text.value = decode(bytes(file["content"][: MAX_BYTES + 1]))

    def _restart(self, kept: list[DeviceReport]) -> None:
        self._kept = list(kept)
        self.text.value = ""
        self._show()

    def _show(self) -> None:
        pasted: list[DeviceReport] = []
        notes: list[str] = []
        if self.text.value.strip():
            try:
                pasted, notes = parse_with_notes(self.text.value)
                if not pasted:
                    notes.append("That report has no device; `clawkit doctor` there says why.")
                notes += [
                    f"{one.title} is in the table already." for one in pasted if one in self._kept
                ]
            except ClawkitError as error:
                notes = [error.cause, error.remedy]
        self.devices = list(dict.fromkeys(self._kept + pasted))  # Identical cards share a column.
        if len(self.devices) > MOST_COLUMNS:
            notes.append(f"Only the last {MOST_COLUMNS} of {len(self.devices)} devices are shown.")
        shown = compare_devices(*self.devices[-MOST_COLUMNS:])
        self.result.value = fragment(_RESULT, notes=notes, table=shown)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        still = "<p><i>Run this cell for a box to paste reports into.</i></p>" + self.result.value
        return widget_bundle(self.widget, "<paste box and table of devices>", html=still)


def paste_box(*reports: DeviceReport) -> PasteBox:
    """A table of `reports` that gains a column for each device in whatever is pasted above it."""
    return PasteBox(reports)


def device_diagram(report: DeviceReport, recorded: DeviceReport | None = None) -> Figure:
    """OpenCL's picture of a device, filled in with a report's figures."""
    panels = [(report, LIVE, "Your device")]
    panels += [(recorded, RECORDED, f"Recorded, driver {recorded.driver}")] if recorded else []
    figure, grid = new_figure(1, len(panels), (4.8 * len(panels), 3.9), squeeze=False)
    for axes, (shown, color, role) in zip(grid[0], panels, strict=True):
        _draw_device(axes, shown, color)
        axes.set_title(plain(f"{role}:\n{textwrap.shorten(shown.title, 50, placeholder='…')}"))
    return figure


def _draw_device(axes: Axes, report: DeviceReport, color: str) -> None:
    known = {line.label: line.value or "?" for line in explain(report)}

    def box(x: float, y: float, width: float, height: float, text: str, fill: float) -> None:
        axes.add_patch(Rectangle((x, y), width, height, fc=(color, fill), ec=color))
        axes.text(x + width / 2, y + height / 2, text, ha="center", va="center", size=8.5)

    axes.set(xlim=(-1, 101), ylim=(-1, 101))
    axes.set_axis_off()
    units = report.compute_units or 2
    for index, x in enumerate((0, 54)[:units]):
        box(x, 52, 46, 48, "", 0.04)
        name = f"compute unit {units if index else 1} of {known['Compute units']}"
        axes.text(x + 23, 95, name, ha="center", va="center", size=8.5, weight="bold")
        box(
            x + 3, 72, 40, 17, f"a work-group of up to\n{known['Largest work-group']} work-items", 0
        )
        local = f"local memory: {known['Local memory']}\n({known['Local memory is']})"
        box(x + 3, 55, 40, 14, local, 0.2)
        axes.plot([x + 23] * 2, [52, 46], color=MUTED)
    axes.text(50, 76, "…" if units > 2 else "", ha="center")
    box(0, 36, 100, 10, f"cache, in lines of {known['Cache line']}", 0.1)
    axes.plot([50, 50], [36, 32], color=MUTED)
    memory = f"global memory: {known['Global memory']}\nlargest buffer: {known['Largest buffer']}"
    box(0, 16, 100, 16, memory, 0.2)
    if report.unified_memory:
        box(0, 0, 100, 16, "the host's memory: the same chips", 0.2)
    else:
        axes.annotate("", (50, 16), (50, 7), arrowprops={"arrowstyle": "<->", "color": MUTED})
        axes.text(53, 11.5, "a bus", va="center", size=8.5)
        box(0, 0, 100, 7, "the host's memory", 0)
