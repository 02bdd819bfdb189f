"""`clawkit progress`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit import storage
from clawkit.cli.options import FILE, echo_json, force_option, json_option


@click.command("progress")
@click.option("--out", type=FILE, help="Also write a copy of your progress file, to hand in.")
@json_option
@force_option
def command(out: Path | None, as_json: bool, force: bool) -> None:
    """Show which exercises you have solved."""
    from dataclasses import asdict

    from clawkit.learn.bank import by_lesson
    from clawkit.learn.progress import FORMAT_VERSION, Record, load_progress, now

    progress = load_progress()
    if out:
        storage.require_own([out], storage.json_mark("progress"), force)
        progress.save(out)
    if not as_json:
        click.echo(repr(progress))
        return
    records = {
        exercise.name: {"lesson": lesson, **asdict(progress.exercises.get(exercise.name, Record()))}
        for lesson, exercises in by_lesson().items()
        for exercise in exercises
    }
    solved = sum(record["solved"] for record in records.values())
    header = {"format": "clawkit.progress", "version": FORMAT_VERSION, "learner": progress.learner}
    echo_json(
        {**header, "date": now(), "solved": solved, "total": len(records), "exercises": records}
    )
