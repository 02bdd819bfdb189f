"""Compilers' messages, read from a build log and set against the source."""

from __future__ import annotations

import re
import unicodedata

from clawkit.findings import SourceFinding
from clawkit.runtime.building.includes import Flattened
from clawkit.runtime.building.scanning import bare_code, without_comments

MOST_MESSAGES = 10
_SEVERITY = r"(?:fatal )?(?P<severity>error|warning|note)"
_PLACE = r"(?P<file>[^\n]*?):(?P<line>\d+):(?P<column>\d+)"
_FORMS = (
    re.compile(rf"{_SEVERITY}: {_PLACE}(?: <Spelling=[^\n]*?\d>)?: (?P<text>.*)"),  # PoCL
    re.compile(rf"{_PLACE}: {_SEVERITY}: (?P<text>.*)"),  # Clang, and most drivers
)


def parse_build_log(log: str) -> list[SourceFinding]:
    """The messages that name a place, in order and without repeats."""
    messages = []
    for row in log.splitlines():
        if found := next(filter(None, (form.match(row.strip()) for form in _FORMS)), None):
            place = found["file"], int(found["line"]), int(found["column"])
            messages.append(SourceFinding(*place, found["severity"], found["text"].strip()))
    return list(dict.fromkeys(messages))


def annotated(log: str, source: Flattened) -> tuple[str, tuple[int, ...]]:
    """The log with each message above the line that it means, and the source's lines in error."""
    rows, shown, in_error = source.text.split("\n"), [], []
    # A wrong call of a built-in brings a note for each of its overloads.
    messages = [m for m in parse_build_log(log) if not m.message.startswith("candidate ")]
    code = without_comments(source.text).split("\n") if messages else []
    for found in messages[:MOST_MESSAGES]:
        if found.file.endswith(".h") or not 0 < found.line <= len(rows):  # The driver's own.
            shown.append(f"{found.file}:{found.line}: {found.rule}: {found.message}")
            continue
        name, line = source.places[found.line - 1]
        shown.append(f"{name}:{line}: {found.rule}: {found.message}")
        shown.append(excerpt("\n" * (line - 1) + rows[found.line - 1], line, found.column))
        if pasted := re.search(r"[^\x00-\x7f]", bare_code(code[found.line - 1])):
            what = f"U+{ord(pasted[0]):04X} {unicodedata.name(pasted[0], '')}"
            shown.append(f"     | This line holds {what}, which is not ASCII. Type it again.")
        in_error += [found.line] if found.rule == "error" else []
    return "\n".join(shown) or log, tuple(sorted(set(source.own_lines(in_error))))


def excerpt(source: str, line: int, column: int = 0) -> str:
    """That line of `source` with its number, and a caret under `column`; empty if there is none."""
    lines = source.split("\n")
    if not 0 < line <= len(lines):
        return ""
    text = lines[line - 1].rstrip()
    start = max(0, column - 100)
    shown = f"{line:>4} | {text[start : start + 160].expandtabs(4)}"
    if not column:
        return shown
    return f"{shown}\n     | {' ' * len(text[start : column - 1].expandtabs(4))}^"
