"""The course, installed away from its checkout."""

import json
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import start
from tests.install.installing import call, wheel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="assumes a venv's bin folder")


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ("init", "add .", "commit --allow-empty --no-gpg-sign --no-verify -m course"):
        call(*git, *step.split(), cwd=source)
    # pip 23.2 refuses "git+file:///" after a name, for its lack of a host.
    return f"clawkit[intel] @ git+file://localhost{source.as_uri().removeprefix('file://')}"


def check_course(prefix, source, cwd):
    clawkit, course = prefix / "bin" / "clawkit", cwd / "a course"
    where = call(
        prefix / "bin" / "python", "-c", "from clawkit import paths; print(paths.KERNELS)", cwd=cwd
    )
    assert Path(where.strip()).is_relative_to(prefix.resolve())
    call(clawkit, "lab", course, "--copy-only", cwd=cwd)
    for original in [*source.glob("kernels/*/*.cl"), *source.glob("data/**/*.json")]:
        assert (course / original.relative_to(source)).read_bytes() == original.read_bytes()
    assert {p.name for p in course.glob("*.ipynb")} == {
        p.name for p in source.glob("notebooks/*.ipynb")
    }
    (course / "00_start_here.ipynb").write_text("my edits")
    call(clawkit, "lab", course, "--copy-only", cwd=cwd)
    assert (course / "00_start_here.ipynb").read_text() == "my edits"


@pytest.mark.parametrize("make", [wheel, git_url])
def test_installed_beside_this_environments_libraries(make, source, tmp_path):
    """Needs no network. A .pth file shares the libraries, but not an editable clawkit."""
    prefix = tmp_path / "venv"
    venv.create(prefix, symlinks=True)
    (next(prefix.glob("lib/*/site-packages")) / "shared.pth").write_text(
        sysconfig.get_path("purelib")
    )
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "-I"]
    call(prefix / "bin" / "python", "-m", "pip", "install", *options, make(source), cwd=tmp_path)
    check_course(prefix, source, tmp_path)


@pytest.mark.full
@pytest.mark.skipif(not start.HAS_INTEL_RUNTIME, reason="Intel's runtime is for x86-64")
def test_with_intels_packages_a_lesson_runs_with_no_further_step(bare_venv, source, tmp_path):
    clawkit, intel = bare_venv / "bin" / "clawkit", ["--device", "Intel(R) OpenCL"]
    call(clawkit, "refresh", "00", "--out", tmp_path / "ran", *intel, cwd=tmp_path)
    assert "image/png" in (tmp_path / "ran" / "00_start_here.ipynb").read_text()
    report = json.loads(call(clawkit, "doctor", "--json", *intel, cwd=tmp_path))
    assert [found for found in report["findings"] if "intel" in found["problem"].lower()] == []
    check_course(bare_venv, source, tmp_path)
