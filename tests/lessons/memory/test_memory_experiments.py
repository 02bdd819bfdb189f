import pytest

from clawkit.learn.recordings.stored import SHIPPED
from clawkit.lessons.micro_benchmarks import caches
from clawkit.measure.hardware import lockstep, strides
from clawkit.measure.sweep import Sweep
from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind


def h100(name):
    return Sweep.load(SHIPPED / f"hardware.{name}.json")


def test_the_recorded_curves_give_the_h100s_known_structure():
    assert strides.bank_count(h100("banks")) == 32
    assert lockstep.lockstep_width(h100("divergence")) == 32
    first, second, memory = caches.memory_levels(h100("latency"))
    assert 2**17 <= first.capacity_bytes <= 2**18 and 2**24 <= second.capacity_bytes <= 50 * 2**20
    assert memory.capacity_bytes is None


@pytest.mark.skipif(find_oclgrind() is None, reason="needs Oclgrind")
@pytest.mark.parametrize(
    "names",
    [
        ["hardware.latency", "portability.group_totals"],
        pytest.param(["hardware"], marks=pytest.mark.full),
    ],
)
def test_clean_under_oclgrind_with_small_groups(names):
    code = (
        "from clawkit.learn.recordings.registry import experiments\n"
        f"for name in {names}:\n"
        "    for run in experiments(name).values():\n"
        "        run(queue)\n"
    )
    assert run_under_oclgrind(code, group_limit=64) == []
