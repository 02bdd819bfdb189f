"""Options and printing that several subcommands share."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

device_option = click.option(
    "--device", metavar="NAME", help="Part of the name of the device, or of its platform."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option(
    "--force", is_flag=True, help="Also replace files that this command did not make."
)


def echo_json(document: Any) -> None:
    """Print strict JSON, in which a number that is not finite becomes null."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        if hasattr(value, "tolist"):
            return plain(value.tolist())
        return None if isinstance(value, float) and not math.isfinite(value) else value

    click.echo(json.dumps(plain(document), indent=2))
