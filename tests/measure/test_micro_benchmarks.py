import numpy as np
import pytest

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lessons.micro_benchmarks import caches
from clawkit.measure import benchmarking
from clawkit.measure.hardware import launch_cost, lockstep, strides, traits
from clawkit.measure.timing import Timing
from clawkit.measure.turns import in_turns

ORIGIN = Origin("a model", "gpu", "none", "1", "2026-01-01")


def timing(seconds):
    return Timing(ORIGIN, (float(seconds),), bytes_moved=1)


def sweep(seconds):
    return benchmarking.as_sweep("", "", "seconds", {key: timing(s) for key, s in seconds.items()})


def strided(seconds_at):
    keys = [(2**k, strides.POWERS) for k in range(8)]
    keys += [(2**k + 1, strides.ODD) for k in range(1, 7)]
    return sweep({key: seconds_at(key[0]) for key in keys})


@pytest.mark.parametrize(("banks", "together"), [(8, 8), (16, 16), (32, 32), (64, 32), (64, 64)])
def test_the_bank_count_of_a_modelled_device_is_found(banks, together, rng):
    def seconds(stride):
        worst = np.bincount(np.arange(together) * stride % banks).max()
        return (0.2 + worst) * rng.uniform(1, 1.1)

    assert strides.bank_count(strided(seconds)) == banks


def test_noise_is_never_taken_for_banks(rng):
    for _ in range(2000):
        noisy = strided(lambda _: rng.choice([1, 2, 4, 30], p=[0.55, 0.3, 0.1, 0.05]))
        assert strides.bank_count(noisy) is None


def test_a_cost_that_grows_with_every_stride_is_not_banks():
    assert strides.bank_count(strided(lambda stride: min(stride, 16))) is None


def test_memory_levels_are_read_through_a_spike():
    sizes = [m << k for k in range(11, 27) for m in (2, 3)]
    seconds = {n: 1e-9 if n <= 2**15 else 5e-9 if n <= 2**21 else 9e-8 for n in sizes}
    seconds[2**17] = 2e-7
    levels = caches.memory_levels(sweep(seconds))
    assert [level.capacity_bytes for level in levels] == [2**15, 2**21, None]
    assert [level.latency_seconds for level in levels] == [1e-9, 5e-9, 9e-8]


@pytest.mark.parametrize(("width", "found"), [(32, 32), (8, 8), (1, None)])
def test_lockstep_width(width, found):
    assert lockstep.lockstep_width(sweep({2**k: 1 + (2**k < width) for k in range(8)})) == found


def test_a_tie_goes_to_the_narrower_vector():
    assert lockstep.best_width(sweep({1: 2, 2: 1.2, 4: 1.005, 8: 1, 16: 3})) == 4


def test_a_burst_of_noise_does_not_stick_to_one_key():
    seconds = iter([1, 50, 50, 2, 1, 2, 1, 2])
    timings = in_turns("ab", lambda _: timing(next(seconds)))
    assert (timings["a"].seconds, timings["b"].seconds) == (1, 2)


def test_a_wrong_kernel_is_not_timed(queue, monkeypatch):
    from clawkit.runtime.building.programs import build_kernel, kernel_source

    broken = kernel_source("bench/stride.cl").replace("+ lap]", "]")
    monkeypatch.setattr(strides, "build_kernel", lambda q, _, name: build_kernel(q, broken, name))
    with pytest.raises(ClawkitError, match="wrong results"):
        strides.coalescing_sweep(queue)


@pytest.mark.parametrize(
    ("run", "points"),
    [
        (lambda queue: caches.latency_sweep(queue, 2**13), 3),
        (lambda queue: lockstep.register_sweep(queue, (16,)), 1),
        (lockstep.divergence_sweep, 8),
        (strides.coalescing_sweep, 7),
        (launch_cost.launch_sweep, 3),
        (caches.occupancy_sweep, 2),
    ],
)
def test_each_benchmark_verifies_and_runs(queue, run, points):
    result = run(queue)
    assert len(result.points) >= points
    assert all(getattr(point.timing, result.metric) > 0 for point in result.points)


def test_traits_are_measured_once_and_again_after_damage(queue, home):
    first = traits.measure_traits(queue)
    assert not first.remembered and first.vector_width in lockstep.WIDTHS and first.gb_per_s > 0
    if device_kind(queue.device) == "cpu":
        assert "no banks seen" in str(first)
    second = traits.measure_traits(queue)
    assert second.remembered and second.gb_per_s == first.gb_per_s
    next(home.glob("cache/traits/*.json")).write_text("{")
    assert not traits.measure_traits(queue).remembered
