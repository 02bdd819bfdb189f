import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner

from clawkit import paths, storage
from clawkit.cli.main import cli
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.learn import workcopy
from clawkit.learn.checking.verdict import Verdict
from clawkit.learn.notebook import exercise
from clawkit.learn.progress import load_progress, note, progress_path
from clawkit.learn.reset import reset

pytestmark = pytest.mark.usefixtures("home")
LESSON = "03_work_groups.ipynb"


def test_two_processes_lose_none_of_each_others_attempts():
    code = (
        "from clawkit.learn.progress import Verdict, note\n"
        "for _ in range(20): note('saxpy', Verdict('wrong'), 'x')"
    )
    command, environment = [sys.executable, "-c", code], paths.child_environment()
    for process in [subprocess.Popen(command, env=environment) for _ in range(2)]:
        assert process.wait() == 0
    assert load_progress().exercises["saxpy"].attempts == 40


def test_solved_stays_solved_and_learners_are_kept_apart(monkeypatch):
    monkeypatch.setenv("CLAWKIT_LEARNER", "../a b")
    note("saxpy", Verdict("pass"), "good")
    note("saxpy", Verdict("race"), "bad")
    note("mirror", Verdict("untouched"), "stub")
    assert progress_path().parent == paths.home()
    assert "[x] saxpy" in repr(load_progress()) and "[ ] mirror" in repr(load_progress())
    monkeypatch.setenv("CLAWKIT_LEARNER", "../a-b")
    assert load_progress().exercises == {}


@pytest.mark.parametrize("text", ["{", '{"format": "clawkit.progress", "version": 1}'])
def test_a_damaged_file_is_kept_aside(text):
    storage.write_atomic(progress_path(), text)
    with pytest.warns(ClawkitWarning, match="kept as"):
        note("saxpy", Verdict("pass"), "good")
    assert load_progress().state("saxpy") == "solved"
    assert [path.read_text() for path in paths.home().glob("*.damaged-*")] == [text]


def test_a_file_from_a_later_version_is_left_alone():
    storage.write_json(progress_path(), "progress", 99, {})
    before = progress_path().read_bytes()
    with pytest.warns(ClawkitWarning, match="not saved"):
        note("saxpy", Verdict("pass"), "good")
    assert progress_path().read_bytes() == before


def test_reset_restores_the_cell_or_the_lesson_and_keeps_the_work(tmp_path):
    folder = tmp_path / "course"
    workcopy.update(folder, {"lessons": [LESSON]})
    clean = (folder / LESSON).read_bytes()
    notebook = nbformat.read(folder / LESSON, 4)
    for cell in notebook.cells:
        if cell.source.startswith("%%exercise"):
            cell.source += f"\n// my {cell.source.split()[1]}"
    nbformat.write(notebook, folder / LESSON)
    for name in ("saxpy", "mirror"):
        note(name, Verdict("pass"), "good")
        note(name, Verdict("race"), "bad")

    kept = {path.name: path.read_text() for path in reset("saxpy", folder)}
    assert (kept["saxpy.cl"], kept["saxpy-solved.cl"]) == ("bad", "good")
    now = (folder / LESSON).read_text()
    assert "my saxpy" in kept[LESSON] and "my saxpy" not in now and "my mirror" in now
    assert list(load_progress().exercises) == ["mirror"]

    assert "my mirror" in reset("3", folder)[0].read_text()
    assert (folder / LESSON).read_bytes() == clean and not load_progress().exercises
    with pytest.raises(ClawkitError, match="no lesson"):
        reset("99", folder)


def test_hints_open_one_at_a_time_and_then_the_solution():
    card = exercise("saxpy")
    for opened in (1, 2, 3):
        card.help.click()
        assert card.text.value.count("<b>Hint") == opened and "Solution" not in card.text.value
    card.help.click()
    record = load_progress().exercises["saxpy"]
    assert "Solution" in card.text.value and (record.hints_seen, record.solution_seen) == (3, True)
    assert "Solution" in exercise("saxpy").text.value
    card.reset.click()
    assert "clears the solved mark" in card.text.value and load_progress().exercises
    card.reset.click()
    assert "%%exercise saxpy" in card.text.value and not load_progress().exercises
    for opened in (1, 2):
        assert CliRunner().invoke(cli, "exercise saxpy --hint").output.count("Hint ") == opened


def test_a_student_copy_holds_the_solution_back(tmp_path, monkeypatch):
    workcopy.update(tmp_path / "course", {"lessons": [LESSON], "hide_solutions": True})
    monkeypatch.chdir(tmp_path / "course")
    card = exercise("saxpy")
    for _ in range(3):
        card.help.click()
    assert card.help.disabled
    assert CliRunner().invoke(cli, "exercise saxpy --solution").exit_code == 2
