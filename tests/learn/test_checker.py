import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from clawkit.devices.discovery import device_kind
from clawkit.learn.bank import find_exercise
from clawkit.learn.checking import kernel_answers
from clawkit.learn.checking.checker import check, read_answer, tidy
from clawkit.learn.checking.comparison import compare
from clawkit.learn.spec import Case, Out
from clawkit.runtime.isolation import worker
from clawkit.runtime.isolation.launch import poison
from clawkit.runtime.isolation.oclgrind import find_oclgrind
from clawkit.view.figures.mismatch import ElementMap

SAXPY, GROUP_SUM, HOST = map(find_exercise, ("saxpy", "group_sum", "plug_the_leak"))
needs_oclgrind = pytest.mark.skipif(find_oclgrind() is None, reason="needs Oclgrind")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_from_any_editor_read_the_same(tmp_path, encoding, newline):
    text = f"// déjà vu\n{SAXPY.solution}"
    (tmp_path / "a.cl").write_bytes(text.replace("\n", newline).encode(encoding))
    assert tidy(read_answer(tmp_path / "a.cl")) == text


def test_a_compiler_error_points_at_the_learners_line(queue):
    source = "%%exercise saxpy\n" + SAXPY.solution.replace("x[i]", "<b>z[i]")
    verdict = check("saxpy", source, queue)
    assert (verdict.diagnosis, verdict.lines[0]) == ("compile", 6)
    assert "&lt;b&gt;z" in verdict._repr_html_() and "<b>z" not in verdict._repr_html_()


def test_without_oclgrind_guard_zones_work_and_the_verdict_says_what_is_missed(queue, monkeypatch):
    if device_kind(queue.device) != "cpu":
        pytest.skip("an overrun is for a CPU device only")
    monkeypatch.setenv("CLAWKIT_OCLGRIND", "off")
    verdict = check("saxpy", SAXPY.solution, queue)
    assert verdict.passed and "Note: Races" in repr(verdict)
    assert "Oclgrind found" not in repr(verdict)
    assert check("saxpy", SAXPY.folder / "wrong_off_by_one.cl", queue).diagnosis == "overrun"


def test_an_oclgrind_that_does_not_load_costs_only_its_own_checks(queue, monkeypatch, tmp_path):
    (tmp_path / "broken.so").write_text("no library")
    monkeypatch.setenv("CLAWKIT_OCLGRIND", str(tmp_path / "broken.so"))
    monkeypatch.setattr(worker, "_workers", {})
    verdict = check("saxpy", SAXPY.solution, queue)
    # pyopencl's own wheel finds an installed Oclgrind whatever the environment says.
    assert verdict.passed and (verdict.unchecked or "found no" in verdict.detail)
    assert all("does not load" in note for note in verdict.unchecked)


@needs_oclgrind
@pytest.mark.parametrize("name", ["wrong_no_guard.cl", "wrong_endless.cl"])
def test_a_wild_or_endless_kernel_never_reaches_a_gpu(queue, monkeypatch, rng, name):
    monkeypatch.setattr(kernel_answers, "device_kind", lambda _: "gpu")
    monkeypatch.setattr(kernel_answers, "worker_for", lambda _: SimpleNamespace(start=lambda: None))
    source = (GROUP_SUM.folder / name).read_text()
    trial = kernel_answers.KernelCheck(GROUP_SUM, source, rng, deadline_seconds=1)
    assert trial.verdict(queue.device).diagnosis in ("overrun", "hang")


def test_speed_is_scored_against_the_solution(queue):
    def large(rng):
        return list(SAXPY.cases(rng))[-2]

    verdict = check(replace(SAXPY, speed=large, speed_target=1e6), SAXPY.solution, queue)
    assert verdict.diagnosis == "slow" and 0 < verdict.speed < 1e6
    assert check(replace(SAXPY, speed=large, speed_target=1e-6), SAXPY.solution, queue).passed


