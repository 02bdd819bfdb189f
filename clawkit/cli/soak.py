"""`clawkit soak`."""

from __future__ import annotations

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clawkit.cli.options import FILE, device_option, echo_json, json_option
from clawkit.errors import ClawkitError

if TYPE_CHECKING:
    from clawkit.video.rules.allow_list import AllowList
    from clawkit.video.soak import Soak


@click.command("soak", context_settings={"show_default": True})
@click.option("--frames", type=int, default=2000, help="How many frames to process.")
@click.option("--faults", type=int, help="How many faults to inject.  [default: 1 in 200 frames]")
@click.option("--size", default="640x360", metavar="WxH", help="The frames' size in pixels.")
@click.option("--deadline", type=float, default=2.0, help="Seconds of silence that mean a hang.")
@click.option("--seed", type=click.IntRange(min=0), help="Repeat a run's pictures and faults.")
@click.option(
    "--allow",
    multiple=True,
    metavar="PLATFORM:VERSIONS",
    help='Refuse any driver but these, such as "NVIDIA:>=535,<600". May be repeated.',
)
@click.option(
    "--trace", type=FILE, help="Write the latest calls to this file, for ui.perfetto.dev."
)
@json_option
@device_option
def command(
    frames: int,
    faults: int | None,
    size: str,
    deadline: float,
    seed: int | None,
    allow: tuple[str, ...],
    trace: Path | None,
    as_json: bool,
    device: str | None,
) -> None:
    """Run the supervised frame pipeline under kills, hangs and allocation failures.

    Every output frame is checked against NumPy. Exits 1 if one is lost, duplicated or wrong, or
    if memory grows.
    """
    from tqdm import tqdm

    from clawkit.video.frames import FrameSize
    from clawkit.video.rules.trace import trace_to
    from clawkit.video.soak import soak

    if not (sides := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", size.strip())):
        raise ClawkitError(f"{size!r} is no frame size.", "Write it like 1920x1080.")
    with (
        trace_to(trace) if trace else nullcontext(),
        tqdm(
            total=frames,
            unit="frame",
            leave=False,
            delay=1,
            mininterval=0.5 if sys.stderr.isatty() else 10,
        ) as bar,
    ):
        result = soak(
            frames,
            frames // 200 if faults is None else faults,
            FrameSize(int(sides[1]), int(sides[2])),
            device,
            deadline_seconds=deadline,
            allowed=_allow_list(allow),
            seed=seed,
            progress=bar.update,
        )
    if as_json:
        derived = ("faults_by_kind", "memory_growth_bytes", "memory_flat", "passed")
        echo_json(result.to_dict() | {name: getattr(result, name) for name in derived})
    else:
        click.echo(_report(result))
    if not result.passed:
        raise SystemExit(1)


def _allow_list(rules: tuple[str, ...]) -> AllowList | None:
    from clawkit.video.rules.allow_list import AllowList

    ranges: dict[str, list[str]] = {}
    for platform, _, versions in (rule.partition(":") for rule in rules):
        ranges.setdefault(platform, []).append(versions)
    return AllowList(ranges) if ranges else None


def _report(result: Soak) -> str:
    kinds = ", ".join(f"{count} {kind}" for kind, count in result.faults_by_kind.items())
    shown = result.memory[::-1][:: max(1, len(result.memory) // 8)][::-1]
    verdict = {True: "flat", False: "GROWING", None: "too short a run to judge"}[result.memory_flat]
    rows = {
        "device": result.origin,
        "frames": f"{result.frames:,} of {result.width}×{result.height} in {result.seconds:.1f} s",
        "lost": result.lost,
        "duplicated": result.duplicated,
        "wrong": result.wrong,
        "faults injected": f"{result.faults_injected} ({kinds or 'none'}), seed {result.seed}",
        "restarts": result.restarts,
        "transfers": ", ".join(f"{way} {how}" for way, how in result.transfers.items()),
        "memory (MiB)": " ".join(f"{sample.total_bytes / 2**20:.0f}" for sample in shown),
        "memory growth": f"{result.memory_growth_bytes / 2**20:+.1f} MiB: {verdict}",
        "verdict": "passed" if result.passed else "FAILED",
    }
    return "\n".join(f"{name:<17}{value}" for name, value in rows.items())
