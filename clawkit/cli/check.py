"""`clawkit check`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit.cli.options import device_option, echo_json, json_option


@click.command("check")
@click.argument("exercise")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@device_option
@json_option
def command(exercise: str, file: Path, device: str | None, as_json: bool) -> None:
    """Judge the answer in FILE. Exits 0 for a pass, 1 for a wrong answer, 2 for bad usage."""
    from clawkit.learn.checking.checker import check, read_answer, tidy
    from clawkit.learn.progress import note

    source = tidy(read_answer(file))
    verdict = check(exercise, file if file.is_file() else source, device)  # A pipe reads once.
    note(exercise, verdict, source)
    if as_json:
        fields = {name: value for name, value in vars(verdict).items() if name != "picture"}
        echo_json({"passed": verdict.passed, **fields, "text": repr(verdict)})
    else:
        click.echo(repr(verdict))
    raise SystemExit(0 if verdict.passed else 1)
