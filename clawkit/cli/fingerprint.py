"""`clawkit fingerprint`."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import click

from clawkit.cli.options import FILE, device_option, echo_json, force_option, json_option
from clawkit.errors import ClawkitError


@click.command("fingerprint")
@device_option
@click.option(
    "--gpu-file", type=FILE, help="Also describe this GPU for the profiler, in this file."
)
@force_option
@json_option
def command(device: str | None, gpu_file: Path | None, force: bool, as_json: bool) -> None:
    """Measure the device and print it as a row for data/device_fingerprint.yaml."""
    from clawkit import storage
    from clawkit.devices.discovery import device_kind
    from clawkit.measure.hardware.fingerprint import fingerprint
    from clawkit.profiler.calibration import measure_gpu
    from clawkit.runtime.queues import make_queue

    queue = make_queue(device)
    if gpu_file:
        storage.require_own([gpu_file], storage.json_mark("measurement", '"type": "Gpu"'), force)
        if device_kind(queue.device) != "gpu":
            raise ClawkitError(
                f"{queue.device.name.strip()} is no GPU.", "Choose one with --device."
            )
    click.echo(f"Measuring {queue.device.name.strip()}; keep the machine idle.", err=True)
    entry = fingerprint(queue)
    if gpu_file:
        measure_gpu(queue).save(gpu_file)
    if as_json:
        echo_json(dataclasses.asdict(entry))
    else:
        click.echo(entry.to_yaml(), nl=False)
