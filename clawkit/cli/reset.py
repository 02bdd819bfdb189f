"""`clawkit reset`."""

from __future__ import annotations

from pathlib import Path

import click


@click.command("reset")
@click.argument("name")
@click.option(
    "--dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Your working copy, if you are not in it and it is not ./my-course.",
)
def command(name: str, folder: Path | None) -> None:
    """Start the exercise or lesson NAME (saxpy, 03) again, keeping a copy of your work."""
    from clawkit.learn import workcopy
    from clawkit.learn.reset import reset

    folder = (workcopy.enclosing(folder) or folder) if folder else workcopy.default_folder()
    kept = reset(name, folder)
    click.echo(f"The progress of {name} is reset.")
    if not workcopy.is_copy(folder):
        click.echo(f"No notebook was changed: {folder} is no working copy. Name yours with --dir.")
    elif any(path.suffix == ".ipynb" for path in kept):
        click.echo(f"So is the notebook in {folder}.")
        click.echo("If it is open, choose File > Reload Notebook from Disk.")
    for path in kept:
        click.echo(f"Kept: {path}")
