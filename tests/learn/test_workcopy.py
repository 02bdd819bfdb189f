import json

import nbformat
import pytest

from clawkit import paths
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.learn import workcopy

FIRST, SECOND, THIRD = "00_a.ipynb", "01_b.ipynb", "02_c.ipynb"


def publish(name, text):
    code = nbformat.v4.new_code_cell("1", id="code", execution_count=1)
    code.outputs = [nbformat.v4.new_output("stream", text="spoiler")]
    cells = [nbformat.v4.new_markdown_cell(text, id="text"), code]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), paths.NOTEBOOKS / name)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A fresh working copy of a three-lesson course."""
    for name in ("NOTEBOOKS", "KERNELS", "DATA"):
        monkeypatch.setattr(paths, name, tmp_path / name.lower())
        getattr(paths, name).mkdir()
    (paths.KERNELS / "exercises").mkdir()
    (paths.KERNELS / "exercises" / "solution.cl").write_text("the answer")
    (paths.KERNELS / "k.cl").write_text("one")
    publish(FIRST, f"See [b]({SECOND}) and [c]({THIRD}#top).\n\nNext: [b]({SECOND})")
    publish(SECOND, "one")
    publish(THIRD, "one")
    workcopy.update(tmp_path / "copy")
    return tmp_path / "copy"


def test_outputs_are_cleared_and_a_second_run_changes_nothing(copy):
    nbformat.validate(nbformat.read(copy / FIRST, 4))
    assert "spoiler" not in (copy / FIRST).read_text()
    assert (copy / "kernels/k.cl").read_text() == "one"
    (copy / SECOND).write_text("mine")
    assert workcopy.update(copy) == workcopy.Changes()
    assert workcopy.untouched_notebooks(copy) == [copy / FIRST, copy / THIRD]


def test_an_upgrade_replaces_only_what_was_not_edited(copy):
    (copy / SECOND).write_text("mine")
    (copy / "kernels/k.cl").write_text("my kernel")
    (copy / FIRST).unlink()
    publish(SECOND, "two")
    publish(THIRD, "two")
    (paths.KERNELS / "k.cl").write_text("two")
    beside = ["01_b.new.ipynb", "kernels/k.new.cl"]
    assert workcopy.update(copy) == workcopy.Changes([FIRST], [THIRD], beside)
    assert (copy / SECOND).read_text() == "mine"
    assert (copy / "kernels/k.cl").read_text() == "my kernel"
    assert all("two" in (copy / name).read_text() for name in [THIRD, *beside])

    (copy / "kernels/k.new.cl").write_text("mine too")
    (copy / "01_b.new.ipynb").unlink()
    (paths.KERNELS / "k.cl").write_text("three")
    assert workcopy.update(copy) == workcopy.Changes(beside=["kernels/k.new.new.cl"])
    assert (copy / "kernels/k.new.cl").read_text() == "mine too"


def test_a_damaged_manifest_costs_no_edit(copy):
    (copy / SECOND).write_text("mine")
    (copy / workcopy.MANIFEST).write_text("{")
    with pytest.warns(ClawkitWarning, match="left alone"):
        assert workcopy.update(copy).beside == ["01_b.new.ipynb"]
    assert (copy / SECOND).read_text() == "mine"


def test_a_manifest_of_a_later_clawkit_is_left_alone(copy):
    later = json.dumps({"format": "clawkit.workcopy", "version": 99})
    (copy / workcopy.MANIFEST).write_text(later)
    with pytest.raises(ClawkitError, match="Upgrade"):
        workcopy.update(copy)
    assert (copy / workcopy.MANIFEST).read_text() == later


def test_a_student_copy_stays_one(copy, tmp_path):
    student = tmp_path / "student"
    selection = {"lessons": [FIRST, THIRD], "hide_solutions": True}
    with pytest.raises(ClawkitError, match="already a copy"):
        workcopy.update(copy, selection)
    workcopy.update(student, selection)
    assert workcopy.update(student) == workcopy.Changes()
    assert not (student / SECOND).exists()
    assert not (student / "kernels/exercises").exists()
    assert workcopy.solutions_hidden(student)
    assert not workcopy.solutions_hidden(copy)
    text = nbformat.read(student / FIRST, 4).cells[0].source
    assert text == f"See b and [c]({THIRD}#top).\n\nNext: [one]({THIRD})"


def test_places_that_are_refused(copy):
    for place in (paths.NOTEBOOKS, paths.KERNELS / "inside", copy / FIRST, copy / FIRST / "x"):
        with pytest.raises(ClawkitError):
            workcopy.update(place)
