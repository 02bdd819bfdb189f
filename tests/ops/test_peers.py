"""Each form of a peer runs in the precision that its name says."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from clawkit.ops.bench import against_peers, race
from clawkit.ops.job import Job
from clawkit.ops.matrix.gemm import GEMM


@pytest.fixture
def torch(monkeypatch, queue):
    """A stand-in that sees the device as a card, and notes whether TF32 was on for each call."""
    switches, calls = SimpleNamespace(), []

    def matmul(a, b):
        calls.append(switches.allow_tf32)
        return SimpleNamespace(cpu=lambda: SimpleNamespace(numpy=lambda: a @ b))

    def compile(function, dynamic):
        raise RuntimeError("no C compiler\nand a long story")

    cuda = SimpleNamespace(
        device_count=lambda: 1,
        get_device_name=lambda _: queue.device.name.strip(),
        synchronize=lambda _: None,
    )
    module = SimpleNamespace(
        cuda=cuda,
        backends=SimpleNamespace(cuda=SimpleNamespace(matmul=switches), cudnn=SimpleNamespace()),
        tensor=lambda array, device: array,
        matmul=matmul,
        compile=compile,
        calls=calls,
    )
    monkeypatch.setitem(sys.modules, "torch", module)
    monkeypatch.setattr("clawkit.ops.bench.time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr("clawkit.ops.bench._BATCH_SECONDS", 0)
    return module


@pytest.fixture
def job(queue):
    return Job(queue, GEMM, *GEMM.sample(np.random.default_rng(0), (8, 8, 8)))


def test_each_form_is_timed_in_its_own_precision(torch, job):
    bars = against_peers(job, "coalesced")
    assert {"clawkit", "PyTorch", "PyTorch, TF32"} <= {point.x for point in bars.points}
    assert "eager and FP32" in bars.note
    assert torch.calls.count(True) == torch.calls.count(False) > 2


def test_a_form_that_cannot_run_is_left_out_with_its_reason(torch, job, monkeypatch):
    monkeypatch.setattr(GEMM, "torch_forms", ("PyTorch, compiled",))
    timings, left_out = race(job, "coalesced")
    assert "PyTorch" in timings
    assert left_out == {"PyTorch, compiled": "no C compiler"}
