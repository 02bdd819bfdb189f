"""`clawkit lbm`."""

from __future__ import annotations

import click

from clawkit.cli.lbm import bench, run, scaling, validate

_PARTS = (run, validate, bench, scaling)


@click.group("lbm", commands=[part.command for part in _PARTS])
def command() -> None:
    """The lattice Boltzmann solver: run a flow, validate it, or measure its speed."""
