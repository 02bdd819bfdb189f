"""The `clawkit` command. Each subcommand is `command` in the module of its name."""

from __future__ import annotations

import pkgutil
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from clawkit import __version__
from clawkit.errors import ClawkitError
from clawkit.runtime.error_codes import as_clawkit_error


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, and turns errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
        return sorted(name for name in names if name not in ("main", "options"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"clawkit.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)
        except ClawkitError as error:
            click.echo(f"clawkit: {error}", err=True)
            ctx.exit(2)
        except Exception as error:
            # Recognised by its module, because pyopencl may not even be importable here.
            if not (type(error).__module__.startswith("pyopencl") and hasattr(error, "code")):
                raise
            click.echo(f"clawkit: {as_clawkit_error(error)}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="clawkit")
def cli() -> None:
    """The tools of the clawkit OpenCL course."""


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"clawkit: warning: {message}\n"
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # Not every console can print µ or ×.
    cli(prog_name="clawkit")
