"""`clawkit lint`."""

from __future__ import annotations

from dataclasses import asdict

import click

from clawkit.cli.options import echo_json, json_option
from clawkit.errors import ClawkitError


@click.command("lint")
@click.argument("files", nargs=-1, required=True, metavar="FILE.cl...")
@click.option("-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro.")
@click.option("-I", "includes", multiple=True, metavar="FOLDER", help="Look here for headers.")
@click.option(
    "--allow", multiple=True, metavar="NAME", help="Accept this capability or extension too."
)
@json_option
def command(
    files: tuple[str, ...],
    defines: tuple[str, ...],
    includes: tuple[str, ...],
    allow: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check that kernels are portable OpenCL C 1.2. Exit 1 on a finding, 2 on bad input."""
    from tqdm import tqdm

    from clawkit.inspect.lint.gate import lint_file

    findings, errors, checked = [], [], 0
    for file in tqdm(dict.fromkeys(files), unit="file", delay=2, leave=False, disable=None):
        try:
            findings += lint_file(file, defines, includes, allow)
            checked += 1
        except ClawkitError as error:  # One bad file does not hide the findings in the others.
            errors.append(str(error))
    findings, errors = list(dict.fromkeys(findings)), list(dict.fromkeys(errors))
    if as_json:
        echo_json({"files": checked, "findings": list(map(asdict, findings)), "errors": errors})
    elif checked:
        for finding in findings:
            click.echo(finding)
        click.echo(f"{_count(len(findings), 'finding')} in {_count(checked, 'file')}.")
    for message in errors:
        click.echo(f"clawkit: {message}", err=True)
    raise SystemExit(2 if errors else 1 if findings else 0)


def _count(number: int, noun: str) -> str:
    return f"{number or 'No'} {noun}{'' if number == 1 else 's'}"
