"""`clawkit roofline`."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clawkit import storage
from clawkit.cli.options import FILE, device_option, echo_json, force_option, json_option
from clawkit.rounding import format_number

if TYPE_CHECKING:
    from clawkit.measure.hardware.roofline import Roofs

_CREATOR = "Made by clawkit roofline"


@click.command("roofline")
@click.option(
    "--clpeak", metavar="FILE", help="Read a clpeak log (text, XML or JSON; - for stdin)."
)
@click.option(
    "--out", metavar="FIG", type=FILE, help="Draw the roofline to a .png, .svg or .pdf file."
)
@device_option
@json_option
@force_option
def command(
    clpeak: str | None, out: Path | None, device: str | None, as_json: bool, force: bool
) -> None:
    """Measure the device's memory and FP32 ceilings, or read them from a clpeak log."""
    from clawkit.devices.reports.catalogue import place

    storage.require_own(filter(None, [out]), _CREATOR, force)
    roofs = _measured(device) if clpeak is None else _from_log(clpeak, device)
    placement = place(roofs.gflop_per_s, roofs.gb_per_s, roofs.source or "measured")
    if out:
        from clawkit.view.figures.roofline import roofline_figure
        from clawkit.view.style import save_figure

        save_figure(roofline_figure(roofs), out, _CREATOR)
    if as_json:
        echo_json(
            {
                "device": roofs.origin.device,
                "platform": roofs.origin.platform,
                "driver": roofs.origin.driver,
                "source": roofs.source or "measured",
                "gb_per_s": roofs.gb_per_s,
                "gflop_per_s": roofs.gflop_per_s,
                "ridge_flop_per_byte": roofs.ridge,
                "copy_gb_per_s": roofs.copy_gb_per_s,
                "catalogue": dataclasses.asdict(placement),
            }
        )
        return
    copy = f" (a copy kernel: {format_number(roofs.copy_gb_per_s)})" if roofs.copy_gb_per_s else ""
    click.echo(
        f"{roofs.origin.device}, driver {roofs.origin.driver or 'unknown'}\n"
        f"  memory roof   {format_number(roofs.gb_per_s)} GB/s{copy}\n"
        f"  compute roof  {format_number(roofs.gflop_per_s)} GFLOP/s in FP32\n"
        f"  ridge         {roofs.ridge:.3g} FLOP per byte; below it, memory is the limit\n"
        f"{placement}"
    )


def _measured(device: str | None) -> Roofs:
    from clawkit.measure.hardware.roofline import measure_roofs
    from clawkit.runtime.queues import make_queue

    roofs = measure_roofs(make_queue(device))
    if roofs.disturbed:
        click.echo("clawkit: other work disturbed this run; the roofs may be too low.", err=True)
    return roofs


def _from_log(file: str, device: str | None) -> Roofs:
    from clawkit.devices.reports.clpeak import choose_result, read_clpeak
    from clawkit.measure.hardware.roofline import Roofs

    results = read_clpeak(file)
    chosen = choose_result(results, device)
    if others := [name for name in dict.fromkeys(map(str, results)) if name != str(chosen)]:
        click.echo(f"Using {chosen}. With --device, also: {'; '.join(others)}.", err=True)
    return Roofs.from_clpeak(chosen)
