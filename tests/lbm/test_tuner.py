"""The search, the benchmark command, and the readers of vendors' reports."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from clawkit.cli.main import cli as main
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.tuning import power, tuner
from clawkit.lbm.tuning.profiles import PROFILES
from clawkit.lbm.tuning.tuner import Search, tuned_variant
from clawkit.lbm.tuning.variant_costs import registers_and_spills
from clawkit.measure.hardware.traits import Traits
from clawkit.measure.timing import Timing
from clawkit.measure.tuning import Candidate

PROBLEM = Problem((40, 33), 0.6).with_walls("y")


@pytest.fixture(autouse=True)
def traits(queue, home, monkeypatch):
    measured = Traits(Origin.of(queue.device), 20.0, 8, 16)
    monkeypatch.setattr(tuner, "measure_traits", lambda queue: measured)
    monkeypatch.setattr("clawkit.lbm.tuning.benchmark.measure_bandwidth", lambda queue: 20.0)


def pretended(queue, cost, right=lambda variant: True, **options):
    """A search whose timings are `cost(variant)`, so that its choices can be tested."""
    search = Search(queue, Problem((64, 64, 64), 0.6), **options)

    def prepare(config):
        variant = Variant.from_dict(config)
        timing = Timing(Origin.of(queue.device), (cost(variant),), cells=1)
        return Candidate(lambda: right(variant), lambda: timing)

    search.prepare = prepare
    return search


def test_a_real_search_is_remembered_and_a_damaged_file_replaced(queue, home):
    found = Search(queue, PROBLEM, quick=True).run()
    assert len(found.trials) > 1 and not any(trial.rejected for trial in found.trials)
    again = Search(queue, replace(PROBLEM, tau=0.9), quick=True)
    assert again.run().remembered and again.winner(again.run()) == again.winner(found)
    assert Search(queue, PROBLEM, "fp16", quick=True).recall() is None
    (file,) = (home / "tuning").glob("*.json")
    file.write_text("{")
    with pytest.warns(ClawkitWarning, match="tuning file"):
        assert not again.run().remembered


def test_measurement_overrules_the_profile(queue):
    search = pretended(queue, lambda v: 1 / v.group if v.lattices == 1 else 9, profile="amd")
    assert search.winner(search.run()) == Variant("in-place", "rows", group=256)


def test_the_search_refines_its_best_and_pads_for_the_measured_banks(queue):
    def cost(v):
        return 10 - 4 * (v.pattern == "two-step") - v.fetch_early - v.fast_math - bool(v.banks)

    search = pretended(queue, cost, profile="nvidia")
    winner = search.winner(search.run())
    assert (winner.fetch_early, winner.fast_math, winner.banks) == (True, True, 16)


def test_a_wrong_variant_never_wins(queue):
    search = pretended(
        queue, lambda v: 1 / v.steps_per_pass, lambda v: v.steps_per_pass == 1, profile="intel"
    )
    found = search.run()
    assert search.winner(found).steps_per_pass == 1
    assert any(trial.rejected == "wrong result" for trial in found.trials)


def test_two_lattices_are_not_tried_or_recalled_where_they_do_not_fit(queue, monkeypatch):
    search = pretended(queue, lambda v: 1 / v.steps_per_pass, profile="nvidia")
    found = search.run()
    assert search.winner(found).pattern == "three-step"
    assert search.winner(found, "two-step").steps_per_pass == 2
    monkeypatch.setattr(device_fit, "memory_bytes", lambda device: 100 * 64**3)
    assert search.winner(found).pattern == "in-place"
    assert {trial.config["pattern"] for trial in search.run(again=True).trials} == {"in-place"}


def test_a_tuning_file_with_an_impossible_variant_is_named(queue, home):
    search = pretended(queue, lambda v: 1.0)
    search.run()
    (file,) = (home / "tuning").glob("*.json")
    file.write_text(file.read_text().replace('"soa"', '"spiral"'))
    with pytest.raises(ClawkitError, match="(?s)tuning file.*damaged.*--retune"):
        search.winner(search.run())


def test_without_a_search_the_default_is_used(queue, home):
    assert tuned_variant(queue, PROBLEM, "fp16", search=False).storage == "fp16"
    assert not (home / "tuning").exists()


def test_bench_reports_speed_baseline_and_roof():
    arguments = "lbm bench --size 33x40 --case cavity --no-tune --report --json"
    result = CliRunner().invoke(main, arguments.split())
    assert result.exit_code == 0, result.output
    report = json.loads(result.stdout)
    assert report["size"] == [33, 40] and report["mlups"] > 0 and report["baseline_mlups"] > 0
    assert report["roof_share"] == pytest.approx(report["mlups"] / (20_000 / 76))
    assert len(report["report"]["timing"]["samples_seconds"]) == 20
    assert report["report"]["binary_bytes"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--size 0", "not the size"),
        ("--size 1x2x3x4", "not the size"),
        ("--size 50000 --case cavity", "does not fit"),
        ("--size 8 --tau 0.5", "unstable"),
        ("--size 8 --profile acme", "no profile"),
    ],
)
def test_bench_refuses_bad_input(arguments, cause):
    result = CliRunner().invoke(main, ["lbm", "bench", *arguments.split()])
    assert result.exit_code == 2 and cause in result.stderr


def test_vendor_reports_are_read():
    cards = "0x1B, 70.5, 0x0000000000000001\n0x43, 612.25, 0x0000000000000024\n"
    assert power.parse_nvidia(cards, 0x1B) == power.Reading(70.5, "none")
    assert power.parse_nvidia(cards, 0x43) == power.Reading(612.25, "power cap, temperature")
    assert power.parse_nvidia(cards, None) == power.Reading()
    assert power.parse_nvidia("0x01, [N/A], [N/A]", 1) == power.Reading()
    amd = {"card0": {"Average Graphics Package Power (W)": "212.0", "throttle_status": "0"}}
    assert power.parse_rocm(json.dumps(amd), None) == power.Reading(212.0, "none")
    assert power.parse_rocm("no such tool", None) == power.Reading()
    log = "".join(
        f"Function properties for {name}\n0 bytes stack frame, {n} bytes spill stores\n"
        f"ptxas info    : Used {n + 40} registers\n"
        for name, n in (("pull", 0), ("two_steps", 28))
    )
    assert registers_and_spills(log, "two_steps") == (68, 28)
    assert registers_and_spills("", "pull") == (None, None)


def test_power_is_read_while_the_work_runs(queue, monkeypatch):
    done = []
    monkeypatch.setattr(power, "read", lambda device: power.Reading(300.0 if done else 60.0))
    assert power.under_load(queue.device, lambda: done or done.append(1), 0.2).watts == 300.0


@pytest.mark.full
@pytest.mark.parametrize("profile", PROFILES)
def test_every_variant_that_a_search_offers_is_right(queue, profile):
    problem = Problem((11, 23, 37), 0.6).with_walls("xz").with_moving_wall("+y", (0.1, 0, 0))
    assert not any(trial.rejected for trial in Search(queue, problem, profile=profile).run().trials)
