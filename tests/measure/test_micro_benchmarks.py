import numpy as np
import pytest

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure import benchmarking
from clawkit.measure.hardware import banks as strides
from clawkit.measure.hardware import traits, vector_width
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


def test_a_tie_goes_to_the_narrower_vector():
    assert vector_width.best_width(sweep({1: 2, 2: 1.2, 4: 1.005, 8: 1, 16: 3})) == 4


def test_a_burst_of_noise_does_not_stick_to_one_key():
    seconds = iter([1, 50, 50, 2, 1, 2, 1, 2])
    timings = in_turns("ab", lambda _: timing(next(seconds)))
    assert (timings["a"].seconds, timings["b"].seconds) == (1, 2)


def test_a_wrong_kernel_is_not_timed(queue, monkeypatch):
    from clawkit.runtime.building.programs import build_kernel, kernel_source

    broken = kernel_source("bench/width.cl").replace("r < rounds", "r < 1")
    monkeypatch.setattr(
        vector_width, "build_kernel", lambda q, _, name: build_kernel(q, broken, name)
    )
    with pytest.raises(ClawkitError, match="wrong results"):
        vector_width.width_sweep(queue)


def test_traits_are_measured_once_and_again_after_damage(queue, home, monkeypatch):
    monkeypatch.setenv("CLAWKIT_TRUST_TIMINGS", "1")
    first = traits.measure_traits(queue)
    assert not first.remembered and first.vector_width in vector_width.WIDTHS and first.gb_per_s > 0
    if device_kind(queue.device) == "cpu":
        assert "no banks seen" in str(first)
    second = traits.measure_traits(queue)
    assert second.remembered and second.gb_per_s == first.gb_per_s
    next(home.glob("cache/traits/*.json")).write_text("{")
    assert not traits.measure_traits(queue).remembered
