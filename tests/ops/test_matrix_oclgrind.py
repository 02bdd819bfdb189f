import pytest

from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind

pytestmark = pytest.mark.skipif(find_oclgrind() is None, reason="Oclgrind is not installed")

EVERY_RUNG = """
from clawkit.ops.catalogue import operators
from clawkit.ops.job import Job
(operator,) = operators(({name!r},))
job = Job(queue, operator, *operator.sample(np.random.default_rng(0), {shape}))
rungs = [rung.name for rung in operator.rungs if rung.configs(job)]
assert len(rungs) >= 2
# All are kept alive: Oclgrind mistakes a new buffer for the released one whose place it takes.
launches = [job.prepare(rung) for rung in rungs]
for rung, launch in zip(rungs, launches):
    assert job.error(job.result_of(launch), rung) <= 1, rung
"""
ONE_RUNG = """
from clawkit.ops.matrix.gemm import GEMM, GEMM_FP16
from clawkit.ops.job import Job
job = Job(queue, {operator}, *{operator}.sample(np.random.default_rng(0), {shape}))
assert job.error(job.run({rung!r}, {config}), {rung!r}) <= 1
"""
RAGGED = {
    "gemm": (5, 7, 19),
    "batched_gemm": (2, 3, 5, 4),
    "gemm_fp16": (5, 7, 35),
    "gemm_int8": (5, 7, 9),
    "conv2d": (1, 2, 5, 3, 3),
}
ALIGNED = {
    "gemm": (2, 16, 16, 32),
    "gemm_fp16": (16, 16, 64),
    "gemm_int8": (16, 16, 64),
    "conv2d": (2, 2, 4, 4, 4),
}


def case(name, shape, limit, full):
    return pytest.param(name, shape, limit, marks=[pytest.mark.full] * full)


@pytest.mark.parametrize(
    ("name", "shape", "group_limit"),
    [
        *(case(name, shape, 64, False) for name, shape in RAGGED.items()),
        *(case(name, shape, 1, True) for name, shape in RAGGED.items()),
        *(case(name, shape, 64, True) for name, shape in ALIGNED.items()),
    ],
)
def test_every_rung_is_clean_and_right(name, shape, group_limit):
    code = EVERY_RUNG.format(name=name, shape=shape)
    assert run_under_oclgrind(code, group_limit=group_limit) == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("operator", "rung", "config"),
    [
        ("GEMM", "pipelined", {"WX": 16, "WY": 8, "TM": 16, "TN": 8, "BK": 8}),
        ("GEMM_FP16", "portable_twin", {"WARPS_M": 2, "WARPS_N": 2, "FM": 1, "FN": 2, "BK": 32}),
    ],
)
def test_the_large_blocks_of_a_gpu_are_clean(operator, rung, config):
    code = ONE_RUNG.format(operator=operator, shape=(9, 12, 11), rung=rung, config=config)
    assert run_under_oclgrind(code, group_limit=256) == []
