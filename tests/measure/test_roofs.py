from dataclasses import replace
from types import SimpleNamespace

import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.benchmarking import as_sweep
from clawkit.measure.hardware import roof_kernels, roofline, traits
from clawkit.measure.hardware.roofline import (
    Roofs,
    intensity,
    measure_bandwidth,
    measure_cache_bandwidth,
    measure_copy_bandwidth,
    measure_roofs,
)
from clawkit.measure.timing import Timing
from clawkit.runtime.building.programs import build_kernel, kernel_source
from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind


def test_roofs_are_measured_once_and_survive_storage(queue, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAWKIT_TRUST_TIMINGS", "1")
    roofs = measure_roofs(queue)
    assert roofs == measure_roofs(queue)
    assert 0 < measure_copy_bandwidth(queue) <= measure_bandwidth(queue) == roofs.gb_per_s
    assert all(timing.gflop_per_s <= roofs.gflop_per_s for timing in roofs.compute.values())
    roofs.save(tmp_path / "roofs.json")
    assert Roofs.load(tmp_path / "roofs.json") == roofs


@pytest.fixture
def machine(monkeypatch):
    """Stands in for the benchmarks: half as fast when `load` is high, and counting its `runs`."""
    machine = SimpleNamespace(load=0.0, runs=0)

    def benchmark(queue):
        machine.runs += 1
        origin = replace(Origin.of(queue.device), kind="cpu")
        seconds = 2.0 if machine.load else 1.0
        return {"copy": Timing(origin, (seconds,), bytes_moved=8e9, other_load=machine.load)}

    monkeypatch.delenv("CLAWKIT_TRUST_TIMINGS", raising=False)
    monkeypatch.setattr(roofline, "_BENCHMARKS", {"memory": benchmark, "compute": benchmark})
    monkeypatch.setattr(roofline, "_remembered", {})
    return machine


def test_a_disturbed_roof_is_never_remembered(queue, machine):
    machine.load = 0.5
    assert measure_roofs(queue).disturbed
    assert measure_bandwidth(queue) == measure_copy_bandwidth(queue) == 4
    machine.load = 0.0
    quiet, runs = measure_roofs(queue), machine.runs
    assert (quiet.gb_per_s, quiet.disturbed) == (8, False)
    assert measure_roofs(queue) == quiet and machine.runs == runs


def test_again_measures_again_and_a_disturbed_try_replaces_nothing(queue, machine):
    measure_roofs(queue)
    machine.load = 0.5
    assert measure_roofs(queue, again=True).gb_per_s == 4
    assert measure_roofs(queue).gb_per_s == 8


@pytest.mark.parametrize("busy", ["memory", "width_sweep", "bank_sweep"])
def test_disturbed_traits_are_never_remembered(queue, machine, home, monkeypatch, busy):
    def measure(busy):
        machine.load = 0.5 * (busy == "memory")
        origin = replace(Origin.of(queue.device), kind="cpu")
        for name in ("width_sweep", "bank_sweep"):
            timing = Timing(origin, (1.0,), other_load=0.5 * (busy == name))
            result = as_sweep("", "", "seconds", {1: timing})
            monkeypatch.setattr(traits, name, lambda _, result=result: result)
        return traits.measure_traits(queue)

    monkeypatch.setattr(traits, "bank_count", lambda _: None)
    assert "disturbed" in str(measure(busy))
    quiet = measure("nothing")
    assert (quiet.gb_per_s, quiet.remembered, quiet.disturbed) == (8, False, False)
    assert measure(busy) == replace(quiet, remembered=True)


def test_the_model():
    roofs = Roofs(None, gb_per_s=100, gflop_per_s=1000)
    assert (roofs.ridge, roofs.attainable(2), roofs.attainable(50)) == (10, 200, 1000)
    timing = Timing(None, (2.0,), bytes_moved=100e9, flops=50e9)
    assert (intensity(timing), roofs.share(timing), roofs.bound(timing)) == (0.5, 0.5, "memory")
    with pytest.raises(ClawkitError, match="declares no bytes"):
        intensity(Timing(None, (1.0,)))


def test_a_working_set_is_a_power_of_two(queue):
    with pytest.raises(ClawkitError, match="power of two"):
        measure_cache_bandwidth(queue, 100_000)


@pytest.mark.parametrize(
    ("right", "wrong", "measure"),
    [
        ("k < FETCHES", "k < FETCHES / 2", measure_cache_bandwidth),
        (
            "r < rounds",
            "r < rounds - 1",
            lambda queue: roof_kernels.time_multiply_adds(queue, 0),
        ),
    ],
)
def test_a_kernel_that_skips_work_is_not_timed(queue, monkeypatch, right, wrong, measure):
    def build_broken(queue, file, *rest):
        return build_kernel(queue, kernel_source(file).replace(right, wrong), *rest)

    monkeypatch.setattr(roof_kernels, "build_kernel", build_broken)
    with pytest.raises(ClawkitError, match="wrong results"):
        measure(queue)


@pytest.mark.full
@pytest.mark.skipif(find_oclgrind() is None, reason="Oclgrind is not installed")
def test_the_kernels_are_clean_on_a_small_device():
    code = """
from clawkit.measure.hardware import banks, roofline, vector_width
roofline.measure_roofs(queue), roofline.measure_cache_bandwidth(queue)
banks.bank_sweep(queue), vector_width.width_sweep(queue)
"""
    assert run_under_oclgrind(code, group_limit=64) == []
