"""The state of a room as one HTML page and one CSV file."""

from __future__ import annotations

import csv
import io
from pathlib import Path

from clawkit import storage
from clawkit.learn.bank import by_lesson
from clawkit.view.page import html_page
from clawkit.view.tables import table
from clawkit.workshop.handins import OUTPUTS, Room

_MARK = "<title>Workshop report</title>|learner,status,device,why,fix,solved,stuck"


def write_report(room: Room, folder: Path, force: bool = False) -> list[Path]:
    page, sheet = (folder / name for name in OUTPUTS)
    storage.require_own([page, sheet], _MARK, force)
    storage.write_atomic(page, _page(room).encode(errors="replace"))
    # Without the byte-order mark, spreadsheets misread names that are not ASCII.
    storage.write_atomic(sheet, _csv(room).encode("utf-8-sig", errors="replace"))
    return [page, sheet]


def summary(room: Room) -> str:
    ready = sum(learner.ready is True for learner in room.learners)
    text = f"{ready} of {len(room.learners)} learners are ready."
    if blockers := room.blockers():
        text += f" Most blocking: {blockers[0].exercise} ({len(blockers[0].stuck)} stuck)."
    return text + (f" Files not read: {len(room.unread)}." if room.unread else "")


def _lessons() -> dict[str, str]:
    return {e.name: lesson for lesson, exercises in by_lesson().items() for e in exercises}


def _page(room: Room) -> str:
    lessons = _lessons()
    unready = [(p.name, p.status, p.why, " ".join(p.fixes)) for p in room.learners if not p.ready]
    blockers = [
        (
            blocker.exercise,
            lessons.get(blocker.exercise),
            len(blocker.stuck),
            blocker.solved,
            ", ".join(f"{name} ({count})" for name, count in blocker.diagnoses.most_common()),
            ", ".join(blocker.stuck),
        )
        for blocker in room.blockers()
    ]
    everyone = [
        (
            p.name,
            p.status,
            p.device,
            None if p.exercises is None else len(p.in_state("solved")),
            ", ".join(p.in_state("stuck")),
            p.why if p.ready else "",
            ", ".join(p.files),
        )
        for p in room.learners
    ]
    sections = {
        "Who is not ready": table(["Learner", "Status", "Why", "Fix"], unready),
        "Exercises that block the room": table(
            ["Exercise", "Lesson", "Stuck", "Solved", "Latest verdicts", "Who is stuck"], blockers
        ),
        "Everyone": table(
            ["Learner", "Status", "Device", "Solved", "Stuck on", "Notes", "Files"], everyone
        ),
        "Files that were not read": table(["File", "Why"], room.unread.items()),
    }
    body = {title: found if found.rows else "None." for title, found in sections.items()}
    return html_page("Workshop report", summary(room), body)


def _csv(room: Room) -> str:
    touched = {name for p in room.learners for s in ("solved", "stuck") for name in p.in_state(s)}
    columns = [name for name in dict.fromkeys([*_lessons(), *sorted(touched)]) if name in touched]
    rows = [["learner", "status", "device", "why", "fix", "solved", "stuck", *columns]]
    for p in room.learners:
        solved = "" if p.exercises is None else str(len(p.in_state("solved")))
        states = {name: tried.state for name, tried in (p.exercises or {}).items()}
        rows.append([p.name, p.status, p.device, p.why, " ".join(p.fixes), solved])
        rows[-1] += [" ".join(p.in_state("stuck")), *(states.get(name, "") for name in columns)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
