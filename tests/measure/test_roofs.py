import pytest

from clawkit.errors import ClawkitError
from clawkit.measure.hardware import roof_kernels
from clawkit.measure.hardware.roofline import (
    Roofs,
    intensity,
    measure_bandwidth,
    measure_cache_bandwidth,
    measure_copy_bandwidth,
    measure_roofs,
)
from clawkit.measure.timing import Timing
from clawkit.runtime.building import programs
from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind


def test_roofs_are_measured_once_and_survive_storage(queue, tmp_path):
    roofs = measure_roofs(queue)
    assert roofs == measure_roofs(queue)
    assert 0 < measure_copy_bandwidth(queue) <= measure_bandwidth(queue) == roofs.gb_per_s
    assert all(timing.gflop_per_s <= roofs.gflop_per_s for timing in roofs.compute.values())
    roofs.save(tmp_path / "roofs.json")
    assert Roofs.load(tmp_path / "roofs.json") == roofs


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
            lambda queue: roof_kernels.time_multiply_adds(queue, 8, 0),
        ),
    ],
)
def test_a_kernel_that_skips_work_is_not_timed(queue, monkeypatch, right, wrong, measure):
    read = programs.kernel_source
    monkeypatch.setattr(programs, "kernel_source", lambda name: read(name).replace(right, wrong))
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
