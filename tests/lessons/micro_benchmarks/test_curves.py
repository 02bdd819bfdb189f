"""Reading the curves, and the measuring cells as functions."""

import numpy as np
import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lessons.micro_benchmarks import curves, sweeps
from clawkit.measure.any_kernel.run_in_worker import simulate_kernel
from clawkit.measure.benchmarking import as_sweep
from clawkit.measure.timing import Timing
from clawkit.runtime.building.programs import build_kernel, kernel_source
from clawkit.runtime.isolation.oclgrind import find_oclgrind

ORIGIN = Origin("a model", "gpu", "none", "1", "2026-01-01")


def sweep(seconds):
    return as_sweep("", "", "seconds", {x: Timing(ORIGIN, (float(s),)) for x, s in seconds.items()})


def test_memory_levels_are_read_through_a_spike():
    sizes = [m << k for k in range(11, 27) for m in (2, 3)]
    seconds = {n: 1e-9 if n <= 2**15 else 5e-9 if n <= 2**21 else 9e-8 for n in sizes}
    seconds[2**17] = 2e-7
    levels = curves.memory_levels(sweep(seconds))
    assert [level.capacity_bytes for level in levels] == [2**15, 2**21, None]
    assert [level.latency_seconds for level in levels] == [1e-9, 5e-9, 9e-8]


@pytest.mark.parametrize(("width", "found"), [(32, 32), (8, 8), (1, None)])
def test_lockstep_width(width, found):
    assert curves.lockstep_width(sweep({2**k: 1 + (2**k < width) for k in range(8)})) == found


@pytest.mark.parametrize(
    ("run", "points"),
    [
        (lambda queue: sweeps.latency_sweep(queue, 2**13), [4096, 6144, 8192]),
        (lambda queue: sweeps.register_sweep(queue, (16,)), ["16 floats"]),
        (sweeps.launch_sweep, ["wait for each", "wait once", "one launch"]),
        (sweeps.divergence_sweep, [1, 2, 4, 8, 16, 32, 64, 128]),
        (sweeps.occupancy_sweep, [1, 4, 16, 64, 256, 1024]),
    ],
)
def test_the_cells_run_as_functions(queue, run, points):
    assert [point.x for point in run(queue).points] == points


def test_an_impossible_count_of_floats_is_refused(queue):
    with pytest.raises(ClawkitError, match="multiples of 8"):
        sweeps.register_sweep(queue, (12,))


def test_a_wrong_kernel_is_not_timed(queue, monkeypatch):
    def build_broken(queue, file, name):
        return build_kernel(queue, kernel_source(file).replace("+ lap]", "]"), name)

    monkeypatch.setattr("clawkit.build_kernel", build_broken)
    with pytest.raises(AssertionError):
        sweeps.coalescing_sweep(queue)


X, INDICES = np.ones(256, np.float32), np.arange(64, dtype=np.uint32)


@pytest.mark.skipif(find_oclgrind() is None, reason="needs Oclgrind")
@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        ("micro_benchmarks/chase.cl", (np.roll(INDICES, 1), INDICES, 3)),
        ("micro_benchmarks/registers.cl", (X[:128], X[:64], 2)),
        ("micro_benchmarks/divergence.cl", (X[:64], X[64:128], 4, 2)),
        ("bench/stride.cl", (X[:64], X[64:128], 16, 6)),
        ("bench/launch.cl", (X[:64],)),
    ],
)
def test_the_kernels_are_clean_under_oclgrind(file, arguments):
    outcome = simulate_kernel(file, 64, 16, *arguments)
    assert (outcome.failure, outcome.unchecked) == (None, "")
