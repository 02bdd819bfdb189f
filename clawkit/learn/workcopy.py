"""The learner's own copy of the course, in which nothing that they changed is ever replaced.

A manifest holds the hash of each file as clawkit wrote it. Only a file that still has that hash
is brought up to date; beside any other, a newer version is put as `NAME.new.EXT`.

A handout is a copy with a selection of lessons. The manifest is a hidden file, which copying often
drops, so each of a handout's notebooks holds the selection too.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clawkit import paths, storage
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.learn import course

MANIFEST = ".clawkit-copy.json"
FORMAT_VERSION = 1


@dataclass
class Changes:
    """Names within the copy. `beside` are new versions, put next to files that were edited."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)


def is_copy(folder: Path) -> bool:
    """Whether `folder` is a working copy, with or without its manifest."""
    if os.path.isfile(folder / MANIFEST):
        return True
    held = any(os.path.isfile(folder / lesson.notebook.name) for lesson in course.lessons())
    return held and (os.path.isdir(folder / "kernels") or bool(selection_of(folder)))


def enclosing(folder: Path = Path()) -> Path | None:
    """The working copy that `folder` is, or lies in. A stray notebook above it makes none."""
    place = folder.resolve()
    above = [p for p in place.parents if any(os.path.exists(p / n) for n in (MANIFEST, "kernels"))]
    return next(filter(is_copy, [place, *above]), None)


def default_folder() -> Path:
    """The working copy around the current folder; else `CLAWKIT_COURSE`; else `my-course`."""
    return enclosing() or Path(os.environ.get("CLAWKIT_COURSE") or "my-course").absolute()


def selection_of(folder: Path) -> dict[str, Any]:
    """A handout's `lessons` and `hide_solutions`. Empty for any other folder."""
    with suppress(ClawkitError):
        manifest = storage.read_json(folder / MANIFEST, "workcopy", FORMAT_VERSION)
        return _selection(manifest)
    for lesson in course.lessons():
        with suppress(OSError, ValueError, KeyError, TypeError):
            notebook = json.loads((folder / lesson.notebook.name).read_bytes())
            return _selection(notebook["metadata"]["clawkit_handout"])
    with suppress(ClawkitError):  # The first handouts said it only in their timetable.
        text = storage.read_text(folder / "SYLLABUS.md")
        if "clawkit progress --out" in text:
            lessons = list(dict.fromkeys(re.findall(r"\]\((\w+\.ipynb)\)", text)))
            return {"lessons": lessons, "hide_solutions": "does not offer the exercises" in text}
    return {}


def _selection(record: Mapping[str, Any]) -> dict[str, Any]:
    return {key: record[key] for key in ("lessons", "hide_solutions") if key in record}


def solutions_hidden(folder: Path | None = None) -> bool:
    """Whether the working copy is a handout whose instructor holds the solutions back."""
    return selection_of(folder or default_folder()).get("hide_solutions") is True


def update(
    folder: Path,
    selection: Mapping[str, Any] | None = None,
    extras: Mapping[str, bytes] | None = None,
) -> Changes:
    """Make or complete the copy. It keeps the `selection` that it was made with: `lessons`, a
    list of file names, and `hide_solutions`."""
    _check_place(folder)
    try:
        with storage.locked(folder / MANIFEST):
            manifest = _read_manifest(folder)
            made_before = manifest["files"] or "lessons" in manifest
            if selection and made_before and manifest | dict(selection) != manifest:
                raise ClawkitError(
                    f"{folder} is already a copy of other lessons, or with other settings.",
                    "Name a new folder; nothing is ever removed from a copy.",
                )
            manifest.update(selection or {})
            changes = Changes()
            try:
                for name, content in {**_course_files(manifest), **(extras or {})}.items():
                    _place(folder, name, content, manifest["files"], changes)
            finally:
                storage.write_json(folder / MANIFEST, "workcopy", FORMAT_VERSION, manifest)
    except OSError as error:
        raise ClawkitError(
            f"Cannot make a working copy in {folder}: {error.strerror} ({error.filename}).",
            "Name a folder that you may write to.",
        ) from error
    return changes


