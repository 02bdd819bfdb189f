"""The files that learners hand in, read into one picture of the room."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clawkit.errors import ClawkitError
from clawkit.storage import decode
from clawkit.workshop.owners import identity, label, owners

MAX_FILES = 5000
MAX_BYTES = 16 * 2**20
OUTPUTS = ("report.html", "report.csv")
_READABLE = {"clawkit.doctor": 1, "clawkit.progress": 1}


@dataclass(frozen=True)
class Attempt:
    solved: bool
    attempts: int
    diagnosis: str

    @property
    def state(self) -> str:
        return "solved" if self.solved else "stuck" if self.attempts else ""


@dataclass
class Learner:
    """`ready` is None without a doctor's report, and `exercises` None without a progress file."""

    name: str
    ready: bool | None = None
    device: str = ""
    problems: list[str] = field(default_factory=list)
    fixes: list[str] = field(default_factory=list)
    exercises: dict[str, Attempt] | None = None
    files: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return {True: "ready", False: "not ready", None: "unknown"}[self.ready]

    @property
    def why(self) -> str:
        missing = ["No doctor's report was read."] if self.ready is None else []
        return " ".join([*self.problems, *missing, *self.damaged])

    def in_state(self, state: str) -> list[str]:
        return [name for name, tried in (self.exercises or {}).items() if tried.state == state]


@dataclass(frozen=True)
class Blocker:
    exercise: str
    stuck: list[str]
    solved: int
    diagnoses: Counter[str]


@dataclass(frozen=True)
class Room:
    """`unread` gives the reason for each file that could not be used."""

    learners: list[Learner]
    unread: dict[str, str]

    def blockers(self) -> list[Blocker]:
        """The exercises that somebody has tried and not solved, the most blocking first."""
        found = []
        for name in {name for learner in self.learners for name in learner.in_state("stuck")}:
            tries = {
                p.name: p.exercises[name]
                for p in self.learners
                if p.exercises and name in p.exercises
            }
            stuck = [who for who, tried in tries.items() if tried.state == "stuck"]
            solved = sum(tried.solved for tried in tries.values())
            found.append(Blocker(name, stuck, solved, Counter(tries[w].diagnosis for w in stuck)))
        return sorted(found, key=lambda b: (-len(b.stuck), b.solved, b.exercise))


@dataclass(frozen=True)
class _HandIn:
    """`date` is when it was written. The first progress files lack one, and are not `dated`."""

    file: str
    kind: str
    signed: str
    date: str
    dated: bool
    modified: float
    facts: dict[str, Any]

    def replaces(self, other: _HandIn) -> bool:
        mine, theirs = (handin.facts.get("exercises", {}).items() for handin in (self, other))
        # A reset removes records, and their dates with them. Only the file's own time shows it.
        maybe_reset = not (self.dated and other.dated) and (mine <= theirs or theirs <= mine)
        if maybe_reset and abs(self.modified - other.modified) > 60:
            return self.modified > other.modified
        return (self.date, self.modified) >= (other.date, other.modified)


def read_room(folder: Path) -> Room:
    """Read every file under `folder`. One that is damaged is listed, and spoils nothing else."""
    handins, unread = [], {}
    for path in _files(folder):
        name = path.relative_to(folder).as_posix()
        try:
            for document in _documents(path):
                handins.append(_understand(name, path.stat().st_mtime, document))
        except ValueError as error:
            unread[name] = str(error)
        except OSError as error:
            unread[name] = f"it cannot be read ({error.strerror})"
    if not handins and not unread:
        raise ClawkitError(
            f"{folder} holds no files.",
            "Collect the output of `clawkit doctor --json` and `clawkit progress --json` in it.",
        )
    learners: dict[str, Learner] = {}
    latest: dict[tuple[str, str], _HandIn] = {}
    files, by_label = {*unread, *(handin.file for handin in handins)}, {}
    names = owners([(handin.file, handin.kind, handin.signed) for handin in handins])
    for name, handin in zip(names, handins, strict=True):
        learner = learners.setdefault(identity(name), Learner(name))
        learner.files = sorted({*learner.files, handin.file})
        by_label[identity(label(handin.file, files))] = learner
        key = identity(name), handin.kind
        if key not in latest or handin.replaces(latest[key]):
            latest[key] = handin
            vars(learner).update(handin.facts)
    for file, reason in unread.items():
        if re.search(r"doctor|progress|\.json$", file, re.IGNORECASE):
            name = label(file, files) or file
            key_of_name = identity(name)
            owner = by_label.get(key_of_name) or learners.setdefault(key_of_name, Learner(name))
            owner.damaged.append(f"{file}: {reason}.")
    order = {False: 0, None: 1, True: 2}
    return Room(
        sorted(learners.values(), key=lambda p: (order[p.ready], p.name.casefold())), unread
    )


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ClawkitError(f"{folder} is not a folder.", "Name the folder of handed-in files.")
    found = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not hidden and path.name not in OUTPUTS and path.is_file():
            found.append(path)
        if len(found) > MAX_FILES:
            raise ClawkitError(
                f"{folder} holds over {MAX_FILES:,} files.",
                "Keep the hand-ins in their own folder.",
            )
    return sorted(found)


def _documents(path: Path) -> Iterator[dict[str, Any]]:
    """The JSON objects in a file, however a shell or a mail program has wrapped them."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES >> 20} MiB")
    text = decode(path.read_bytes())
    opening, position = re.compile(r'\{\s*"'), 0
    while start := opening.search(text, position):
        try:
            document, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is damaged or cut short ({error})") from error
        yield document
    if not position:
        what = "is not JSON; ask for the output of --json" if text.strip() else "is empty"
        raise ValueError(f"it {what}")


def _understand(file: str, modified: float, document: dict[str, Any]) -> _HandIn:
    kind, version = str(document.get("format")), document.get("version")
    if kind not in _READABLE:
        raise ValueError("it is neither a doctor's report nor a progress file")
    if type(version) is int and version > _READABLE[kind]:
        raise ValueError("it comes from a later clawkit; upgrade this one")
    facts: dict[str, Any]
    try:
        if kind == "clawkit.doctor":
            date, ready = "", document["ok"]
            notes = document.get("findings") or []
            if type(ready) is not bool:
                raise TypeError("ok")
            facts = {"ready": ready, "device": _field(document, "chosen", "") if ready else ""}
            facts["problems"] = [_field(note, "problem", "") for note in notes]
            facts["fixes"] = [_field(note, "fix", "") for note in notes]
            if not ready and not notes:
                facts["problems"] = ["The doctor found no working device."]
        else:
            records = document["exercises"]
            date = max((_field(r, "updated", "") for r in records.values()), default="")
            blank = {"solved": False, "attempts": 0, "diagnosis": ""}
            facts = {
                "exercises": {
                    name: Attempt(*(_field(record, *pair) for pair in blank.items()))
                    for name, record in records.items()
                    if record.get("attempts") or record.get("solved")
                }
            }
        signed, written = _field(document, "learner", "").strip(), _field(document, "date", "")
        return _HandIn(file, kind, signed, written or date, bool(written), modified, facts)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"it is damaged: a field is missing or wrong ({error})") from error


def _field(record: dict[str, Any], name: str, default: Any) -> Any:
    value = record.get(name, default)
    if type(value) is not type(default):
        raise TypeError(name)
    return value
