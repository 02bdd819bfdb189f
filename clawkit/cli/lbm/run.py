"""`clawkit lbm run`."""

from __future__ import annotations

import math
from typing import Any

import click

from clawkit.cli.options import FILE, device_option, echo_json, force_option, json_option
from clawkit.rounding import format_number

_FINDINGS = ("drag", "lift", "strouhal", "energy", "peak_dissipation")


def _shares(_ctx: click.Context, _param: object, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError as error:
        raise click.BadParameter("give a number for each rank, such as 1,3.") from error


@click.command("run")
@click.argument("case", type=click.Choice(["cavity", "cylinder", "taylor-green", "poiseuille"]))
@click.option("--dim", type=click.IntRange(2, 3), help="2 (the default) or 3.")
@click.option("--re", type=float, help="The Reynolds number: 100, or 5 for poiseuille.")
@click.option(
    "--size",
    type=click.IntRange(2, 2**20),
    help="Fluid cells a side (64), across the cylinder (20), or between the plates (32).",
)
@click.option(
    "--out",
    "outputs",
    type=FILE,
    multiple=True,
    help="A file to write: .npz, .vtk, .vti, .png or .gif. May be repeated.",
)
@click.option("--time", "until", type=float, help="Stop at this time, in units of length/speed.")
@click.option("--steps", type=click.IntRange(0), help="Stop at this step.")
@click.option("--collision", type=click.Choice(["bgk", "trt"]), help="bgk by default.")
@click.option(
    "--storage",
    type=click.Choice(["fp32", "fp16"]),
    help="fp32 by default. fp16 halves the memory, and can be far off in slowly changing flows.",
)
@click.option("--lattice-speed", type=float, help="The flow's speed in cells a step; 0.1 or less.")
@click.option("--mask", type=FILE, help="A .npy array or a picture, to replace the cylinder.")
@click.option("--checkpoint", type=FILE, help="Save the state here: regularly, and on stopping.")
@click.option(
    "--checkpoint-every",
    "checkpoint_seconds",
    type=click.FloatRange(0),
    default=60.0,
    show_default=True,
    metavar="SECONDS",
    help="The wall time between checkpoints.",
)
@click.option("--resume", type=FILE, help="Go on from this checkpoint, with its options.")
@click.option("--tune", is_flag=True, help="Search for the fastest kernel if none is remembered.")
@click.option("--shares", callback=_shares, metavar="A,B,...", help="Each rank's share of the box.")
@device_option
@json_option
@force_option
def command(as_json: bool, **options: Any) -> None:
    """Simulate a flow. Under mpiexec, the ranks split the box.

    A cavity and poiseuille run until they are steady, and exit with 1 if they never are. A
    cylinder runs to time 80 and taylor-green to 10, and store their force or energy history.
    """
    from clawkit.lbm.parallel.ranks import Ranks
    from clawkit.lbm.running.job import SETTINGS, FlowJob, run_flow

    if options["until"] is not None and options["steps"] is not None:
        raise click.UsageError("Give --time or --steps, not both.")
    given = {name: value for name in SETTINGS if (value := options.pop(name)) is not None}
    job, ranks = FlowJob(settings=given, **options), Ranks.launched()
    with ranks.ending_together():
        summary = run_flow(job, ranks)
    if not ranks.rank:
        (echo_json if as_json else _print)(summary)
    if not summary["finished"]:
        if not ranks.rank:
            click.echo(
                "clawkit: the flow did not become steady; give it an end with --time.", err=True
            )
        raise SystemExit(1)


def _print(summary: dict[str, Any]) -> None:
    click.echo(
        f"{summary['case']}: {' x '.join(map(str, summary['shape'][::-1]))} cells with walls, "
        f"Re {summary['re']:g}, tau {summary['tau']:.4f}, Mach {summary['mach']:.2f}, "
        f"{summary['collision'].upper()}, {summary['storage'].upper()}"
    )
    for device, planes in zip(summary["devices"], summary["planes"], strict=True):
        click.echo(f"  {planes:,} planes on {device}")
    speed = f", {format_number(summary['mlups'])} MLUPS" if math.isfinite(summary["mlups"]) else ""
    settled = "Steady or stalled by FP16 rounding at" if summary["caveat"] else "Steady at"
    click.echo(
        f"{settled if summary['steady'] else 'Reached'} time {summary['time']:.4g}, "
        f"step {summary['steps']:,}{speed}"
    )
    for name in _FINDINGS:
        if math.isfinite(summary.get(name, math.nan)):
            click.echo(f"  {name.replace('_', ' ')}: {summary[name]:.5g}")
    for path in summary["files"]:
        click.echo(f"Wrote {path}")
