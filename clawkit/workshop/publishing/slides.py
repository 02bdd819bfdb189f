"""Slides cut from the lessons and their stored outputs: one HTML file each, needing no network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clawkit import storage
from clawkit.learn import course
from clawkit.view.html import render
from clawkit.workshop.publishing.pages import (
    Relink,
    cells_on_route,
    markdown_html,
    output_html,
    source_html,
    styles,
)
from clawkit.workshop.syllabus import Syllabus

WORDS_A_SLIDE = 90
LINES_A_SLIDE = 28
_MARK = '<footer><a href="index.html">timetable</a>'


def write_slides(syllabus: Syllabus, folder: Path, force: bool = False) -> Path:
    """Write a deck for each lesson and the timetable that links them; returns the latter."""

    def relink(url: str) -> str:
        if "://" in url:
            return url
        name = url.partition("#")[0]
        return f"{Path(name).stem}.html" if name in syllabus.lessons else ""

    route = course.chosen(syllabus.lessons)
    days = re.split(r"(?m)^(?=## (?!Day 1$))", syllabus.timetable())
    decks = {"index.html": (syllabus.title, [markdown_html(day, relink) for day in days])}
    for lesson in route:
        slides = cut(cells_on_route(lesson, route), relink)
        decks[relink(lesson.notebook.name)] = lesson.title, slides
    storage.require_own([folder / name for name in decks], _MARK, force)
    for name, (title, slides) in decks.items():
        page = render("deck.html", title=title, style=styles(), slides=slides)
        storage.write_atomic(folder / name, page)
    return folder / "index.html"


def cut(cells: list[Any], relink: Relink = str) -> list[str]:
    """The slides, as HTML. A question keeps its choices, and its answer comes on the next one."""
    slides: list[str] = []
    header = ""
    for cell in cells:
        if cell.cell_type == "markdown":
            for heading, text in _passages(cell.source):
                header = f"<header>{markdown_html(heading)[3:-5]}</header>" if heading else header
                if text:
                    slides.append(header + markdown_html(text, relink))
        elif cell.cell_type == "code" and cell.source.strip():
            outputs = [output_html(output) for output in cell.outputs]
            if "ck.predict(" in cell.source and slides:
                slides[-1] += "".join(outputs)
            else:
                slides += [header + slide for slide in _code_slides(cell, outputs)]
    return slides


def _code_slides(cell: Any, outputs: list[str]) -> list[str]:
    """The code and what it prints. Where it draws, the code is folded under the last slide."""
    code = source_html(cell)
    if cell.source.startswith("%%exercise"):
        return [code]
    draws = any(set(output.get("data", ())) - {"text/plain"} for output in cell.outputs)
    slides = [""] if draws else [code]
    for output in outputs:
        if slides[-1] and _lines(slides[-1] + output) > LINES_A_SLIDE:
            slides.append("")
        slides[-1] += output
    if draws:
        slides[-1] += f"<details><summary>code</summary>{code}</details>"
    return slides


def _lines(html: str) -> int:
    """Roughly how many lines of code would be as tall."""
    text = "".join(re.findall(r"(?s)<pre.*?</pre>", html))
    return text.count("\n") + html.count("<tr") + 22 * html.count("<img")


def _passages(markdown: str) -> Iterator[tuple[str, str]]:
    """A cell's text in slide-sized pieces, each with the heading that it opens, if any."""
    heading, text = "", ""
    for block in re.findall(r"(?ms)^```.*?^```|^\S.*?(?=\n\n(?=\S)|\Z)", markdown):
        if block.startswith("## "):
            if heading or text:
                yield heading, text
            heading, _, text = block.removeprefix("## ").replace(". ", r"\. ", 1).partition("\n")
        elif text and (
            block.startswith("**Predict") or len(f"{text} {block}".split()) > WORDS_A_SLIDE
        ):
            yield heading, text
            heading, text = "", block
        else:
            text = f"{text}\n\n{block}".strip()
    yield heading, text
