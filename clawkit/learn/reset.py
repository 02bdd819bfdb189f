"""Starting an exercise or a lesson again. Whatever is replaced is copied first."""

from __future__ import annotations

import datetime
import re
import uuid
from pathlib import Path

import nbformat

from clawkit import paths, storage
from clawkit.errors import ClawkitError
from clawkit.learn import course, workcopy
from clawkit.learn.bank import by_lesson, find_exercise
from clawkit.learn.progress import editing
from clawkit.learn.spec import AnyExercise, HostExercise

__all__ = ["reset"]


def stub_cell(exercise: AnyExercise) -> str:
    return f"%%exercise {exercise.name}\n{exercise.stub.strip()}"


def reset(name: str, folder: Path | None = None) -> list[Path]:
    """Forget the progress of an exercise, or of the lesson numbered `name`; list the kept copies.

    If `folder` is a working copy, the exercise's cell or the whole notebook is restored in it.
    """
    lessons = by_lesson()
    number = re.fullmatch(r"(\d\d?)(_.*)?", name)
    if whole := number or name in lessons:
        lesson = number[1].zfill(2) if number else name
        if lesson not in lessons:
            raise ClawkitError(f"There is no lesson {name!r}.", "Give its number, such as 03.")
        exercises = lessons[lesson]
    else:
        exercises = [find_exercise(name)]
        lesson = next(n for n, listed in lessons.items() if exercises[0] in listed)
    stamp = datetime.datetime.now().strftime("%Y-%m-%d-%H%M%S")
    keep = paths.home() / "kept" / f"{stamp}-{uuid.uuid4().hex[:4]}"
    kept: list[Path] = []
    for path in _notebooks(lesson, folder):
        if whole:
            restored = workcopy.clean_lesson(path.parent, path.name)
        elif path.is_file():
            restored = (nbformat.writes(_with_stub(path, exercises[0])) + "\n").encode()
        else:
            continue
        if path.is_file():
            kept.append(keep / path.name)
            storage.write_atomic(kept[-1], path.read_bytes())
        storage.write_atomic(path, restored)
    with editing() as progress:
        for exercise in exercises:
            if record := progress.exercises.pop(exercise.name, None):
                suffix = ".py" if isinstance(exercise, HostExercise) else ".cl"
                versions = {record.solved_source: "-solved", record.source: ""}
                for source in filter(None, versions):
                    kept.append(keep / f"{exercise.name}{versions[source]}{suffix}")
                    storage.write_atomic(kept[-1], source)
    return kept


def _notebooks(number: str, folder: Path | None) -> list[Path]:
    """None outside a working copy, and none in a handout that leaves the lesson out."""
    if folder is None or not workcopy.is_copy(folder):
        return []
    held = course.chosen(workcopy.selection_of(folder).get("lessons"))
    return [
        folder / lesson.notebook.name for lesson in held if number in (lesson.number, lesson.name)
    ]


def _with_stub(path: Path, exercise: AnyExercise) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
        cells = [c for c in notebook.cells if c.source.split()[:2] == ["%%exercise", exercise.name]]
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ClawkitError(
            f"{path} is no longer a notebook.", "Reset the whole lesson; a copy is kept."
        ) from error
    for cell in cells:
        if cell.cell_type == "code":
            cell.source, cell.outputs, cell.execution_count = stub_cell(exercise), [], None
    return notebook
