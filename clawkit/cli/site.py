"""`clawkit site`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit.cli.options import FOLDER, force_option


@click.command("site")
@click.argument("folder", type=FOLDER, default="site")
@click.option(
    "--notebooks",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Executed lessons to use instead of the course's, as from `clawkit refresh --out`.",
)
@force_option
def command(folder: Path, notebooks: Path | None, force: bool) -> None:
    """Write the executed course and the manual to FOLDER (default: site) as static pages."""
    from clawkit.workshop.publishing.site import build_site

    pages = build_site(folder, notebooks, force)
    click.echo(f"Wrote {len(pages)} pages. Open {folder / 'index.html'}")
