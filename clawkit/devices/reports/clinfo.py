"""Device reports: from any clinfo output, or straight from this machine's drivers."""

from __future__ import annotations

import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from clawkit import paths
from clawkit.devices.reports.clinfo_fields import RAW, report_from_raw
from clawkit.devices.reports.clinfo_json import read_json_report
from clawkit.devices.reports.clinfo_text import read_lines
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.pasted import clean_text, read_report
from clawkit.errors import ClawkitError, ClawkitWarning

if TYPE_CHECKING:
    import pyopencl as cl

__all__ = ["parse_clinfo", "read_clinfo", "recorded_clinfo", "report_of"]


def parse_clinfo(content: str | bytes) -> list[DeviceReport]:
    """The devices in clinfo's human, `--raw`, `--json` or `-l` output, or in AMD's clinfo's.

    Prompts, fences, warnings and any common encoding are fine. A report that is cut short gives
    what it holds, and a report of zero platforms an empty list. Other text is refused.
    """
    devices, notes = parse_with_notes(content)
    for note in notes:
        warnings.warn(note, ClawkitWarning, stacklevel=2)
    return devices


def read_clinfo(path: str | Path) -> list[DeviceReport]:
    """`parse_clinfo` for a file of up to 8 MiB."""
    return parse_clinfo(read_report(path))


def recorded_clinfo() -> str:
    """What clinfo printed on the machine of the course's recorded H100: a CPU, then the GPU."""
    return (paths.DATA / "captures" / "nvidia-h100-clinfo.txt").read_text(encoding="utf-8")


def parse_with_notes(content: str | bytes) -> tuple[list[DeviceReport], list[str]]:
    """The devices, and a sentence for each sign that the report is incomplete."""
    text = clean_text(content)
    in_json, reading = read_json_report(text), read_lines(text)
    if in_json is not None:
        in_lines = reading.devices if reading.recognised else []
        names = {device.name for device in in_json}
        return in_json + [device for device in in_lines if device.name not in names], []
    if not reading.recognised:
        problem = "is empty" if not text.strip() else "is not a clinfo report"
        raise ClawkitError(
            f"The text {problem}: it lists no OpenCL platform or device.",
            "Run `clinfo` (plain, --raw, --json or -l) and pass all of its output. "
            "A clpeak log goes to `clawkit roofline --clpeak`.",
        )
    devices, notes = reading.devices, []
    if (reading.announced or 0) > len(devices):
        notes.append(f"The report announces {reading.announced} devices and shows {len(devices)}.")
    elif reading.platforms and reading.announced is None and not devices:
        notes.append("The report ends before its first device.")
    if reading.cut_field:
        notes.append(
            f"The last line has no line end and may be cut, so its {reading.cut_field} is not used."
        )
    return devices, notes


def report_of(device: cl.Device) -> DeviceReport:
    """The report for a device of this machine, by the same queries that clinfo makes."""
    import pyopencl as cl  # Not above: a saved report can be read where OpenCL cannot be loaded.

    from clawkit.devices.discovery import device_kind

    written, offered = {}, device.extensions
    for label in RAW:
        name = label.removeprefix("CL_").removeprefix("DEVICE_")
        vendor = name.rpartition("_")[2].lower()
        # A driver may answer another vendor's query with nonsense instead of an error.
        if vendor not in ("amd", "nv") or f"cl_{vendor}_device_attribute" in offered:
            with suppress(AttributeError, cl.Error):
                answer = device.get_info(getattr(cl.device_info, name))
                written[label] = str(answer).strip("[]") if type(answer) is list else str(answer)
    reorders = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    return replace(
        report_from_raw(written),
        platform=device.platform.name.strip(),
        type=device_kind(device).replace("simulator", "gpu").upper(),
        local_mem_dedicated=device.local_mem_type == cl.device_local_mem_type.LOCAL,
        out_of_order=bool(device.queue_properties & reorders),
    )
