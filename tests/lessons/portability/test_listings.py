import numpy as np
import pyopencl as cl
import pytest

from clawkit.inspect import offline_compiler
from clawkit.lessons.portability.listings import compiler_work
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import kernel_source


@pytest.fixture
def recorded(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(offline_compiler, "has_toolchain", lambda: False)
        return compiler_work()


def test_without_clang_the_recording_is_labelled(recorded):
    assert "Clang is not installed" in str(recorded) and "recorded" in str(recorded)


@pytest.mark.skipif(not offline_compiler.has_toolchain(), reason="needs Clang and SPIR-V tools")
def test_the_recording_is_what_clang_gives(recorded):
    live = compiler_work()
    assert not live.recorded and live.findings == recorded.findings
    assert live.listings.keys() == recorded.listings.keys()
    for work in (live, recorded):
        assert "ymm" in work.listings["x86 float8"] and "ymm" not in work.listings["x86 scalar"]


@pytest.mark.parametrize("case", ["module", "none", "junk", "device without SPIR-V"])
def test_every_route_gives_a_working_program(queue, rng, recorded, monkeypatch, case):
    if case == "device without SPIR-V":
        monkeypatch.setattr(offline_compiler, "takes_spirv", lambda _: False)
    module = {"none": None, "junk": b"not a module"}.get(case, recorded.spirv)
    program, route = offline_compiler.build_portably(
        queue, kernel_source("portability/axpy.cl"), module
    )
    assert (route == "SPIR-V") == (case == "module" and offline_compiler.takes_spirv(queue.device))
    x, y = rng.random((2, 64), np.float32)
    x_d, y_d = to_device(queue, x), to_device(queue, y)
    cl.Kernel(program, "axpy")(queue, x.shape, None, np.float32(3), x_d, y_d)
    np.testing.assert_allclose(from_device(queue, y_d), 3 * x + y, rtol=1e-6)
