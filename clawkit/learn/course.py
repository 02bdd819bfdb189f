"""The lessons, found from the notebooks. Nothing else lists them.

`notebooks/04_memory.ipynb` is the lesson "memory". It owns `clawkit/lessons/memory/`,
`kernels/memory/` and the files `memory.*` of a recording, and may lack any of them.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from clawkit import paths


@dataclass(frozen=True)
class Lesson:
    notebook: Path

    @property
    def number(self) -> str:
        """Such as "04"; empty for the final project and the practice set."""
        head = self.notebook.stem.partition("_")[0]
        return head if head.isdigit() else ""

    @property
    def name(self) -> str:
        return self.notebook.stem.removeprefix(f"{self.number}_")

    @property
    def cells(self) -> list[dict[str, Any]]:
        return json.loads(self.notebook.read_bytes())["cells"]

    @property
    def title(self) -> str:
        """The first heading, such as "04 · Memory and buffer flags"."""
        return "".join(self.cells[0]["source"]).partition("\n")[0].removeprefix("# ")

    @property
    def folder(self) -> Path:
        """Where its Python and its teaching notes are."""
        return paths.LESSONS / self.name

    def module(self, name: str) -> ModuleType | None:
        """Its module "exercises" or "experiments", if it has one."""
        exists = (self.folder / f"{name}.py").is_file()
        return import_module(f"clawkit.lessons.{self.name}.{name}") if exists else None


def lessons() -> list[Lesson]:
    """In the order of the course."""
    return [Lesson(path) for path in sorted(paths.NOTEBOOKS.glob("*.ipynb"))]


def chosen(names: Sequence[str] | None) -> list[Lesson]:
    """Those of these notebooks that the course has, in the order given; for None, every lesson."""
    known = {lesson.notebook.name: lesson for lesson in lessons()}
    return [known[name] for name in (known if names is None else names) if name in known]


def relink(markdown: str, route: Sequence[Lesson], here: Lesson | None = None) -> str:
    """Make "Next:" name the lesson after `here` on `route`, and a link off the route plain text."""

    def onward(line: re.Match[str]) -> str:
        for lesson in route[route.index(here) + 1 :]:
            target = lesson.notebook.name
            return line[0] if line[1] == target else f"Next: [{lesson.title}]({target})"
        return "That was the last lesson."

    if here in route:
        markdown = re.sub(r"(?m)^(?:That was .*)?Next: .*?\]\((\w+\.ipynb)\).*$", onward, markdown)
    names = {lesson.notebook.name for lesson in route}
    link = r"\[([^\[\]]*)\]\((?:[\w./]*/)?(\w+\.ipynb)(#[^)]*)?\)"
    return re.sub(link, lambda found: found[0] if found[2] in names else found[1], markdown)
