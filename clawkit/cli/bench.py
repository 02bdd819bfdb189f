"""`clawkit bench`."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clawkit import paths
from clawkit.cli.options import FILE, FOLDER, device_option, echo_json, force_option, json_option
from clawkit.errors import ClawkitError

if TYPE_CHECKING:
    from clawkit.workshop.board.history import BenchRun


@click.command("bench")
@click.option(
    "--history",
    "folder",
    metavar="DIR",
    type=FOLDER,
    help="The folder of runs.  [default: bench/ in clawkit's home folder]",
)
@click.option(
    "--out",
    metavar="PAGE",
    type=FILE,
    help="The HTML page to write.  [default: board.html in the history]",
)
@click.option("--only", metavar="WORD", multiple=True, help="Run benchmarks with WORD in the name.")
@click.option("--commit", help="Label the run with this instead of the checkout's commit.")
@click.option("--accept", is_flag=True, help="Make this run the new baseline.")
@click.option("--no-run", is_flag=True, help="Only judge the last run and draw the page.")
@device_option
@json_option
@force_option
def command(
    folder: Path | None,
    out: Path | None,
    only: tuple[str, ...],
    commit: str | None,
    accept: bool,
    no_run: bool,
    device: str | None,
    as_json: bool,
    force: bool,
) -> None:
    """Add the LBM, operator and micro-benchmark speeds to a history, and flag slowdowns.

    Exits 1 if a kernel or a driver made something slower, or a benchmark failed.
    """
    from clawkit.storage import require_own, write_atomic
    from clawkit.view.tables import format_cell, table
    from clawkit.workshop.board.history import judge, load_history, save_run
    from clawkit.workshop.board.page import board_html

    if no_run and (accept or only or commit):
        raise click.UsageError("--accept, --only and --commit need a run; leave out --no-run.")
    folder = folder or paths.home() / "bench"
    out = out or folder / "board.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise ClawkitError(f"The board is a web page, and {out.name!r} is not.", "End it in .html.")
    require_own([out], "<title>clawkit regression board</title>", force)
    runs = load_history(folder)
    if no_run and not runs:
        raise ClawkitError(f"There are no runs in {folder}.", "Run `clawkit bench` first.")
    if not no_run:
        _require_writable(folder)
        run = _measure(device, only, commit, [] if accept else runs)
        runs.append(dataclasses.replace(run, accepted=accept))
        save_run(runs[-1], folder)
    write_atomic(out, board_html(runs))

    run, findings = runs[-1], judge(runs)[-1]
    alarm = bool(run.failures) or any(finding.alarm for finding in findings.values())
    if as_json:
        results = [
            dataclasses.asdict(findings[name]) | {"rate": score.rate, "unit": score.unit}
            for name, score in run.scores.items()
        ]
        where = {"device": run.device, "driver": run.origin.driver, "commit": run.commit}
        outcome = {"alarm": alarm, "results": results, "failures": run.failures}
        echo_json(where | outcome | {"page": str(out)})
    else:
        rows = [
            [name, f"{format_cell(score.rate)} {score.unit}"]
            + (["", ""] if f.verdict == "new" else [f"{f.change:+.1%}", f"{f.noise:.0%}"])
            + [f"SLOWER: the {f.verdict}. {f.reason}" if f.slower else f.verdict]
            for (name, score), f in zip(run.scores.items(), findings.values(), strict=True)
        ]
        rows += [[name, "", "", "", f"FAILED: {cause}"] for name, cause in run.failures.items()]
        caption = f"{run.device}, driver {run.origin.driver}, commit {run.commit}"
        click.echo(
            repr(table(["benchmark", "result", "change", "noise", "verdict"], rows, caption))
        )
        click.echo(f"The board is {out}")
    if alarm:
        raise SystemExit(1)


def _require_writable(folder: Path) -> None:
    """Fail before the measurement, not after it."""
    import tempfile

    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ClawkitError(
            f"Cannot write to {folder}: {error.strerror}.", "Choose another folder with --history."
        ) from error


def _measure(
    device: str | None, only: tuple[str, ...], commit: str | None, history: list[BenchRun]
) -> BenchRun:
    from tqdm import tqdm

    from clawkit.runtime.queues import make_queue
    from clawkit.workshop.board.run import TURNS, prepare_suite, run_bench

    queue = make_queue(device)
    with tqdm(unit=" steps", leave=False, disable=None) as bar:

        def advance(name: str) -> None:
            bar.set_description(name, refresh=False)
            bar.update()

        workloads, failures = prepare_suite(queue, only, advance)
        bar.reset(total=TURNS * len(workloads))
        run = run_bench(queue, workloads, history, commit=commit, on_step=advance)
    return dataclasses.replace(run, failures=failures | run.failures)
