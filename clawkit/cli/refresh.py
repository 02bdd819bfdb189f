"""`clawkit refresh`."""

from __future__ import annotations

import time
from pathlib import Path

import click

from clawkit import storage
from clawkit.cli.options import FOLDER, device_option, force_option
from clawkit.errors import ClawkitError


@click.command("refresh")
@click.argument("lessons", nargs=-1)
@click.option(
    "--out", type=FOLDER, help="Write the executed lessons to this folder instead of in place."
)
@device_option
@force_option
def command(lessons: tuple[str, ...], out: Path | None, device: str | None, force: bool) -> None:
    """Run the course's lessons (all, or those numbered LESSONS) and store their outputs."""
    from clawkit.devices.discovery import device_key
    from clawkit.devices.selection import choose_device
    from clawkit.workshop.publishing.refresh import MARK, find_lessons, refresh

    chosen = find_lessons(lessons)
    if out:
        storage.require_own([out / lesson.name for lesson in chosen], MARK, force)
    key = device_key(choose_device(device))
    failed = False
    for lesson in chosen:
        start = time.perf_counter()
        try:
            refresh(lesson, key, out)
        except ClawkitError as error:
            click.echo(error, err=True)
            failed = True
        else:
            click.echo(f"{lesson.name:<44}{time.perf_counter() - start:6.1f} s")
    if failed:
        raise SystemExit(1)
