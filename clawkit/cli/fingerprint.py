"""`clawkit fingerprint`."""

from __future__ import annotations

import dataclasses

import click

from clawkit.cli.options import device_option, echo_json, json_option


@click.command("fingerprint")
@device_option
@json_option
def command(device: str | None, as_json: bool) -> None:
    """Measure the device and print it as a row for data/device_fingerprint.yaml."""
    from clawkit.measure.hardware.fingerprint import fingerprint
    from clawkit.runtime.queues import make_queue

    queue = make_queue(device)
    click.echo(f"Measuring {queue.device.name.strip()}; keep the machine idle.", err=True)
    entry = fingerprint(queue)
    if as_json:
        echo_json(dataclasses.asdict(entry))
    else:
        click.echo(entry.to_yaml(), nl=False)
