"""`clawkit lbm scaling`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit import storage
from clawkit.cli.options import FILE, device_option, echo_json, force_option, json_option
from clawkit.rounding import format_number

_SIDE = click.IntRange(4, 2**16)


@click.command("scaling")
@click.option("--size", type=_SIDE, default=48, show_default=True, help="Cells along x and y.")
@click.option("--planes", type=_SIDE, default=1024, show_default=True, help="Planes on each rank.")
@click.option("--out", type=FILE, help="Also store the results in this file, as a measurement.")
@device_option
@json_option
@force_option
def command(
    size: int, planes: int, out: Path | None, device: str | None, as_json: bool, force: bool
) -> None:
    """Under mpiexec: measure the ranks' latency, bandwidth and weak-scaling efficiency."""
    from clawkit.lbm.parallel.ranks import Ranks
    from clawkit.lbm.parallel.scaling import measure_scaling
    from clawkit.runtime.queues import make_queue

    ranks = Ranks.launched()
    with ranks.ending_together():
        if out and not ranks.rank:
            storage.require_own([out], storage.json_mark("measurement", '"type": "Scaling"'), force)
        result = measure_scaling(make_queue(ranks.device(device)), ranks, (planes, size, size))
    if ranks.rank:
        return
    if as_json:
        echo_json(result.to_dict() | {"efficiency": result.efficiency})
    else:
        link = result.link
        click.echo(
            f"{result.ranks} ranks; rank 0 has {result.origin}\n"
            f"Messages: {link.latency_seconds * 1e6:.3g} microseconds and "
            f"{link.gb_per_s:.3g} GB/s\n"
            f"MLUPS a rank: {format_number(result.alone_mlups)} alone, "
            f"{format_number(result.apart_mlups)} side by side, "
            f"{format_number(result.together_mlups)} on one flow with a halo of {result.depth}\n"
            f"Weak-scaling efficiency: {result.efficiency:.0%}"
        )
    if out:
        result.save(out)
