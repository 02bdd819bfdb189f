import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pytest

import clawkit as ck
from clawkit import storage
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitWarning
from clawkit.measure import event_timer, timing
from clawkit.measure.results import Measurement
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing
from clawkit.measure.tuning import Candidate, recall, tune

ORIGIN = Origin("device", "cpu", "platform", "1.0", "2026-01-01")


def test_rates_come_from_the_median():
    result = Timing(ORIGIN, (1e-3, 2e-3, 9.0), bytes_moved=4e6, flops=2e6, cells=1e3)
    assert (result.gb_per_s, result.gflop_per_s, result.mlups) == pytest.approx((2, 1, 0.5))


def test_a_timing_among_other_work_says_so():
    assert "disturbed" in str(Timing(ORIGIN, (1.0,) * 3, other_load=0.6))
    assert "disturbed" not in str(Timing(ORIGIN, (1.0,) * 3))


@pytest.mark.parametrize(
    "factor, believed", [(0.97, True), (0, False), (1 / 41.7, False), (40, False)]
)
def test_wrong_timers_are_recognised(factor, believed):
    assert event_timer.agrees([(factor * 0.01, wall) for wall in (0.01, 0.05)]) == believed


def test_timing_warms_up_and_falls_back_to_the_wall_clock(queue, monkeypatch):
    buffer, calls = ck.to_device(queue, np.zeros(2**18, np.float32)), []

    def launch():
        calls.append(None)
        return cl.enqueue_fill_buffer(queue, buffer, np.float32(1), 0, buffer.size)

    for works, expected in ((True, "event"), (False, "wall")):
        calls.clear()
        monkeypatch.setattr(timing, "event_timer_works", lambda _, works=works: works)
        result = ck.time_launch(queue, launch, repeats=4)
        assert (result.clock, len(result.samples_seconds), len(calls)) == (expected, 4, 5)
    with pytest.raises(ck.ClawkitError, match="not its events"):
        ck.time_launch(queue, lambda: None)


def test_measurements_survive_json_and_damage_is_named(tmp_path):
    points = (Point("a", Timing(ORIGIN, (1.0, 2.0))), Point(4, Timing(ORIGIN, (3.0,)), "b"))
    sweep, path = Sweep(ORIGIN, "title", "x", "seconds", points), tmp_path / "sweep.json"
    sweep.save(path)
    assert Measurement.load(path) == sweep
    with pytest.raises(storage.DamagedFile, match="holds a result of type Sweep"):
        Timing.load(path)
    document = json.loads(path.read_text())
    for samples in (["soon"], [], [1.0, float("nan")], [float("inf")]):
        document["result"]["points"][0]["timing"]["samples_seconds"] = samples
        path.write_text(json.dumps(document))
        with pytest.raises(storage.DamagedFile, match="no whole Sweep"):
            Measurement.load(path)


def search(queue, timed, source="source", **options):
    """Size 1 is the fastest and wrong, 2 cannot be built, 3 wins."""

    def prepare(config):
        size = config["size"]
        if size == 2:
            raise ck.ClawkitError("too large", "")
        return Candidate(lambda: size != 1, lambda: timed.append(size) or Timing(ORIGIN, (size,)))

    return tune(queue, "demo", source, [{"size": n} for n in (1, 2, 4, 3)], prepare, **options)


def test_the_tuner_times_only_verified_candidates_and_remembers_by_source(queue, home):
    timed = []
    first = search(queue, timed)
    assert (first.best.config, timed) == ({"size": 3}, [4, 3])
    assert [trial.rejected for trial in first.trials[:2]] == ["wrong result", "too large"]
    assert search(queue, timed).remembered and timed == [4, 3]
    assert not search(queue, timed, source="edited").remembered
    assert search(queue, [], again=True, budget_seconds=0).best.config == {"size": 4}


def test_a_damaged_tuning_file_is_kept_and_replaced(queue, home):
    search(queue, [])
    (path,) = (home / "tuning").glob("*.json")
    path.write_text("{half")
    with pytest.warns(ClawkitWarning, match="damaged.*tuning again"):
        assert search(queue, []).best.config == {"size": 3}
    assert [kept.read_text() for kept in path.parent.glob("*.damaged-*")] == ["{half"]


def test_many_writers_leave_a_whole_tuning(queue, home):
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda _: search(queue, [], again=True), range(20)))
    assert recall(queue.device, "demo", "source").best.config == {"size": 3}
