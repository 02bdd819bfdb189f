"""`clawkit record`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit import storage
from clawkit.cli.options import FOLDER, device_option, force_option


@click.command("record")
@click.argument("names", nargs=-1)
@click.option(
    "--out", type=FOLDER, default="recording", show_default=True, help="The folder to write."
)
@click.option("--list", "only_list", is_flag=True, help="Name the experiments and stop.")
@device_option
@force_option
def command(
    names: tuple[str, ...], out: Path, only_list: bool, device: str | None, force: bool
) -> None:
    """Measure what the lessons compare against: everything, or the experiments in NAMES."""
    from clawkit.devices.selection import choose_device
    from clawkit.learn.recordings.record import record
    from clawkit.learn.recordings.registry import experiments

    if only_list:
        click.echo("\n".join(experiments()))
        return
    files = [out / f"{key}.json" for name in names or [""] for key in experiments(name)]
    storage.require_own(files, storage.json_mark("measurement"), force)
    failed = False
    for outcome in record(choose_device(device), out, names):
        click.echo(f"{outcome.name:<40}{outcome.seconds:6.1f} s  {outcome.problem or 'stored'}")
        failed |= bool(outcome.problem)
    if failed:
        raise SystemExit(1)
