from dataclasses import replace

import numpy as np
import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitWarning
from clawkit.workshop.board.history import BenchRun, Score, judge, load_history, save_run
from clawkit.workshop.board.page import board_html
from clawkit.workshop.board.run import run_bench
from clawkit.workshop.board.suite import Workload

RATES = {"memory roof": 1000, "compute roof": 9000, "lbm": 500, "softmax": 800, "gemm": 6000}


class Machine:
    """Rates with two kinds of noise: a mood for the whole run, and delays in single turns."""

    def __init__(self, seed, mood=0.01, delays=0.02):
        self.rng, self.mood, self.delays = np.random.default_rng(seed), mood, delays
        self.runs = []

    def run(self, slower=None, *, everything=1.0, edited=(), driver="1", name="Card"):
        mood = np.exp(self.rng.normal(0, self.mood)) / everything
        scores = {}
        for bench, rate in RATES.items():
            own = np.exp(self.rng.normal(0, 0.01)) / (slower or {}).get(bench, 1)
            turns = rate * mood * own / (1 + self.rng.exponential(self.delays, 6))
            roof = "compute" if rate > 5000 else "memory"
            scores[bench] = Score(tuple(turns.tolist()), "GB/s", roof, str(bench in edited))
        origin = Origin(name, "gpu", "P", driver, "2026-01-01")
        count = len(self.runs)
        self.runs.append(BenchRun(origin, f"2026-01-01T00:{count:02}:00", f"c{count}", scores))
        return judge(self.runs)[-1]

    def settle(self, runs=10):
        return [self.run() for _ in range(runs)]


def slow(findings):
    return {name: finding.verdict for name, finding in findings.items() if finding.slower}


@pytest.mark.parametrize("seed", range(20))
def test_ten_unchanged_runs_are_quiet_and_a_fifth_more_time_is_caught(seed):
    machine = Machine(seed)
    assert not any(map(slow, machine.settle()))
    findings = machine.run({"lbm": 1.2}, edited=["lbm"])
    assert slow(findings) == {"lbm": "kernel"}
    assert findings["lbm"].change == pytest.approx(-1 / 6, abs=0.06)
    assert "source changed (c9 to c10)" in findings["lbm"].reason


@pytest.mark.parametrize("seed", range(20))
def test_a_wandering_machine_raises_no_alarm(seed):
    history = Machine(seed, mood=0.08, delays=0.05).settle()
    assert not any(finding.alarm for findings in history for finding in findings.values())


def test_the_share_of_the_roof_shows_a_slowdown_that_wandering_hides():
    machine = Machine(1, mood=0.1)
    machine.settle()
    machine.mood = 0
    assert slow(machine.run({"softmax": 1.2})) == {"softmax": "kernel"}


def test_one_earlier_run_is_enough_on_a_quiet_machine():
    machine = Machine(0, delays=0.005)
    assert machine.run()["gemm"].verdict == "new"
    assert slow(machine.run({"gemm": 1.2})) == {"gemm": "kernel"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"everything": 1.25}, dict.fromkeys(RATES, "machine")),
        (
            {"slower": {"memory roof": 1.3, "lbm": 1.3}},
            {"memory roof": "machine", "lbm": "machine"},
        ),
        ({"slower": {"gemm": 1.2}, "driver": "2"}, {"gemm": "driver"}),
        ({"everything": 1.25, "driver": "2"}, dict.fromkeys(RATES, "driver")),
        ({"slower": {"gemm": 1.2}, "driver": "2", "edited": ["gemm"]}, {"gemm": "kernel"}),
        ({"driver": "2", "edited": ["gemm"]}, {}),
        ({"everything": 3, "name": "Another card"}, {}),
    ],
)
def test_the_cause_is_named(change, expected):
    machine = Machine(3)
    machine.settle()
    assert slow(machine.run(**change)) == expected


def test_a_regression_stays_flagged_until_it_is_accepted():
    machine = Machine(4)
    machine.settle(5)
    assert all(machine.run({"lbm": 1.2})["lbm"].alarm for _ in range(20))
    machine.runs[-1] = replace(machine.runs[-1], accepted=True)
    assert not slow(machine.run({"lbm": 1.2}))


def test_losing_a_gain_is_a_regression_but_a_lucky_run_sets_no_standard():
    machine = Machine(5)
    machine.settle(5)
    assert machine.run({"lbm": 0.5, "gemm": 0.7}, edited=["lbm"])["lbm"].verdict == "faster"
    assert slow(machine.run({"lbm": 0.65}, edited=["lbm"])) == {"lbm": "kernel"}


def test_a_passing_disturbance_gets_a_second_look(queue):
    def once(*rates, history=()):
        left = iter(rates)
        workloads = {"lbm": Workload(lambda: next(left, rates[-1]), "MLUPS", "memory", "")}
        return run_bench(queue, workloads, history, turns=2, commit="c")

    history = [once(100.0) for _ in range(3)]
    assert once(70.0, 70.0, 100.0, history=history).scores["lbm"].rates == (70, 70, 100, 100)
    assert judge([*history, once(70.0, history=history)])[-1]["lbm"].alarm


def test_history_survives_a_damaged_file(tmp_path):
    machine = Machine(6)
    machine.settle(4)
    files = [save_run(run, tmp_path) for run in machine.runs[::-1]]
    assert load_history(tmp_path) == machine.runs
    files[0].write_text(files[0].read_text()[:200])
    save_run(replace(machine.runs[0], scores={"x": Score((0.0,), "", "", "")}), tmp_path)
    with pytest.warns(ClawkitWarning, match="damaged"):
        assert load_history(tmp_path) == machine.runs[:3]
    assert files[0].exists()


def test_copied_runs_count_once_and_local_times_keep_their_order(tmp_path):
    machine = Machine(6)
    machine.settle(2)
    for run, time in zip(machine.runs, ["15:30:00+05:30", "11:00:00Z"], strict=True):
        path = save_run(replace(run, time=f"2026-01-02T{time}"), tmp_path)
    (tmp_path / f"{path.stem} - Copy.json").write_text(path.read_text(), "utf-16")
    path.rename(path.with_suffix(".JSON"))
    found = [(run.commit, run.time[11:16]) for run in load_history(tmp_path)]
    assert found == [("c0", "10:00"), ("c1", "11:00")]


def test_the_page_stands_alone_and_keeps_text_as_text():
    machine = Machine(7)
    machine.settle()
    machine.run({"lbm": 1.2}, driver="<script>alert(1)</script>")
    machine.run(name="Second & card")
    page = board_html(machine.runs)
    assert "lbm is 1" in page and "the driver." in page and "Second &amp; card" in page
    assert page.count("<circle") == 12 * len(RATES)
    assert not any(outside in page for outside in ("<script", "http:", "https:", " src="))
