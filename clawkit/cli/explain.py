"""`clawkit explain`."""

from __future__ import annotations

from dataclasses import asdict

import click

from clawkit.cli.options import echo_json, json_option


@click.command("explain", context_settings={"ignore_unknown_options": True})
@click.argument("code", nargs=-1)
@json_option
def command(code: tuple[str, ...], as_json: bool) -> None:
    """Explain an OpenCL error: CODE is a number, a name or a message. Without one, list all."""
    from clawkit.runtime.error_codes import error_codes, explain_error

    entries = [explain_error(" ".join(code))] if code else error_codes()
    if as_json:
        echo_json({"errors": [asdict(entry) for entry in entries]})
    else:
        click.echo("\n\n".join(map(repr, entries)))
