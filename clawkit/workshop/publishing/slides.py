"""Slides cut from the lessons and their stored outputs: one HTML file each, needing no network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from clawkit import paths, storage
from clawkit.view.html import render
from clawkit.workshop.publishing.pages import Relink, cell_html, code_styles, markdown_html
from clawkit.workshop.syllabus import Syllabus, lesson_title

WORDS_A_SLIDE = 90


def write_slides(syllabus: Syllabus, folder: Path) -> Path:
    """Write a deck for each lesson and the timetable that links them; returns the latter."""

    def relink(url: str) -> str:
        if "://" in url:
            return url
        name = url.partition("#")[0]
        return f"{Path(name).stem}.html" if name in syllabus.lessons else ""

    style = (paths.DATA / "pages" / "style.css").read_text("utf-8") + code_styles()

    def write(name: str, title: str, slides: list[str]) -> None:
        page = render("deck.html", title=title, style=style, slides=slides)
        storage.write_atomic(folder / name, page)

    for lesson in syllabus.lessons:
        cells = nbformat.read(paths.NOTEBOOKS / lesson, as_version=4).cells
        write(relink(lesson), lesson_title(lesson), cut(cells, relink))
    days = re.split(r"(?m)^(?=## Day (?!1$))", syllabus.timetable())
    write("index.html", syllabus.title, [markdown_html(day, relink) for day in days])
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
            code = cell_html(nbformat.from_dict({**cell, "outputs": []}))
            outputs = cell_html(cell).removeprefix(code)
            if "ck.predict(" in cell.source and slides:
                slides[-1] += outputs
            elif cell.source.startswith("%%exercise"):
                slides.append(header + code)
            elif any(set(output.get("data", ())) - {"text/plain"} for output in cell.outputs):
                folded = f"<details><summary>code</summary>{code}</details>"
                slides.append(header + outputs + folded)
            else:
                slides.append(header + code + outputs)
    return slides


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