def test_rules_ignore_comments(queue):
    strict = replace(SAXPY, forbid={r"\bfma\b": "No fma."})
    assert check(strict, "// fma\n" + SAXPY.solution, queue).passed
    assert check(strict, SAXPY.folder / "right_grid_stride.cl", queue).detail == "No fma."


@pytest.mark.parametrize(
    ("source", "diagnosis", "phrase"),
    [
        ("def Replay(queue)\n    pass", "compile", "line 1"),
        ("print('hello')", "signature", "hello"),
        ("def Replay(queue):\n    return cl.Buffer(queue.context, 0, 0)", "error", "line 2"),
        ("import os\nos.abort()", "crash", "SIGABRT"),
        ("raise SystemExit(0)", "error", "SystemExit"),
        ("while True:\n    print('again')", "hang", "cut short"),
    ],
)
def test_no_python_answer_can_hurt_the_caller(queue, source, diagnosis, phrase):
    exercise = replace(HOST, deadline_seconds=1) if diagnosis == "hang" else HOST
    verdict = check(exercise, source, queue)
    assert verdict.diagnosis == diagnosis and phrase in repr(verdict)


@pytest.mark.parametrize(
    ("spoil", "diagnosis", "phrase"),
    [
        (lambda y: np.roll(y, 1), "wrong", "one place off"),
        (lambda y: 2 * y, "wrong", "2 times"),
        (np.trunc, "wrong", "whole numbers"),
        (lambda y: y[::-1], "wrong", "wrong places"),
        (lambda y: y * np.float32(1.002), "wrong", "less accurate"),
        (lambda y: np.r_[y[:8], poison(32, "f4")], "unwritten", "first work-group"),
        (lambda y: np.r_[y[:-1], np.float32("nan")], "nan", "y[39], is nan"),
    ],
)
def test_the_pattern_of_errors_names_a_cause(rng, spoil, diagnosis, phrase):
    y = rng.uniform(1, 9, 40).astype(np.float32)
    case = Case({"y": Out(y)}, 40, 8)
    assert compare(case, [y]) is None
    verdict = compare(case, [spoil(y)])
    assert verdict.diagnosis == diagnosis and phrase in " ".join(repr(verdict).split())


@pytest.mark.parametrize("shape", [(1,), (67,), (1_000_003,), (1, 1), (300, 999), (5, 6, 7)])
def test_one_wrong_element_shows_in_a_picture_of_any_size(shape):
    states = np.zeros(shape, int)
    states.flat[-1] = 2
    picture = ElementMap("y", states)
    assert picture.text().endswith("X") and len(picture.text()) < 1500
    assert picture.png().startswith(b"\x89PNG")


def test_the_command_and_its_exit_statuses(cli, home, tmp_path):
    (tmp_path / "term.h").write_text("#define TERM(i) (a * x[i])\n")
    mine = '#include "term.h"\n' + SAXPY.solution.replace("a * x[i]", "TERM(i)")
    (tmp_path / "mine.cl").write_text(mine)
    (tmp_path / "empty.cl").write_text("")
    (tmp_path / "binary.cl").write_bytes(b"\x7fELF\0\0\1")
    assert cli("check", "saxpy", tmp_path / "mine.cl").returncode == 0
    wrong = cli("check", "saxpy", tmp_path / "empty.cl", "--json")
    assert (wrong.returncode, json.loads(wrong.stdout)["diagnosis"]) == (1, "signature")
    for name, file in [("saxpi", "mine.cl"), ("saxpy", "absent.cl"), ("saxpy", "binary.cl")]:
        usage = cli("check", name, tmp_path / file)
        assert usage.returncode == 2 and "Traceback" not in usage.stderr
    record = json.loads(cli("progress", "--json").stdout)["exercises"]["saxpy"]
    assert (record["solved"], record["attempts"]) == (True, 2)
