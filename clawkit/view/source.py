"""Source on the screen: a kernel's, or that of a side experiment."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clawkit.errors import ClawkitError
from clawkit.runtime.building.programs import kernel_path, names_a_file
from clawkit.runtime.building.scanning import definition
from clawkit.storage import read_text
from clawkit.view.html import fragment

__all__ = ["show_source"]


@dataclass(frozen=True, repr=False)
class Listing:
    text: str
    language: str = "c"
    folded_under: str = ""

    def __repr__(self) -> str:
        return f"<{self.folded_under}>" if self.folded_under else self.text

    def _repr_markdown_(self) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.text))])
        block = f"{fence}{self.language}\n{self.text}\n{fence}"
        if self.folded_under:
            folded = "<details><summary>{{ title }}</summary>\n\n{{ block | safe }}\n\n</details>"
            return fragment(folded, title=self.folded_under, block=block)
        return block


def show_source(source: str | Path | Callable[..., object], *functions: str) -> Listing:
    """Show a kernel file or a string of OpenCL C: whole, or only the named functions.

    A Python function is shown folded, with whatever it uses from its own module.
    """
    if callable(source):
        return Listing(_with_helpers(source), "python", f"The source of {source.__name__}")
    if names_a_file(source):
        source = read_text(kernel_path(source))
    parts = [_function(str(source), name) for name in functions] or [str(source)]
    return Listing("\n\n".join(part.strip("\n") for part in parts))


def _with_helpers(function: Callable[..., object]) -> str:
    text = inspect.getsource(inspect.getmodule(function) or function)
    definitions: dict[str, ast.stmt] = {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = (name for name in ast.walk(node) if isinstance(name, ast.Name))
            definitions |= {name.id: node for name in names if isinstance(name.ctx, ast.Store)}
    shown = [definitions[function.__name__]]
    for node in shown:
        for name in ast.walk(node):
            if (used := definitions.get(getattr(name, "id", ""))) and used not in shown:
                shown.append(used)
    return "\n\n\n".join(ast.get_source_segment(text, node) or "" for node in shown)


def _function(source: str, name: str) -> str:
    if text := definition(source, name):
        return text
    raise ClawkitError(f"The source defines no function {name!r}.", "Check the name's spelling.")
