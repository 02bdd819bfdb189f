import numpy as np
import pyopencl as cl
import pytest

import clawkit as ck
from clawkit.runtime.building.programs import BuildError
from clawkit.runtime.events import DeadlinePassed


def test_an_array_that_is_not_contiguous_arrives_in_c_order(queue, rng):
    x = rng.random((5, 7), dtype=np.float32).T
    assert np.array_equal(ck.from_device(queue, ck.to_device(queue, x), x.shape), x)


def test_impossible_buffers_are_refused(queue):
    with pytest.raises(ck.ClawkitError, match="at least one element"):
        ck.to_device(queue, np.empty(0))
    with pytest.raises(ck.ClawkitError, match="needs 40 bytes"):
        ck.from_device(queue, ck.to_device(queue, np.zeros(2, np.float32)), 10)


def test_build_failures_say_what_is_wrong(queue):
    with pytest.raises(BuildError, match="missing_name"):
        ck.build(queue, "kernel void f(global int *x) { x[0] = missing_name; }")
    with pytest.raises(ck.ClawkitError, match="Its kernels are: probe"):
        ck.build_kernel(queue, "bench/probe.cl", "prove")
    with pytest.raises(ck.ClawkitError, match="no kernel file"):
        ck.build(queue, "nowhere.cl")


def test_includes_are_pasted_once(tmp_path):
    (tmp_path / "a.h").write_text('#include "a.h"\nint a;\n')
    (tmp_path / "k.cl").write_text('#include "a.h"\n#include "a.h"\nint k;\n')
    assert ck.kernel_source(tmp_path / "k.cl").split() == ["int", "a;", "int", "k;"]


def test_waiting_has_a_deadline(queue):
    gate = cl.UserEvent(queue.context)
    try:
        with pytest.raises(DeadlinePassed):
            ck.wait(gate, timeout_seconds=0.02)
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    ck.wait([gate], timeout_seconds=5)
