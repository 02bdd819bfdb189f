"""A history of benchmark runs, and which of them are slower than noise explains."""

from __future__ import annotations

import datetime
import math
import statistics
import uuid
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.measure.results import Measurement

__all__ = ["Comparison", "Finding", "judge"]

ROOFS = {"memory": "memory roof", "compute": "compute roof"}
WINDOW = 12
# In logarithms of rates, where 0.08 is about 8%: the least change that counts, however quiet the
# machine, and how many standard deviations of the noise a change must exceed.
_LEAST_CHANGE, _DEVIATIONS = 0.08, 4.0


@dataclass(frozen=True)
class Score:
    """One benchmark in one run: its rate in each turn, higher being better.

    `roof` is "memory" or "compute", whichever limits it; `source_hash` covers its OpenCL C.
    """

    rates: tuple[float, ...]
    unit: str
    roof: str
    source_hash: str

    @property
    def rate(self) -> float:
        """The best turn. Interference only ever slows a turn, so this is the steadiest figure."""
        return max(self.rates)

    @property
    def scatter(self) -> float:
        """How far the middle turn fell short of the best, as a logarithm."""
        return math.log(self.rate / statistics.median(self.rates))

    def _check(self) -> None:
        if not self.rates or not all(0 < rate < math.inf for rate in self.rates):
            raise ValueError("a rate is not a positive number")


@dataclass(frozen=True)
class BenchRun(Measurement):
    """One `clawkit bench`. An `accepted` run starts the baseline afresh."""

    time: str
    commit: str
    scores: dict[str, Score]
    failures: dict[str, str] = field(default_factory=dict)
    accepted: bool = False

    @property
    def device(self) -> str:
        """Runs are compared when this is equal, whatever their drivers."""
        return f"{self.origin.device} [{self.origin.platform}]"


@dataclass(frozen=True)
class Comparison:
    """One score against its baseline. `change` and `noise` are shares of the baseline's rate.

    `verdict` is "new", "steady", "faster", or what slowed it: "machine", "driver" or "kernel".
    """

    benchmark: str
    verdict: str
    change: float = 0.0
    noise: float = 0.0
    reason: str = ""

    @property
    def slower(self) -> bool:
        return self.verdict in ("machine", "driver", "kernel")

    @property
    def alarm(self) -> bool:
        """A slowdown that software caused."""
        return self.verdict in ("driver", "kernel")


Finding = Comparison  # Its name in the first release.


def save_run(run: BenchRun, folder: Path) -> Path:
    """Add a run to a history. Each has a file of its own, so histories merge by copying."""
    stamp = "".join(filter(str.isalnum, run.time[:19]))
    path = folder / f"run-{stamp}-{uuid.uuid4().hex[:8]}.json"
    run.save(path)
    return path


def load_history(folder: Path) -> list[BenchRun]:
    """The runs in `folder`, oldest first and once each, however often their files were copied.

    A file that cannot be used is left, with a warning.
    """
    runs = {}
    for path in sorted(folder.glob("run-*.[jJ][sS][oO][nN]")):
        try:
            run = BenchRun.load(path)
            run = replace(run, time=_in_utc(run.time))
            runs[repr(run)] = run
        except ClawkitError as error:
            warnings.warn(f"{error.cause} It is left out.", ClawkitWarning, stacklevel=2)
    return sorted(runs.values(), key=lambda run: run.time)


def _in_utc(time: str) -> str:
    """As `clawkit bench` writes it, so that it sorts. Some JSON tools turn it into local time."""
    with suppress(ValueError):
        if (moment := datetime.datetime.fromisoformat(time)).tzinfo:
            return moment.astimezone(datetime.UTC).isoformat(timespec="microseconds")
    return time


def judge(runs: Sequence[BenchRun]) -> list[dict[str, Comparison]]:
    """For each run, in order, every score held against earlier runs on the same device."""
    baselines: dict[tuple[str, str], list[BenchRun]] = {}
    judged = []
    for run in runs:
        findings = {}
        for name, score in run.scores.items():
            baseline = baselines.setdefault((run.device, name), [])
            if run.accepted:
                baseline.clear()
            finding = findings[name] = _compare(name, run, baseline)
            if finding.verdict == "faster" and (
                score.source_hash != baseline[-1].scores[name].source_hash
                or run.origin.driver != baseline[-1].origin.driver
            ):
                baseline.clear()  # A gain with a cause is the new standard; a lucky run is not.
            if not finding.alarm:  # Otherwise a regression would soon be the standard.
                baseline[:] = [*baseline, run][-WINDOW:]
        judged.append(findings)
    return judged


def _shift(now: float, before: list[float], scatter: float) -> tuple[float, float]:
    """The change from the baseline's median, and the most that noise explains, as logarithms.

    Few runs say little about the noise, so the scatter between turns counts as two more.
    """
    logs = [math.log(value) for value in before]
    middle = statistics.median(logs)
    variance = (sum((value - middle) ** 2 for value in logs) + 2 * scatter**2) / (len(logs) + 1)
    allowed = _DEVIATIONS * math.sqrt(variance * (1 + 1 / len(logs)))
    return math.log(now) - middle, max(_LEAST_CHANGE, allowed)


def _compare(name: str, run: BenchRun, baseline: list[BenchRun]) -> Comparison:
    if not baseline:
        return Comparison(name, "new", reason="Accepted." if run.accepted else "Nothing earlier.")
    score, earlier = run.scores[name], [old.scores[name] for old in baseline]
    scatter = statistics.median(old.scatter for old in [*earlier, score])
    change, allowed = _shift(score.rate, [old.rate for old in earlier], scatter)

    roof = ROOFS.get(score.roof, "")
    roof_change, beyond_roof = 0.0, False
    if all(roof in old.scores for old in [*baseline, run]):
        roof_change = _shift(run.scores[roof].rate, [o.scores[roof].rate for o in baseline], 0)[0]
        # On a machine whose speed wanders, a kernel's share of the roof is the steadier figure.
        *shares, share = (r.scores[name].rate / r.scores[roof].rate for r in [*baseline, run])
        share_change, share_allowed = _shift(share, shares, scatter)
        beyond_roof = share_change < -share_allowed
        if change < -_LEAST_CHANGE and beyond_roof:
            allowed = min(allowed, share_allowed, -0.999 * change)

    figures = math.expm1(change), -math.expm1(-allowed)
    if change >= -allowed:
        return Comparison(name, "faster" if change > allowed else "steady", *figures)
    last = baseline[-1]
    edited = score.source_hash != earlier[-1].source_hash
    moved = f"the {roof} moved by {math.expm1(roof_change):+.0%}"
    roof_fell = roof_change < change / 2
    if run.origin.driver != last.origin.driver and (roof_fell or not edited):
        drivers = f"{last.origin.driver} to {run.origin.driver}"
        return Comparison(name, "driver", *figures, f"The driver went from {drivers}; {moved}.")
    if roof_fell and not (edited and beyond_roof):
        return Comparison(name, "machine", *figures, f"The driver is the same, and {moved}.")
    source = "Its source changed" if edited else "Its source is the same, so look at the host code"
    also = " The driver changed too." if run.origin.driver != last.origin.driver else ""
    reason = f"{source} ({last.commit} to {run.commit}); {moved}.{also}"
    return Comparison(name, "kernel", *figures, reason)
