import numpy as np
import pytest

import clawkit as ck
from clawkit.runtime.building.programs import BuildError
from clawkit.runtime.building.scanning import definition, without_comments
from clawkit.runtime.isolation.oclgrind import find_oclgrind

PUT = "kernel void put(global int *x) { *x = scale(); }\n"
SCALE = "int scale(void) { return 2; }\n"


@pytest.mark.parametrize(
    "includes",
    [
        '#ifdef DEBUG\n#include "a.h"\n#endif\n#include "a.h"\n',
        '#if 1\n#include "a.h"\n#endif\n#include "a.h"\n',
        '#if 0\n#include "b.h"\n#else\n#include "a.h"\n#endif\n#include "b.h"\n',
        '/*\n#include "a.h"\n*/\n#include "b.h"\n#include "a.h"\n',
    ],
)
def test_a_header_counts_the_first_time_that_the_compiler_reaches_it(queue, tmp_path, includes):
    (tmp_path / "a.h").write_text(SCALE)
    (tmp_path / "b.h").write_text('#include "a.h"\n')
    (tmp_path / "k.cl").write_text(includes + PUT)
    assert ck.build_kernel(queue, tmp_path / "k.cl", "put").num_args == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_a_kernel_and_its_header_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a.h").write_text(f"// 5 µs\n{SCALE}", encoding, newline="\r\n")
    (tmp_path / "k.cl").write_text(f'#include "a.h"\n{PUT}', encoding, newline="\r\n")
    assert ck.kernel_source(tmp_path / "k.cl") == f"// 5 µs\n{SCALE}\n{PUT}"
    assert repr(ck.show_source(tmp_path / "a.h", "scale")) == f"// 5 µs\n{SCALE}".strip()


def test_a_failed_build_shows_each_line_in_its_own_file(queue, tmp_path):
    (tmp_path / "a.h").write_text("\n\nint scale(void) { return missing; }\n")
    (tmp_path / "k.cl").write_text('#include "a.h"\n' + PUT.replace("scale()", "absent"))
    with pytest.raises(BuildError) as caught:
        ck.build(queue, tmp_path / "k.cl")
    assert "a.h:3: error" in caught.value.cause and "   3 | int scale" in caught.value.cause
    assert "k.cl:2: error" in caught.value.cause and caught.value.lines == (2,)


@pytest.mark.skipif(find_oclgrind() is None, reason="needs Oclgrind")
def test_a_header_does_not_shift_the_line_of_an_overrun(queue, tmp_path):
    (folder := tmp_path / "my headers").mkdir()
    (folder / "a.h").write_text(f"\n\n\n{SCALE}")
    source = '#include "a.h"\n' + PUT.replace("*x =", "x[1] =")
    x = np.zeros(1, np.int32)
    failure = ck.run_kernel(source, 1, 1, x, options=[f"-I{folder}"], device=queue).failure
    assert (failure.kind, failure.lines) == ("overrun", (2,))


def test_quotes_hide_comments_and_braces():
    function = """void f(void) { printf("} // %c", '"'); char c = '{'; }"""
    source = f"#define OPEN {{\nvoid f(void);\n\n{function} // void g() {{}}\n"
    assert without_comments(source).split() == source.split()[:-4]
    assert definition(source, "f").strip() == function and definition(source, "g") is None


def test_names_as_windows_spells_them(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc" / "a.h").write_text(SCALE)
    (tmp_path / "K.CL").write_text('#include "inc\\a.h"\n' + PUT)
    assert ck.kernel_source(tmp_path / "K.CL") == f"{SCALE}\n{PUT}"
    assert repr(ck.show_source(str(tmp_path / "K.CL"), "put")).endswith(PUT.strip())


@pytest.mark.parametrize(
    "pasted, named",
    [("*x = 2 \u2013 1;", "U+2013 EN DASH"), ("/* é */ *x = 1; \ufeff", "U+FEFF ZERO WIDTH")],
)
def test_a_character_from_a_web_page_is_named(queue, pasted, named):
    with pytest.raises(BuildError) as caught:
        ck.build(queue, f"kernel void put(global int *x) {{ {pasted} }}")
    assert named in caught.value.cause and "U+00E9" not in caught.value.cause
