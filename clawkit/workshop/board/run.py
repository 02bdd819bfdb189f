"""One run for the regression board: time the suite in turns, and look again at what seems slow."""

from __future__ import annotations

import datetime
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import pyopencl as cl

from clawkit import __version__, paths
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.tuning import source_hash
from clawkit.measure.turns import take_turns
from clawkit.workshop.board.history import ROOFS, BenchRun, Score, judge
from clawkit.workshop.board.suite import SUITE, Workload

TURNS, SECOND_LOOKS = 6, 3
Progress = Callable[[str], object]


def prepare_suite(
    queue: cl.CommandQueue, only: Sequence[str] = (), on_step: Progress = lambda _: None
) -> tuple[dict[str, Workload], dict[str, str]]:
    """Build and verify the roofs and the benchmarks whose names contain a word of `only`.

    Also returns the cause for each one that failed.
    """
    for word in only:
        if not any(word.casefold() in name.casefold() for name in SUITE):
            raise ClawkitError(f"No benchmark matches {word!r}.", f"Use: {', '.join(SUITE)}.")
    ready, failures = {}, {}
    for name, prepare in SUITE.items():
        if name in ROOFS.values() or any(w.casefold() in name.casefold() for w in only or [""]):
            on_step(name)
            try:
                ready[name] = prepare(queue)
            except (ClawkitError, cl.Error) as error:
                failures[name] = _cause(error)
    return ready, failures


def run_bench(
    queue: cl.CommandQueue,
    workloads: Mapping[str, Workload],
    history: Sequence[BenchRun] = (),
    *,
    commit: str | None = None,
    turns: int = TURNS,
    on_step: Progress = lambda _: None,
) -> BenchRun:
    """Time each workload `turns` times. What then seems slower than `history` gets more turns."""
    rates: dict[str, list[float]] = {name: [] for name in workloads}
    failures: dict[str, str] = {}
    commit = commit or current_commit()

    def rate(name: str) -> float | None:
        if name not in failures:
            on_step(name)
            try:
                return workloads[name].rate()
            except (ClawkitError, cl.Error) as error:
                failures[name] = _cause(error)
        return None

    def look_at(names: Sequence[str]) -> BenchRun:
        for name, taken in take_turns(names, rate, turns).items():
            rates[name] += taken
        scores = {
            name: Score(tuple(rates[name]), w.unit, w.roof, source_hash(w.source))
            for name, w in workloads.items()
            if name not in failures
        }
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")
        return BenchRun(Origin.of(queue.device), now, commit, scores, failures)

    run = look_at(list(workloads))
    for _ in range(SECOND_LOOKS):
        suspects = [name for name, found in judge([*history, run])[-1].items() if found.slower]
        if not suspects:
            break
        # The roofs are timed again too, so that both have seen the same moods of the machine.
        run = look_at([n for n in workloads if n in suspects or n in ROOFS.values()])
    return run


def current_commit() -> str:
    """The checkout's commit, with a + if files have changed since; or else clawkit's version."""
    if (paths.ASSETS / ".git").exists():
        command = ["git", "describe", "--always", "--dirty=+", "--abbrev=10", "--exclude=*"]
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.run(
                command, cwd=paths.ASSETS, capture_output=True, text=True, check=True, timeout=20
            ).stdout.strip()
    return f"v{__version__}"


def _cause(error: Exception) -> str:
    return (error.cause if isinstance(error, ClawkitError) else str(error))[:500]
