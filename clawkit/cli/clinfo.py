"""`clawkit clinfo`."""

from __future__ import annotations

import dataclasses
import io
import os
import shutil
import stat
import sys
import textwrap
import threading
from typing import TYPE_CHECKING, Any

import click

from clawkit.cli.options import echo_json, json_option

if TYPE_CHECKING:
    from clawkit.devices.reports.device_report import DeviceReport

_PATIENCE_SECONDS = 4


@click.command("clinfo")
@click.argument("file", required=False)
@json_option
def command(file: str | None, as_json: bool) -> None:
    """Explain this machine's devices, or those in a saved clinfo report.

    FILE is the output of clinfo (plain, --raw, --json or -l) or of AMD's clinfo. Pipe a report
    in, or give - and paste it.
    """
    from clawkit.devices.reports.clinfo import parse_clinfo, report_of
    from clawkit.devices.reports.pasted import read_report

    content = _piped() if file is None else read_report(file)
    if content is None:
        from clawkit.devices.discovery import list_devices

        devices = [report_of(device) for device in list_devices()]
    else:
        devices = parse_clinfo(content)
    if as_json:
        echo_json({"devices": [_as_json(device) for device in devices]})
        return
    where = "This machine" if content is None else "The report"
    click.echo(f"{where} has {len(devices) or 'no'} OpenCL device{'s' * (len(devices) != 1)}.")
    if not devices:
        click.echo("Run `clawkit doctor` on that machine: it finds out why, and gives the fix.")
    for device in devices:
        click.echo(_explanation(device))


def _piped() -> bytes | None:
    """What is piped in, if anything. A script can leave a pipe open that nothing writes to."""
    from clawkit.devices.reports.pasted import read_report

    try:
        descriptor = sys.stdin.fileno()
        mode = os.fstat(descriptor).st_mode
    except (AttributeError, OSError, io.UnsupportedOperation):
        return None
    if not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode)):
        return None
    first: list[bytes] = []
    reader = threading.Thread(target=lambda: first.append(os.read(descriptor, 1)), daemon=True)
    reader.start()
    reader.join(_PATIENCE_SECONDS)
    if not first:
        click.echo("clawkit: nothing came through the pipe; give - to wait for it.", err=True)
    return first[0] + read_report("-") if first and first[0] else None


def _as_json(device: DeviceReport) -> dict[str, Any]:
    from clawkit.devices.reports.catalogue import place_report
    from clawkit.devices.reports.peak import estimate_peak

    peak, placement = estimate_peak(device), place_report(device)
    return dataclasses.asdict(device) | {
        "estimated_gflop_per_s": peak.gflop_per_s if peak else None,
        "catalogue": dataclasses.asdict(placement) if placement else None,
    }


def _explanation(device: DeviceReport) -> str:
    from clawkit.devices.reports.catalogue import place_report
    from clawkit.devices.reports.explain import explain

    width = min(max(shutil.get_terminal_size((120, 24)).columns, 80), 140)
    lines = ["", click.style(device.title, bold=True)]
    rows = explain(device)
    for label, value, meaning in (row for row in rows if row.value is not None):
        start = f"  {label:<22}{value:<17} "
        if len(start) > 42:
            lines.append(start.rstrip())
            start = " " * 42
        lines.append(
            textwrap.fill(meaning, width, initial_indent=start, subsequent_indent=" " * 42)
        )
    if device.compute_units is None or device.global_mem_bytes is None:
        lines.append("  The report says no more; the whole output of plain `clinfo` does.")
    if placement := place_report(device):
        lines.append(textwrap.indent(textwrap.fill(f"Among others: {placement}", width - 2), "  "))
    return "\n".join(lines)
