"""The regression board: one HTML page with no scripts and nothing to fetch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from clawkit.view.html import render
from clawkit.view.tables import format_cell
from clawkit.workshop.board.history import BenchRun, Comparison, judge

SHOWN_RUNS = 100
_WIDTH, _HEIGHT, _MARGIN = 320, 44, 6
_Judged = tuple[BenchRun, dict[str, Comparison]]


@dataclass(frozen=True)
class _Dot:
    x: float
    y: float
    verdict: str
    text: str
    new_driver: bool


def board_html(runs: Sequence[BenchRun]) -> str:
    """A page with a table for each device: every benchmark's last result and its history."""
    by_device: dict[str, list[_Judged]] = {}
    for run, findings in zip(runs, judge(runs), strict=True):
        by_device.setdefault(run.device, []).append((run, findings))
    devices = [_section(judged[-SHOWN_RUNS:]) for judged in by_device.values()]
    return render(
        "board.html",
        title="clawkit regression board",
        devices=devices,
        figure=format_cell,
        width=_WIDTH,
        height=_HEIGHT,
    )


def _section(judged: list[_Judged]) -> dict[str, object]:
    last, findings = judged[-1]
    latest = {name: (run, found[name]) for run, found in judged for name in run.scores}
    rows = [
        {
            "name": name,
            "score": run.scores[name],
            "finding": finding,
            "stale": run is not last,
            "dots": _dots(name, judged),
        }
        for name, (run, finding) in latest.items()
    ]
    return {
        "last": last,
        "rows": rows,
        "slower": [finding for finding in findings.values() if finding.slower],
        "runs": [(run, [f for f in found.values() if f.slower]) for run, found in judged[::-1]],
    }


def _dots(name: str, judged: list[_Judged]) -> list[_Dot]:
    rates = [run.scores[name].rate for run, _ in judged if name in run.scores]
    # The scale spans at least 30%, so that a steady benchmark looks steady.
    middle = (min(rates) + max(rates)) / 2
    span = max(max(rates) - min(rates), 0.3 * middle)
    dots = []
    for index, (run, findings) in enumerate(judged):
        if score := run.scores.get(name):
            x = _MARGIN + (_WIDTH - 2 * _MARGIN) * (index + 0.5) / len(judged)
            y = _HEIGHT / 2 - (_HEIGHT - 2 * _MARGIN) * (score.rate - middle) / span
            verdict, driver = findings[name].verdict, run.origin.driver
            text = f"{format_cell(score.rate)} {score.unit}, {verdict}\n{run.time[:16]} UTC\n"
            text += f"commit {run.commit}, driver {driver}"
            new_driver = index > 0 and judged[index - 1][0].origin.driver != driver
            dots.append(_Dot(round(x, 1), round(y, 1), verdict, text, new_driver))
    return dots
