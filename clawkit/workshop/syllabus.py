"""Timed syllabi: the course's own, or an instructor's file of the same form."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from clawkit import paths, storage
from clawkit.errors import ClawkitError
from clawkit.learn import course

MAX_BYTES = 2**20


@dataclass(frozen=True)
class Slot:
    """`start` is in minutes after midnight. `lesson` is a file name, or "" for a break."""

    day: int
    start: int
    minutes: int
    lesson: str
    text: str


@dataclass(frozen=True)
class Syllabus:
    """`further` names the lessons that it includes without giving them a time."""

    title: str
    summary: str
    slots: tuple[Slot, ...]
    further: tuple[str, ...] = ()

    @property
    def lessons(self) -> list[str]:
        return [*dict.fromkeys(slot.lesson for slot in self.slots if slot.lesson), *self.further]

    def timetable(self) -> str:
        """As Markdown, with links that work inside a student copy."""
        lines = [f"# {_plain(self.title)}", "", _plain(self.summary)]
        for day in dict.fromkeys(slot.day for slot in self.slots):
            lines += ["", f"## Day {day}", "", "| Start | Minutes | What |", "|---|---|---|"]
            for slot in (slot for slot in self.slots if slot.day == day):
                link = _link(slot.lesson) if slot.lesson else ""
                what = ". ".join(filter(None, [link, _plain(slot.text)]))
                clock = f"{slot.start // 60 % 24:02}:{slot.start % 60:02}"
                lines.append(f"| {clock} | {slot.minutes} | {what} |")
        if self.further:
            lines += ["", "## Further lessons", "", *(f"- {_link(name)}" for name in self.further)]
        return "\n".join(lines) + "\n"

    def notes(self) -> str:
        """As Markdown, for the instructor."""
        files = {one.title: one.folder / "teaching.yaml" for one in course.chosen(self.lessons)}
        notes = {title: yaml.safe_load(f.read_bytes()) for title, f in files.items() if f.is_file()}
        return "".join(
            f"\n## {title}\n\n**Likely stumbles.** {note['stumbles']}\n\n"
            f"**On a CPU.** {note['on_a_cpu']}\n"
            for title, note in notes.items()
        )


def _plain(text: str) -> str:
    """An instructor's words, with whatever Markdown would act on escaped."""
    return re.sub(r"([\\`*_\[\]<>|$&])", r"\\\1", text)


def _link(name: str) -> str:
    return f"[{course.Lesson(paths.NOTEBOOKS / name).title}]({name})"


def shipped() -> list[str]:
    return sorted(path.stem for path in (paths.DATA / "syllabi").glob("*.yaml"))


def load_syllabus(name: str) -> Syllabus:
    """One of `shipped()`, which leave out a lesson that is gone, or the path of a YAML file."""
    path = paths.DATA / "syllabi" / f"{name}.yaml" if name in shipped() else Path(name)
    if not path.is_file():
        raise ClawkitError(
            f"There is no syllabus {name!r}.",
            f"Name a YAML file, or one of: {', '.join(shipped())}.",
        )
    try:
        text = storage.read_text(path, MAX_BYTES, "Name the file that holds the syllabus alone.")
        # Every value stays text: YAML would read 10 as a number, 010 as 8, and 9:30 as 570.
        document = yaml.load(text, yaml.BaseLoader)
        days = enumerate(document["days"], 1)
        slots = [slot for n, day in days for slot in _slots(n, day, name not in shipped())]
        timed = {slot.lesson for slot in slots}
        whole = course.lessons() if document.get("whole_course") == "true" else []
        further = tuple(one.notebook.name for one in whole if one.notebook.name not in timed)
        syllabus = Syllabus(
            _text(document["title"]), _text(document.get("summary", "")), tuple(slots), further
        )
        if not syllabus.lessons:
            raise ValueError("it names no lesson")
    except (
        yaml.YAMLError,
        KeyError,
        TypeError,
        AttributeError,
        ValueError,
        RecursionError,
    ) as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ClawkitError(
            f"{path} is no syllabus: {why}.",
            f"Start from a copy of {paths.DATA / 'syllabi' / 'two-hours.yaml'}.",
        ) from error
    return syllabus


def _text(value: Any) -> str:
    return " ".join(value.split())


def _slots(number: int, day: Any, strict: bool) -> list[Slot]:
    start = re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", day.get("start", "9:00"))
    if not start:
        raise ValueError(f"day {number} does not start at a time such as 09:00")
    clock, slots = 60 * int(start[1]) + int(start[2]), []
    for item in day["items"]:
        if unknown := set(item) - {"minutes", "lesson", "focus", "topic"}:
            raise ValueError(f"an item has the unknown key {min(unknown)!r}")
        minutes = int(item["minutes"]) if item["minutes"].isdecimal() else 0
        if not 0 < minutes <= 24 * 60:
            raise ValueError(f"{item['minutes']!r} is not a number of minutes")
        lesson = _lesson_file(item["lesson"]) if "lesson" in item else ""
        if lesson is None:
            if strict:
                raise ValueError(f"the course has no lesson {item['lesson']!r}")
            continue
        text = item.get("focus", "") if lesson else item["topic"]
        slots.append(Slot(number, clock, minutes, lesson, _text(text)))
        clock += minutes
    return slots


def _lesson_file(name: str) -> str | None:
    for lesson in course.lessons():
        path = lesson.notebook
        if name and name.zfill(2) in (
            path.name,
            path.stem,
            path.stem.partition("_")[0],
            lesson.name,
        ):
            return path.name
    return None
