"""`clawkit lbm bench`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import click

from clawkit.cli.options import device_option, echo_json, json_option
from clawkit.errors import ClawkitError
from clawkit.rounding import format_number, format_share

if TYPE_CHECKING:
    from clawkit.lbm.tuning.benchmark import SolverBenchmark


@click.command("bench")
@click.option(
    "--size",
    default="256",
    show_default=True,
    metavar="N",
    help="Cells a side, or each side with x first, as in 250x251x253.",
)
@click.option("--dim", type=click.IntRange(2, 3), default=3, show_default=True, help="For one N.")
@click.option("--storage", type=click.Choice(["fp32", "fp16"]), default="fp32", show_default=True)
@click.option(
    "--case", type=click.Choice(["periodic", "cavity"]), default="periodic", show_default=True
)
@click.option(
    "--collision",
    type=click.Choice(["bgk", "trt", "regularised", "smagorinsky"]),
    default="bgk",
    show_default=True,
)
@click.option("--dither", is_flag=True, help="Round FP16 storage at random, as `lbm run` does.")
@click.option("--tau", type=float, default=0.6, show_default=True, help="The relaxation time.")
@click.option(
    "--profile",
    metavar="NAME",
    help="Search as if the device were nvidia, amd, intel, apple, generic or cpu.",
)
@click.option(
    "--pattern",
    type=click.Choice(
        ["pull", "in-place", "blocked", "two-step", "three-step", "moments", "patch"]
    ),
    help="Take the fastest variant of this streaming pattern.",
)
@click.option("--retune", is_flag=True, help="Search again, though a winner is remembered.")
@click.option("--no-tune", is_flag=True, help="Take the untuned default for the device.")
@click.option("--report", is_flag=True, help="Add compile time, registers, start-up and power.")
@device_option
@json_option
def command(
    size: str,
    dim: int,
    storage: str,
    case: str,
    collision: str,
    dither: bool,
    tau: float,
    profile: str | None,
    pattern: str | None,
    retune: bool,
    no_tune: bool,
    report: bool,
    device: str | None,
    as_json: bool,
) -> None:
    """Tune the solver, check it, and time it beside the untuned kernel and the memory roof."""
    import time
    from dataclasses import replace

    from tqdm import tqdm

    from clawkit.lbm.tuning.benchmark import benchmark, benchmark_problem
    from clawkit.lbm.tuning.profiles import default_variant, fitted
    from clawkit.lbm.tuning.tuner import Search
    from clawkit.lbm.tuning.variant_costs import report_variant
    from clawkit.runtime.queues import make_queue

    shape, queue = _shape(size, dim), make_queue(device)
    problem = benchmark_problem(queue.device, shape, case, storage, tau)
    problem = replace(problem, collision=collision, dither=dither)
    with tqdm(desc="tuning", bar_format="{desc} [{elapsed}]", leave=False) as bar:
        began, found = time.perf_counter(), None
        search = Search(queue, problem, storage, profile)
        if no_tune:
            variant = default_variant(queue.device, problem, storage)
            variant = fitted(search.profile, queue.device, problem, storage) if profile else variant
            variant = replace(variant, pattern=pattern or variant.pattern)
        else:

            def count(_: object) -> None:
                bar.update()
                bar.set_description_str(f"tuning: {bar.n} variants tried")

            found = search.run(retune, count)
            variant = search.winner(found, pattern)
        tuning = {
            "profile": search.profile.name,
            "tuning_seconds": time.perf_counter() - began,
            "remembered": bool(found and found.remembered),
            "variants_tried": len(found.trials) if found else 0,
        }
        result = benchmark(queue, problem, variant, on_stage=bar.set_description_str)
        details = report_variant(queue, problem, variant) if report else None
    document = {
        "case": case,
        "collision": collision,
        "dither": dither,
        **_document(result),
        **tuning,
    }
    if as_json:
        echo_json(document | ({"report": details.to_dict()} if details else {}))
        return
    rows = _rows(result, document)
    for label, text in (rows | (details.rows() if details else {})).items():
        click.echo(f"{label:<16}{text}")


def _shape(size: str, dim: int) -> tuple[int, ...]:
    sides = re.split("[x×,]", size.strip().lower())
    if len(sides) > 3 or not all(re.fullmatch("0*[1-9][0-9]{0,8}", side) for side in sides):
        raise ClawkitError(
            f"{size!r} is not the size of a grid.",
            "Give a positive whole number such as 256, or the sides, as in 250x251x253.",
        )
    return tuple(int(side) for side in (sides * dim if len(sides) == 1 else sides[::-1]))


def _document(result: SolverBenchmark) -> dict[str, Any]:
    return {
        "device": result.origin.device,
        "driver": result.origin.driver,
        "size": result.shape[::-1],
        "storage": result.variant.storage,
        "mlups": result.timing.mlups,
        "spread": result.timing.spread,
        "disturbed": result.timing.disturbed,
        "baseline_mlups": result.baseline.mlups,
        "baseline_size": result.baseline_shape[::-1],
        "roof_gb_per_s": result.roof_gb_per_s,
        "roof_mlups": result.roof_mlups,
        "roof_share": result.roof_share,
        "bytes_per_update": result.bytes_per_update,
        "bytes_per_cell": result.bytes_per_cell,
        "variant": result.variant.to_dict(),
    }


def _rows(result: SolverBenchmark, document: dict[str, Any]) -> dict[str, str]:
    timing, baseline = result.timing, result.baseline
    how = "remembered" if document["remembered"] else f"found in {document['tuning_seconds']:.0f} s"
    tried = document["variants_tried"]
    return {
        "device": str(result.origin),
        "box": f"{' x '.join(map(str, document['size']))}, {document['case']}",
        "collision": document["collision"] + (", with dither" if document["dither"] else ""),
        "variant": str(result.variant),
        "tuning": f"best of {tried}, {how}" if tried else "none",
        "speed": f"{format_number(timing.mlups)} MLUPS ± {timing.spread / 2:.0%}"
        + ("; disturbed by other work on this machine" if timing.disturbed else ""),
        "baseline": f"{format_number(baseline.mlups)} MLUPS, "
        f"so {timing.mlups / baseline.mlups:.2f} times",
        "one-step roof": f"{format_number(result.roof_mlups)} MLUPS "
        f"({format_number(result.roof_gb_per_s)} GB/s over {result.bytes_per_update} bytes), "
        f"so {format_share(result.roof_share)}",
        "memory": f"{result.bytes_per_cell:.0f} bytes a cell",
    }
