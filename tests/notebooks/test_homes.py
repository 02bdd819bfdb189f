"""A lesson measures in its own cells, owns its files, and has recordings of today's code."""

import json
import re
import subprocess
import sys

import pytest

from clawkit import moved, paths
from clawkit.learn.course import lessons
from clawkit.learn.recordings.cells import scripts
from clawkit.learn.recordings.registry import experiments, find, name_of
from clawkit.learn.recordings.source_hash import source_hash
from clawkit.learn.recordings.stored import SHIPPED
from clawkit.measure.results import Measurement

NAMES = {lesson.name for lesson in lessons()}
each_lesson = pytest.mark.parametrize(
    "lesson", [one for one in lessons() if one.number], ids=lambda one: one.notebook.stem
)


def code_of(lesson):
    return "\n".join("".join(c["source"]) for c in lesson.cells if c["cell_type"] == "code")


@each_lesson
def test_most_measurements_are_in_the_cells(lesson):
    in_cells = set(scripts(lesson))
    shown = set(re.findall(rf'recorded\("{lesson.name}\.(\w+)"\)', code_of(lesson)))
    assert len(in_cells) >= 2
    assert in_cells <= shown
    assert len(in_cells) > len(shown - in_cells)
    for name in shown - in_cells:
        assert f"show_source(experiments.{name})" in code_of(lesson)


@each_lesson
def test_a_lesson_uses_nothing_of_another(lesson):
    python = [path.read_text(encoding="utf-8") for path in lesson.folder.glob("*.py")]
    pattern = r'clawkit\.lessons\.(\w+)|"(\w+)/[\w/]+\.(?:cl|h)"|recorded\(f?"(\w+)\.'
    used = {"".join(found) for found in re.findall(pattern, "".join([code_of(lesson), *python]))}
    assert used & NAMES <= {lesson.name}


@each_lesson
def test_a_lesson_uses_no_released_name_that_has_moved(lesson):
    code = code_of(lesson)
    assert [old for old in moved.table("modules") if f"from clawkit.{old} import" in code] == []
    assert [old for old in moved.table("kernels") if f'"{old}"' in code] == []


@each_lesson
def test_recordings_come_from_todays_code(lesson):
    for name in experiments(lesson.name):
        check_recording(name)


def test_the_shared_recordings_come_from_todays_code():
    for name in experiments("device"):
        check_recording(name)


@pytest.mark.parametrize("name", ["start_here.first_contest", "debugging.late_frames"])
def test_a_recording_opens_before_anything_else_is_imported(name):
    code = f"import clawkit as ck; assert 'H100' in ck.recorded({name!r}).origin.device"
    subprocess.run([sys.executable, "-c", code], env=paths.child_environment(), check=True)


def check_recording(name):
    name = name_of(find(name))
    path = SHIPPED / f"{name}.json"
    assert "H100" in Measurement.load(path).origin.device
    stored = json.loads(path.read_bytes()).get("source_hash")
    assert stored == source_hash(name), f"{name} is stale: record it again on an H100"


def test_nothing_is_left_without_its_lesson():
    assert sorted(path.stem for path in SHIPPED.glob("*.json")) == list(experiments())
    assert {path.parent.name for path in paths.LESSONS.glob("*/*.*")} - {"__pycache__"} <= NAMES
    folders = {path.name for path in paths.KERNELS.iterdir()}
    shared = {"bench", "inspect", "lbm", "ops", "patterns", "profiler", "video"}
    assert folders - NAMES == shared
