import numpy as np
import pytest

from clawkit.lessons.programs_and_kernels.build_steps import build_log, compile_source, link
from clawkit.lessons.programs_and_kernels.build_times import time_builds
from clawkit.runtime.buffers import allocate, from_device
from clawkit.runtime.building.programs import BuildError

SOURCE = '#include "outer.h"\nkernel void put(global int *x) { *x = VALUE; }\n'


def test_the_log_points_at_the_line_of_the_header_or_the_source(queue, tmp_path):
    (project := tmp_path / "my kernels").mkdir()
    (project / "outer.h").write_text("#include <inner.h>\n")
    (project / "inner.h").write_text("#define VALUE 1\n\nint f(void) { return missing; }\n")
    log = build_log(queue, SOURCE + "int g(void) { return absent; }", options=["-I", str(project)])
    assert "inner.h:3: error" in log and "   3 | int f(void) { return missing; }" in log
    assert "source:3: error" in log and f"\n     | {' ' * 21}^" in log


def test_compile_and_link(queue):
    main = '#include "f.h"\nkernel void put(global int *x) { *x = twice(4); }'
    caller = compile_source(queue, main, headers={"f.h": "int twice(int x);"})
    library = compile_source(queue, "int twice(int x) { return 2 * x; }")
    out = allocate(queue, 4)
    link(queue, [caller, library]).put(queue, (1,), None, out)
    assert from_device(queue, out, 1, np.int32)[0] == 8
    with pytest.raises(BuildError, match="twice is called and never defined"):
        link(queue, [caller])
    with pytest.raises(BuildError, match="twice is defined 2 times"):
        link(queue, [caller, library, library])


@pytest.mark.full
def test_build_times_cover_all_three_ways(queue):
    sweep = time_builds(queue, "programs_and_kernels/gain.cl")
    assert [point.x for point in sweep.points] == ["cold", "driver's cache", "binary cache"]