def clean_lesson(folder: Path, name: str) -> bytes:
    """The course's notebook `name`, as the copy in `folder` would first have received it."""
    return _clean_lesson(paths.NOTEBOOKS / name, selection_of(folder))


def untouched_notebooks(folder: Path) -> list[Path]:
    """The notebooks that are, byte for byte, this course's own clean lessons."""
    copies = [folder / lesson.notebook.name for lesson in course.lessons()]
    return [c for c in copies if c.is_file() and c.read_bytes() == clean_lesson(folder, c.name)]


def _check_place(folder: Path) -> None:
    place = folder.resolve()
    originals = (paths.NOTEBOOKS, paths.KERNELS, paths.DATA)
    if place == paths.ASSETS or any(place.is_relative_to(original) for original in originals):
        raise ClawkitError(
            f"{folder} holds the course's own files.", "Name another folder, such as my-course."
        )
    if place.exists() and not place.is_dir():
        raise ClawkitError(f"{folder} is a file.", "Name a folder, new or existing.")


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.exists():
        return {"files": {}, **selection_of(folder)}
    try:
        manifest = storage.read_json(path, "workcopy", FORMAT_VERSION)
        lessons = manifest.get("lessons", [])
        if not isinstance(manifest.get("files"), dict) or not isinstance(lessons, list):
            raise storage.DamagedFile(f"{path} is damaged: its lists are missing.", "")
    except storage.DamagedFile as error:
        warnings.warn(
            f"{error.cause} It is kept as {storage.set_aside(path).name}. Every file that "
            "differs from the course's is taken to be your edit, and left alone.",
            ClawkitWarning,
            stacklevel=3,
        )
        return {"files": {}, **selection_of(folder)}
    return {key: value for key, value in manifest.items() if key not in ("format", "version")}


def _course_files(manifest: Mapping[str, Any]) -> dict[str, bytes]:
    files = {
        lesson.notebook.name: _clean_lesson(lesson.notebook, _selection(manifest))
        for lesson in course.chosen(manifest.get("lessons"))
    }
    for top, source in (("kernels", paths.KERNELS), ("data", paths.DATA)):
        for path in sorted(source.rglob("*")):
            parts = (top, *path.relative_to(source).parts)
            withheld = manifest.get("hide_solutions") and "exercises" in parts
            hidden = any(part.startswith((".", "__pycache__")) for part in parts)
            if path.is_file() and not withheld and not hidden:
                files["/".join(parts)] = path.read_bytes()
    return files


def _clean_lesson(path: Path, selection: Mapping[str, Any]) -> bytes:
    """Without outputs, and with links only to the lessons that the copy has."""
    notebook = json.loads(path.read_bytes())
    notebook["metadata"].pop("widgets", None)
    if selection:
        notebook["metadata"]["clawkit_handout"] = selection
    route = course.chosen(selection.get("lessons"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            text = course.relink("".join(cell["source"]), route, course.Lesson(path))
            cell["source"] = text.splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _place(
    folder: Path, name: str, content: bytes, known: dict[str, str], changes: Changes
) -> None:
    """Write `content` under `name` or, where that holds the learner's work, under the next name."""
    new, first = _digest(content), name
    while os.path.lexists(path := folder / name):
        present = _digest(path.read_bytes()) if path.is_file() else ""
        if present == new:
            known[name] = new
        if known.get(name) == new:
            return
        if known.get(name) == present and not path.is_symlink():
            break
        name = f"{name.removesuffix(path.suffix)}.new{path.suffix}"
    if name != first and known.get(name) == new:
        return  # Offered before, and the learner has deleted it.
    news = changes.beside if name != first else changes.updated if path.exists() else changes.added
    storage.write_atomic(path, content)
    known[name] = new
    news.append(name)
