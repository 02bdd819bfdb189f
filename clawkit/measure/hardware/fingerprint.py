"""This machine's device as an entry for the catalogue."""

from __future__ import annotations

import re

import pyopencl as cl

from clawkit import __version__
from clawkit.devices.reports.catalogue import Entry
from clawkit.devices.reports.clinfo import report_of
from clawkit.measure.hardware.roofline import measure_roofs
from clawkit.measure.hardware.traits import measure_traits

__all__ = ["fingerprint"]

_VENDORS = {
    "NVIDIA": "nvidia",
    "AMD": "amd|advanced micro",
    "Intel": "intel",
    "Apple": "apple",
    "Qualcomm": "qualcomm",
    "Arm": r"\barm\b|mali",
}


def fingerprint(queue: cl.CommandQueue) -> Entry:
    """Measure the queue's device. The entry holds nothing that identifies a person or a machine."""
    report, roofs = report_of(queue.device), measure_roofs(queue)
    # The name comes first: a CPU runtime gives its own maker as the vendor of any processor.
    makers = (
        vendor
        for text in (report.title, report.vendor or "")
        for vendor, pattern in _VENDORS.items()
        if re.search(pattern, text, re.IGNORECASE)
    )
    has_pci_id = report.type == "GPU" and report.vendor_id and report.pci_device_id
    caveat = ", disturbed by other work" if roofs.disturbed else ""
    return Entry(
        name=report.board_name or report.title,
        vendor=next(makers, report.vendor or "unknown"),
        kind=roofs.origin.kind,
        basis="clawkit",
        gb_per_s=float(f"{roofs.gb_per_s:.4g}"),
        gflop_per_s=float(f"{roofs.gflop_per_s:.4g}"),
        reported_name=report.name,
        platform=report.platform,
        driver=report.driver,
        compute_units=report.compute_units,
        max_work_group_size=report.max_work_group_size,
        cache_line_bytes=report.cache_line_bytes or None,
        local_mem_banks=report.local_mem_banks or measure_traits(queue).banks,
        pci_ids=(f"{report.vendor_id:04x}:{report.pci_device_id:04x}",) if has_pci_id else None,
        source=f"clawkit {__version__} fingerprint, {roofs.origin.date}{caveat}",
    )
