"""A learner's progress: one file, changed under a lock so that two notebooks can share it."""

from __future__ import annotations

import datetime
import hashlib
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from clawkit import paths, storage
from clawkit.doctor.learner import learner_name
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.learn.bank import by_lesson
from clawkit.learn.checking.verdict import Verdict
from clawkit.view.html import render

__all__ = ["Progress", "Record", "load_progress"]

FORMAT_VERSION = 1


@dataclass
class Record:
    """One exercise. `solved` stays true after a later failure; `source` is the latest answer."""

    attempts: int = 0
    solved: bool = False
    diagnosis: str = ""
    hints_seen: int = 0
    solution_seen: bool = False
    source: str = ""
    solved_source: str = ""
    updated: str = ""


@dataclass(repr=False)
class Progress:
    """`exercises` holds a record for each one touched. Shown, it is a table of the whole course."""

    learner: str
    exercises: dict[str, Record] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        """Write a file that `load_progress` reads."""
        storage.write_json(path, "progress", FORMAT_VERSION, asdict(self) | {"date": now()})

    def state(self, name: str) -> str:
        """One of "solved", "tried" and "new"."""
        record = self.exercises.get(name, Record())
        return "solved" if record.solved else "tried" if record.attempts else "new"

    def _rows(self) -> tuple[str, dict[str, list[tuple[str, str]]]]:
        rows = {n: [(e.name, self.state(e.name)) for e in es] for n, es in by_lesson().items()}
        states = [state for row in rows.values() for _, state in row]
        return f"{states.count('solved')} of {len(states)} exercises solved", rows

    def __repr__(self) -> str:
        marks = {"solved": "[x]", "tried": "[~]", "new": "[ ]"}
        total, rows = self._rows()
        lines = [
            f"{lesson}  "
            + "".join(f"{marks[state]} {name:<24}" for name, state in row[at : at + 4]).rstrip()
            for lesson, row in rows.items()
            for at in range(0, len(row), 4)
        ]
        return "\n".join([f"{total} ([x] solved, [~] tried)", *lines])

    def _repr_html_(self) -> str:
        total, rows = self._rows()
        return render("notebook/progress.html", total=total, rows=rows)


def now() -> str:
    """Finely enough to tell which of a learner's files is the newest."""
    return datetime.datetime.now(datetime.UTC).isoformat()


def progress_path() -> Path:
    """People who share an account tell their files apart with `CLAWKIT_LEARNER`."""
    if not (name := os.environ.get("CLAWKIT_LEARNER", "").strip()):
        return paths.home() / "progress.json"
    digest = hashlib.sha256(os.fsencode(name)).hexdigest()[:8]
    return paths.home() / f"progress-{re.sub('[^A-Za-z0-9]+', '-', name)[:40]}-{digest}.json"


def load_progress(path: str | Path | None = None) -> Progress:
    """Your own progress, or that in a file which somebody handed in."""
    if path is not None:
        return _read(Path(path))
    if not progress_path().exists():
        return Progress(learner_name())
    with suppress(storage.DamagedFile):
        return _read(progress_path())
    with editing() as progress:
        return progress


def _read(path: Path) -> Progress:
    document = storage.read_json(path, "progress", FORMAT_VERSION)
    try:
        progress = Progress(str(document["learner"]))
        for name, stored in document["exercises"].items():
            values = {f.name: stored.get(f.name, f.default) for f in fields(Record)}
            if any(type(values[f.name]) is not type(f.default) for f in fields(Record)):
                raise TypeError(name)
            progress.exercises[name] = Record(**values)
    except (KeyError, TypeError, AttributeError) as error:
        raise storage.DamagedFile(
            f"{path} is damaged: it is no whole progress file ({error!r}).",
            "Restore it from a copy, or move it away.",
        ) from error
    return progress


@contextmanager
def editing() -> Iterator[Progress]:
    path = progress_path()
    try:
        with storage.locked(path):
            progress = Progress(learner_name())
            try:
                progress = _read(path) if path.exists() else progress
            except storage.DamagedFile as error:
                message = f"{error.cause} It is kept as {storage.set_aside(path).name}."
                warnings.warn(message, ClawkitWarning, stacklevel=2)
            yield progress
            progress.save(path)
    except OSError as error:
        raise ClawkitError(
            f"Cannot write {path}: {error.strerror}.", "Set CLAWKIT_HOME to a folder of your own."
        ) from error


def note(
    name: str,
    verdict: Verdict | None = None,
    source: str = "",
    hints: int = 0,
    solution: bool = False,
) -> None:
    """Record an attempt or a look at the help. A file that cannot be written costs no verdict."""
    if verdict and verdict.diagnosis == "untouched":
        return
    try:
        with editing() as progress:
            record = progress.exercises.setdefault(name, Record())
            record.hints_seen = max(record.hints_seen, hints)
            record.solution_seen |= solution
            record.updated = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
            if verdict:
                record.attempts += 1
                record.diagnosis, record.source = verdict.diagnosis, source
                if verdict.passed:
                    record.solved, record.solved_source = True, source
    except ClawkitError as error:
        warnings.warn(f"Progress was not saved. {error}", ClawkitWarning, stacklevel=2)
