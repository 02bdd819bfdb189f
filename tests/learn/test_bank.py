"""For every exercise: the solution passes, the stub fails, and wrong answers get their diagnosis.

One lesson: `pytest tests/learn/test_bank.py -k lesson03`.
"""

import re
import textwrap
from dataclasses import replace

import nbformat
import numpy as np
import pytest

from clawkit import paths
from clawkit.learn.bank import by_lesson
from clawkit.learn.checking.checker import check, seed_for
from clawkit.learn.checking.host_answers import check_host
from clawkit.learn.checking.kernel_answers import KernelCheck
from clawkit.learn.checking.verdict import DIAGNOSES
from clawkit.learn.spec import HostExercise, KernelExercise
from clawkit.runtime.building.programs import kernel_source
from clawkit.runtime.isolation.worker import simulator

LESSONS = by_lesson()
ALL = [(f"lesson{n}-{e.name}", e) for n, exercises in LESSONS.items() for e in exercises]
KERNELS = [(label, e) for label, e in ALL if isinstance(e, KernelExercise)]
HOSTS = [(label, e) for label, e in ALL if isinstance(e, HostExercise)]


def each(pairs):
    return pytest.mark.parametrize("exercise", [pytest.param(e, id=label) for label, e in pairs])


def files(pattern):
    found = [(label, e, p) for label, e in ALL for p in sorted(e.folder.glob(pattern))]
    cases = [pytest.param(e, p, id=f"{label}-{p.stem}") for label, e, p in found]
    return pytest.mark.parametrize(("exercise", "path"), cases)


def start(exercise, source, **options):
    return KernelCheck(exercise, source, np.random.default_rng(seed_for(source)), **options)


def diagnose(exercise, source, device, full, **options):
    """Oclgrind's word is taken for a fault, which spares a compilation; `--full` asks both."""
    if simulator() and not full:
        trial = start(exercise, source, **options)
        fault = trial.broken_rule() or trial.simulate(simulator())
        if fault and fault.diagnosis in DIAGNOSES:
            return fault
    return start(exercise, source, **options).verdict(device)


@each(ALL)
def test_exercise_is_complete(exercise):
    assert re.fullmatch("[a-z][a-z0-9_]*", exercise.name)
    assert [e.name for _, e in ALL].count(exercise.name) == 1
    assert exercise.title and exercise.task and exercise.reasoning
    assert len(exercise.hints) >= 2 and not isinstance(exercise.hints, str)
    host = isinstance(exercise, HostExercise)
    assert exercise.wrong if host else list(exercise.folder.glob("wrong_*.cl"))
    assert check(exercise, exercise.stub).diagnosis == "untouched"


def test_no_rule_can_match_inside_a_name():
    forms = [form for _, e in KERNELS for form in (*e.forbid, *e.require)]
    assert forms and all(form.startswith((r"\b", "#")) for form in forms)
    assert all(form.endswith((r"\b", r"\(")) for form in forms if form[0] != "#")


@each(ALL)
def test_exercise_has_two_right_answers_in_other_styles(exercise):
    pattern = "right_*.py" if isinstance(exercise, HostExercise) else "right_*.cl"
    answers = {"".join(path.read_text("utf-8").split()) for path in exercise.folder.glob(pattern)}
    assert len(answers - {"".join(exercise.solution.split())}) >= 2


@each(KERNELS)
def test_solution_passes(exercise, queue):
    verdict = check(exercise, exercise.solution, queue)
    assert verdict.passed, verdict
    assert not any("Races" in note for note in verdict.unchecked) or not simulator(), verdict


@each(KERNELS)
def test_solution_is_clean_and_legal_at_a_group_limit_of_64(exercise):
    if not simulator():
        pytest.skip("needs Oclgrind")
    trial = start(exercise, exercise.solution)
    assert trial.simulate(simulator(group_limit=64)) is None
    assert len(trial.passed) >= 2, "give at least two small cases with groups of 64 or fewer"


@each(KERNELS)
def test_stub_fails(exercise, queue, full):
    verdict = diagnose(exercise, exercise.stub, queue.device, full)
    assert not verdict.passed, verdict


@files("wrong_*.cl")
def test_wrong_kernel_gets_its_diagnosis(exercise, path, queue, full):
    source = kernel_source(path)
    expected = re.search(r'// expect: ([a-z_| ]+?)(?: "(.*)")?$', source, re.MULTILINE)
    assert expected, "a wrong answer needs a line `// expect: DIAGNOSIS`"
    kinds = {kind.strip() for kind in expected[1].split("|")}
    if not simulator() and not kinds <= {"compile", "signature", "rule", "wrong", "slow"}:
        pytest.skip("needs Oclgrind")
    options = {"deadline_seconds": 1.5} if kinds == {"hang"} else {}
    verdict = diagnose(exercise, source, queue.device, full, **options)
    assert verdict.diagnosis in kinds, verdict
    assert (expected[2] or "") in " ".join(repr(verdict).split())


@files("right_*.cl")
def test_other_right_kernel_passes(exercise, path, queue, full):
    if simulator() and not full:
        trial = start(exercise, kernel_source(path))
        assert (trial.broken_rule() or trial.simulate(simulator())) is None
    else:
        verdict = check(exercise, path, queue)
        assert verdict.passed, verdict


@files("right_*.py")
def test_other_right_host_answer_passes(exercise, path, queue):
    verdict = check(exercise, path, queue)
    assert verdict.passed, verdict


@each(HOSTS)
def test_host_exercise(exercise, queue):
    def judge(source, exercise=exercise):
        return check_host(exercise, source, queue.device, seed_for(source), reuse_worker=True)

    verdict = judge(exercise.solution)
    assert verdict.passed, verdict
    assert not judge(exercise.stub).passed
    for phrase, source in exercise.wrong.items():
        brisk = replace(exercise, deadline_seconds=2) if phrase == "hang" else exercise
        verdict = judge(textwrap.dedent(source), brisk)
        assert not verdict.passed, phrase
        assert phrase == verdict.diagnosis or phrase in " ".join(repr(verdict).split()), verdict


@pytest.mark.parametrize("lesson", [pytest.param(n, id=f"lesson{n}") for n in LESSONS])
def test_notebook_shows_each_exercise_with_its_stub(lesson):
    (path,) = paths.NOTEBOOKS.glob(f"{lesson}*.ipynb")
    cells = [cell.source.split() for cell in nbformat.read(path, 4).cells]
    assert len(LESSONS[lesson]) in ([20] if lesson == "practice" else [2, 3, 4])
    for exercise in LESSONS[lesson]:
        assert any(f'ck.exercise("{exercise.name}")' in cell for cell in cells)
        assert ["%%exercise", exercise.name, *exercise.stub.split()] in cells
