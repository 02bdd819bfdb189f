"""Commands find the working copy, and a handout stays one."""

import shutil
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from clawkit.cli.main import cli
from clawkit.learn import workcopy
from clawkit.workshop.handouts import export
from clawkit.workshop.syllabus import load_syllabus

SYLLABUS = load_syllabus("two-hours")
FIRST = SYLLABUS.lessons[0]


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export(SYLLABUS, folder)
    return folder


@pytest.fixture
def handout(exported, tmp_path, monkeypatch, home):
    monkeypatch.delenv("CLAWKIT_COURSE", raising=False)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(exported, tmp_path / "handout")


def check_is_the_handout(folder):
    assert sorted(path.name for path in folder.glob("*.ipynb")) == sorted(SYLLABUS.lessons)
    assert not list(folder.rglob("solution*"))
    assert workcopy.solutions_hidden(folder)


@pytest.mark.parametrize("kept", ["[!.]*.*", "*.ipynb", FIRST])
def test_however_little_of_it_is_copied(handout, kept):
    Path("copied").mkdir()
    for path in handout.glob(kept):
        shutil.copy(path, "copied")
    assert "whole course" not in run("lab", "copied", "--copy-only").output
    check_is_the_handout(Path("copied"))


def test_one_of_the_first_release_is_known_by_its_timetable(handout):
    (handout / workcopy.MANIFEST).unlink()
    for path in handout.glob("*.ipynb"):
        path.write_bytes(path.read_bytes().replace(b"clawkit_handout", b"other"))
    assert workcopy.selection_of(handout) == {"lessons": SYLLABUS.lessons, "hide_solutions": True}


def test_a_stray_notebook_does_not_claim_the_folders_below_it(handout, tmp_path):
    shutil.copy(handout / FIRST, tmp_path)
    assert workcopy.enclosing(tmp_path / "photos") is None


def test_with_a_damaged_manifest(handout):
    (handout / workcopy.MANIFEST).write_text("{")
    with pytest.warns(UserWarning, match="left alone"):
        workcopy.update(handout)
    check_is_the_handout(handout)


@pytest.mark.parametrize("typed", ["handuot", "Handouts", "handout/kernels", "handout/new", "."])
def test_a_mistyped_folder_is_refused(handout, typed):
    result = run("lab", typed, "--copy-only")
    assert result.exit_code == 2 and f"{handout} is a handout" in result.stderr
    assert not list(Path(typed).glob("*.ipynb"))


def test_any_other_new_copy_says_what_it_is(handout):
    assert "whole course, with solutions" in run("lab", "elsewhere", "--copy-only").stdout
    assert run("lab", "handout2", "--copy-only", "--force").exit_code == 0
    assert not workcopy.solutions_hidden(Path("handout2"))


@pytest.mark.parametrize("manifest", [True, False])
def test_commands_find_it_from_a_folder_inside(handout, monkeypatch, manifest):
    if not manifest:
        (handout / workcopy.MANIFEST).unlink()
    clean = (handout / FIRST).read_bytes()
    notebook = nbformat.read(handout / FIRST, 4)
    notebook.cells[0].source = "my edit"
    nbformat.write(notebook, handout / FIRST)
    monkeypatch.chdir(handout / "kernels" / "memory")
    assert "holds the solutions back" in run("exercise", "fahrenheit", "--solution").stderr
    assert f"notebook in {handout}" in run("reset", "00").stdout
    assert (handout / FIRST).read_bytes() == clean
    assert "notebook" not in run("reset", "19").stdout
    assert f"is {handout} " in run("lab", "--copy-only").stdout
    check_is_the_handout(handout)
