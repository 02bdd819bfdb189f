"""A device among the catalogue's."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from clawkit.devices.reports.catalogue import find_entry, load_catalogue
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.peak import estimate_peak
from clawkit.measure.hardware.roofline import Roofs
from clawkit.view.style import COLORS, MUTED, new_figure, plain
from clawkit.view.tables import format_cell

__all__ = ["catalogue_figure"]

_VENDORS = {"NVIDIA": COLORS[2], "AMD": COLORS[1], "Intel": COLORS[0], "Apple": COLORS[3]}


def catalogue_figure(*devices: Roofs | DeviceReport) -> Figure:
    """Every entry by its two roofs, with a star for each of `devices`.

    A report is drawn at its model's entry, or else as a line at its peak on paper.
    """
    figure, axes = new_figure(size=(8.4, 4.8))
    entries = load_catalogue()
    for vendor, color in (_VENDORS | {"others": MUTED}).items():
        own = [e for e in entries if (e.vendor if e.vendor in _VENDORS else "others") == vendor]
        x, y = [e.gb_per_s for e in own], [e.gflop_per_s for e in own]
        faces = ["white" if e.basis == "datasheet" else color for e in own]
        axes.scatter(x, y, 14, facecolors=faces, edgecolors=color, linewidths=0.7, alpha=0.8)
        axes.plot([], [], "o", color=color, markersize=4, label=vendor)
    axes.plot([], [], "o", color=MUTED, mfc="none", markersize=4, label="hollow: datasheet")
    for ridge in (1, 10, 100):
        axes.plot([0.5, 1e4], [0.5 * ridge, 1e4 * ridge], ":", color=MUTED, linewidth=0.8)
        axes.text(1.05e4, 1e4 * ridge, f"ridge {ridge}", size=8, color=MUTED, va="center")
    for device, ink in zip(devices, ("black", COLORS[4], COLORS[5]) * len(devices), strict=False):
        name = device.origin.device if isinstance(device, Roofs) else device.title
        point = device if isinstance(device, Roofs) else find_entry(device)
        if point:
            star = {"markersize": 15, "color": ink, "mec": "white", "label": plain(name[:44])}
            axes.plot(point.gb_per_s, point.gflop_per_s, "*", **star)
        elif isinstance(device, DeviceReport) and (peak := estimate_peak(device)):
            axes.axhline(peak.gflop_per_s, color=ink, label=plain(f"{name[:34]}, on paper"))
        else:
            axes.plot([], [], " ", label=plain(f"{name[:30]}: too little is known"))
    axes.set(xscale="log", yscale="log", xlabel="memory roof (GB/s)", ylabel="FP32 roof (GFLOP/s)")
    axes.set_xlim(right=3.5e4)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: format_cell(float(value))))
    axes.set_title(f"Published figures for {len(entries)} devices")
    axes.legend(loc="lower right", fontsize=8)
    axes.grid()
    return figure
