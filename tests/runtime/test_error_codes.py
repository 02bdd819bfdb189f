import json

import pyopencl as cl
import pytest

from clawkit.errors import ClawkitError
from clawkit.runtime.error_codes import as_clawkit_error, error_codes, explain_error


def test_every_code_that_pyopencl_knows_is_explained_under_its_name():
    for name in filter(str.isupper, dir(cl.status_code)):
        assert explain_error(getattr(cl.status_code, name)).name == name


def test_the_core_range_has_no_gaps_and_no_code_is_listed_twice():
    codes = [entry.code for entry in error_codes()]
    assert len(codes) == len(set(codes))
    assert {*range(-19, 1), *range(-72, -29)} <= set(codes)
    assert all(entry.meaning and entry.next_step for entry in error_codes())


@pytest.mark.parametrize(
    "asked",
    [
        -54,
        " -54 ",
        "cl_invalid_work_group_size",
        "clEnqueueNDRangeKernel failed: INVALID_WORK_GROUP_SIZE",
        "launch failed with error -54.",
        cl.LogicError("INVALID_WORK_GROUP_SIZE"),
    ],
)
def test_numbers_names_and_messages(asked):
    assert explain_error(asked).code == -54


def test_a_caught_error(queue):
    with pytest.raises(cl.Error) as caught:
        cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 0)
    error = as_clawkit_error(caught.value)
    assert "INVALID_BUFFER_SIZE" in error.cause
    assert "max_mem_alloc_size" in error.remedy


def test_what_is_no_code():
    assert explain_error(-4242).name == "UNKNOWN"
    assert explain_error(cl.RuntimeError("no devices")).code is None
    with pytest.raises(ClawkitError, match="Did you mean INVALID_KERNEL_ARGS"):
        explain_error("INVALID_KERNEL_ARGZ")


def test_the_command_takes_a_negative_number(cli):
    result = cli("explain", "-5", "--json")
    assert json.loads(result.stdout)["errors"][0]["name"] == "OUT_OF_RESOURCES"
