import json
import re
from itertools import product
from pathlib import Path

import pytest

from clawkit import paths
from clawkit.errors import ClawkitError
from clawkit.inspect import offline_compiler
from clawkit.inspect.lint.gate import lint_file, lint_source
from clawkit.lbm.generation.generator import generate
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.physics.problem import Problem
from tests.lbm.samples import sample_sources

needs_spirv = pytest.mark.skipif(
    not offline_compiler.has_toolchain(), reason="needs Clang and SPIR-V tools"
)
either_clang = pytest.mark.usefixtures("clang")

CASES = Path(__file__).parent / "lint_cases"
CLEAN = "kernel void k(global float *x) { x[get_global_id(0)] = 1; }\n"
DIVERGENT = "kernel void k(void)\n{\n    if (get_local_id(0))\n        barrier(1);\n}\n"
DOUBLE = "kernel void k(global float *x)\n{\n    double d = x[0];\n    x[1] = d * d;\n}\n"
# The exercise tests prove what is wrong with stubs and wrong answers.
SHIPPED = [
    path.relative_to(paths.KERNELS).as_posix()
    for path in sorted(paths.KERNELS.rglob("*.cl"))
    if not ("exercises" in path.parts and path.name.startswith(("stub", "wrong_")))
]


@pytest.fixture(params=[pytest.param("with SPIR-V", marks=needs_spirv), "bundled"])
def clang(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setattr(offline_compiler, "has_toolchain", lambda: False)


def places(findings):
    return [(finding.line, finding.rule) for finding in findings]


@either_clang
def test_correct_kernels_raise_no_alarm():
    assert list(map(str, lint_file(CASES / "correct.cl"))) == []


@either_clang
def test_every_planted_bug_is_reported_at_its_line():
    lines = enumerate((CASES / "wrong.cl").read_text().splitlines(), start=1)
    planted = [
        (n, match[1]) for n, line in lines if (match := re.search(r"// finding: (\w+)", line))
    ]
    assert len(planted) > 25
    assert places(lint_file(CASES / "wrong.cl")) == planted


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_kernel(name):
    path = paths.KERNELS / name
    marked = re.search(r"// lint: expect ([\w, ]+)", path.read_text())
    findings = lint_file(path)
    expected = set(re.findall(r"\w+", marked[1])) if marked else set()
    assert {finding.rule for finding in findings} == expected, list(map(str, findings))


@pytest.mark.full
@needs_spirv
@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_kernel_with_the_bundled_clang(name, monkeypatch):
    monkeypatch.setattr(offline_compiler, "has_toolchain", lambda: False)
    test_shipped_kernel(name)


@pytest.mark.full
def test_the_lbm_generators_samples(full):
    sources = dict(list(sample_sources().items())[:: 1 if full else 3])
    assert len(sources) > 3
    assert [str(f) for name, text in sources.items() for f in lint_source(text, name=name)] == []


LBM_VARIANTS = [
    (pattern, storage, layout, shape)
    for pattern, storage, layout, shape in product(
        ["pull", "in-place", "blocked", "two-step", "three-step"],
        ["fp32", "fp16"],
        ["soa", "rows", "aos"],
        [(40, 18, 16), (40, 32)],
    )
    if (pattern, layout) != ("blocked", "aos")
]


@pytest.mark.full
@pytest.mark.parametrize(("pattern", "storage", "layout", "shape"), LBM_VARIANTS)
def test_generated_lbm_variant(pattern, storage, layout, shape):
    problem = Problem(shape, 0.8).with_walls("x").with_moving_wall("+y", (0.05, 0, 0)[: len(shape)])
    source = generate(problem, Variant(pattern, layout, storage, banks=32))
    assert "kernel" in source
    assert list(map(str, lint_source(source))) == []


@either_clang
def test_double_needs_a_capability_that_can_be_allowed():
    (finding,) = lint_source(DOUBLE)
    assert (finding.line, finding.rule) == (3, "capability") and "Float64" in finding.message
    assert (
        lint_source(DOUBLE, allow=["Float64"]) == lint_source(DOUBLE, allow=["cl_khr_fp64"]) == []
    )


@pytest.mark.parametrize(
    ("extension", "statement", "named"),
    [
        ("cl_khr_fp16", "half h = x[0]; x[1] = h * h;", "cl_khr_fp16"),
        ("cl_khr_int64_base_atomics", "atom_add((global long *)x, 1L);", "Int64Atomics"),
        ("cl_intel_subgroups", "x[0] = sub_group_reduce_add(x[1]);", "Groups"),
    ],
)
@either_clang
def test_optional_features_are_outside_the_list(extension, statement, named):
    source = f"#pragma OPENCL EXTENSION {extension} : enable\n"
    source += f"kernel void k(global float *x) {{\n{statement}\n}}"
    assert any(f.line == 3 and named in f.message for f in lint_source(source))
    assert lint_source(source, allow=[extension]) == []


@either_clang
def test_guarded_assembly_passes_through_its_twin_only():
    source = (
        'kernel void k(global int *x) {\n#if PTX\nasm("mov.b32 %0, 1;" : "=r"(x[0]));\n#endif\n}'
    )
    assert lint_source(source) == []
    assert places(lint_source(source, ["PTX=1"])) == [(3, "extension")]


@pytest.mark.parametrize(
    "body",
    ["\nx[0] = missing;", "\nwork_group_barrier(1);", "\n#include <math.h>\n", "\nint a[x[0]];"],
)
@either_clang
def test_what_is_not_opencl_c_1_2_does_not_compile(body):
    assert places(lint_source(f"kernel void k(global int *x) {{{body}}}"))[0] == (2, "compile")


def test_recursion_is_reported():
    source = "int f(int n) { barrier(1);\nreturn n ? f(n - 1) : 0; }\nkernel void k(void) { f(2); }"
    assert (2, "compile") in places(lint_source(source))


@needs_spirv
def test_a_module_that_the_validator_refuses_is_a_finding(monkeypatch):
    translate = offline_compiler.Toolchain.spirv
    monkeypatch.setattr(offline_compiler.Toolchain, "spirv", lambda *given: translate(*given)[:-4])
    assert places(lint_source(CLEAN)) == [(0, "spirv")]


@either_clang
def test_a_finding_in_a_header_names_the_header_and_the_call(tmp_path):
    (tmp_path / "my höaders").mkdir()
    (tmp_path / "my höaders" / "sync.h").write_text("void sync(void)\n{\n    barrier(1);\n}\n")
    main = tmp_path / "-main.cl"
    main.write_text('#include "sync.h"\nkernel void k(void) { if (get_local_id(0) < N) sync(); }')
    (finding,) = lint_file(main, ["N=4"], [tmp_path / "my höaders"])
    assert (Path(finding.file), finding.line) == (tmp_path / "my höaders" / "sync.h", 3)
    assert f"called from {main}:2" in finding.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "k.cl"
    path.write_text(f"// größer\n{DIVERGENT}", encoding, newline="\r\n")
    assert places(lint_file(path)) == [(5, "barrier")]


def test_missing_tools_are_named(monkeypatch):
    monkeypatch.setattr(offline_compiler.shutil, "which", lambda *_, **__: None)
    with pytest.raises(ClawkitError, match="llvm-spirv"):
        offline_compiler.compile_spirv(CLEAN)
    assert places(lint_source(DIVERGENT)) == [(4, "barrier")]


@pytest.mark.parametrize("text", ["", " \n\n", "// To do.\n"])
def test_a_file_with_no_code_is_not_called_clean(text, tmp_path):
    (tmp_path / "empty.cl").write_text(text)
    with pytest.raises(ClawkitError, match="holds no code"):
        lint_file(tmp_path / "empty.cl")


def test_the_command(cli, tmp_path):
    (tmp_path / "good.cl").write_text(CLEAN)
    (tmp_path / "bad.cl").write_text(DIVERGENT)
    assert cli("lint", "good.cl", cwd=tmp_path).returncode == 0
    both = cli("lint", "good.cl", "bad.cl", cwd=tmp_path)
    assert both.returncode == 1 and both.stdout.startswith("bad.cl:4:9: barrier: ")
    missing = cli("lint", "--json", "absent.cl", "bad.cl", cwd=tmp_path)
    assert missing.returncode == 2 and "absent.cl" in missing.stderr
    assert [finding["line"] for finding in json.loads(missing.stdout)["findings"]] == [4]
