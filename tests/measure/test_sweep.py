from dataclasses import replace

import numpy as np
import pyopencl as cl
import pytest

import clawkit as ck
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing
from clawkit.measure.tuning import Candidate, tune
from clawkit.measure.turns import in_turns


def test_a_sweep_prepares_once_and_times_in_turns(queue):
    prepared, order = [], []

    def upload(flags, nbytes):
        prepared.append((flags, nbytes))
        if (flags, nbytes) == (cl.mem_flags.READ_ONLY, 64):
            return None
        host, buffer = np.ones(nbytes, np.uint8), cl.Buffer(queue.context, flags, nbytes)
        return lambda: order.append((flags, nbytes)) or cl.enqueue_copy(queue, buffer, host)

    flags = {"both": cl.mem_flags.READ_WRITE, "read": cl.mem_flags.READ_ONLY}
    found = ck.sweep(
        upload, flags=flags, nbytes=np.array([64, 256]), bytes_moved=lambda flags, nbytes: nbytes
    )
    assert len(prepared) == 4
    assert [(p.series, p.x) for p in found.points] == [("both", 64), ("both", 256), ("read", 256)]
    assert (found.title, found.x_label, found.metric) == ("Upload", "nbytes", "gb_per_s")
    assert [len(p.timing.samples_seconds) for p in found.points] == [9] * 3
    assert found.at(256, "read").bytes_moved == 256
    one_turn = [point for point in order[:3] for _ in range(4)]
    assert order[3:] == one_turn * 3


def test_work_with_no_event_is_timed_by_the_wall_clock(queue, tmp_path):
    found = ck.sweep(lambda way, n: lambda: None, way=["a"], n=[2], queue=queue, turns=1)
    assert found.at(2, "a").clock == "wall"
    found.save(tmp_path / "s.json")
    assert Sweep.load(tmp_path / "s.json") == found


@pytest.mark.parametrize(
    ("prepare", "options", "words"),
    [
        (lambda n: 3, {"n": [1]}, "not a function to time"),
        (lambda n: lambda: None, {"n": [1]}, "pass queue=queue"),
        (lambda n: None, {"n": 5}, r"n=\[5\]"),
        (lambda n: None, {"n": []}, "needs 1 to"),
        (lambda: None, {}, "needs 1 to"),
        (lambda a, b: None, {"a": range(1000), "b": range(1000)}, "needs 1 to 10,000"),
    ],
)
def test_a_mistaken_sweep_is_explained(prepare, options, words):
    with pytest.raises(ClawkitError, match=words):
        ck.sweep(prepare, **options)


def test_a_figure_is_the_median_of_all_runs(queue):
    runs = iter([(1.0, 2.0), (9.0, 8.0), (7.0, 6.0)])
    origin = Origin.of(queue.device)
    assert in_turns(["k"], lambda _: Timing(origin, next(runs)), 3)["k"].seconds == 6.5


@pytest.fixture
def timings(queue, monkeypatch):
    monkeypatch.delenv("CLAWKIT_TRUST_TIMINGS")
    quiet = Timing(replace(Origin.of(queue.device), kind="cpu"), (1.0, 1.0))
    return quiet, replace(quiet, other_load=0.9)


def test_a_disturbed_measurement_judges_no_guess(timings, capsys):
    quiet, busy = (Sweep(t.origin, "", "", "seconds", (Point(1, t),)) for t in timings)
    guess = ck.predict("slow", "fast")
    guess.widget.value = "slow"
    guess.reveal("fast", busy)
    assert capsys.readouterr().out.startswith("No outcome yet") and not guess.widget.disabled
    guess.reveal("fast", quiet)
    assert "You predicted: slow" in capsys.readouterr().out


def test_a_disturbed_tuning_is_not_remembered_and_replaces_none(queue, home, timings):
    def run(timing, **options):
        candidate = Candidate(lambda: True, lambda: timing)
        return tune(queue, "toy", "source", [{"n": 1}], lambda _: candidate, **options)

    quiet, busy = timings
    with pytest.warns(ClawkitWarning, match="not remembered"):
        run(busy)
    assert not run(quiet).remembered
    with pytest.warns(ClawkitWarning, match="not remembered"):
        run(busy, again=True)
    assert run(busy).best.timing == quiet
