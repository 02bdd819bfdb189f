"""Files as each released format version wrote them. They must open whole, for ever."""

from pathlib import Path

import numpy as np
import pytest

from clawkit.devices.selection import saved_pick
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics import reference
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.running.checkpoint import load_checkpoint
from clawkit.learn.progress import load_progress
from clawkit.measure.sweep import Sweep
from clawkit.measure.tuning import Tuning

FIRST = Path(__file__).parent / "1"


def test_progress():
    record = load_progress(FIRST / "progress.json").exercises["saxpy"]
    assert (record.attempts, record.solved, record.hints_seen) == (3, True, 1)


def test_the_device_pick(monkeypatch):
    monkeypatch.setenv("CLAWKIT_HOME", str(FIRST))
    assert saved_pick() == "NVIDIA H100 80GB HBM3 [NVIDIA CUDA]"


def test_a_tuning():
    best = Tuning.load(FIRST / "tuning.json").best
    assert Variant.from_dict(best.config).pattern == "two-step"
    assert best.timing.mlups == pytest.approx(37_795, abs=1)


def test_a_recording():
    sweep = Sweep.load(FIRST / "recording.json")
    assert sweep.at("float16").gb_per_s == pytest.approx(2629.7, abs=0.1)


def test_a_checkpoint(queue):
    problem = Problem((8, 8), 0.6).with_walls("xy").with_moving_wall("+y", (0.1, 0))
    simulation = Simulation(queue, problem)
    load_checkpoint(simulation, FIRST / "checkpoint.zip")
    expected = reference.fields(problem, reference.step(problem, reference.start(problem), 7))
    assert simulation.steps == 7
    assert np.allclose(simulation.fields()[1], expected[1], atol=1e-6)
