"""The one scanner of OpenCL C: its comments, functions, typedefs and uses of images.

This reads text and is no C parser. What it cannot follow, it leaves out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

IMAGE_FUNCTION = re.compile(r"(read|write)_image(f|h|i|ui)|get_image_channel_data_type")
_LITERAL = re.compile(r"""'(?:\\.|[^'\\\n])'|\"(?:\\.|[^"\\\n])*\"""", re.DOTALL)
_COMMENT = re.compile(rf"({_LITERAL.pattern})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_ALIAS = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+([A-Za-z_]\w*)[ \t]*$", re.MULTILINE)
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)\(([^)]*)\)(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Function:
    """`body` is None for a declaration. `span` runs from its name to its end."""

    name: str
    parameters: tuple[str, ...]
    body: str | None
    static: bool = False
    span: tuple[int, int] = (0, 0)


def _blank(found: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in found[0].split("\n"))


def without_comments(text: str) -> str:
    """Comments turned to spaces, so that lines and columns stay where they were."""
    return _COMMENT.sub(lambda found: found[1] or _blank(found), text)


def bare_code(source: str) -> str:
    """No comments, no strings and no continued lines."""
    return _LITERAL.sub('""', re.sub(r"\\\r?\n", "", without_comments(source)))


def definition(source: str, name: str) -> str | None:
    """A function from the blank line above it, so with its comment, to its closing brace."""
    code = _DIRECTIVE.sub(_blank, _LITERAL.sub(_blank, without_comments(source)))
    for function in _functions(code):
        if function.name == name and function.body:
            start, end = function.span
            return source[source.rfind("\n\n", 0, start) + 1 : end]
    return None


class Outline:
    """The functions and function-like macros of a source whose `#if`s are already settled."""

    def __init__(self, source: str, flags: Sequence[str] = ()) -> None:
        code = bare_code(source)
        aliases = dict(re.findall(r"-D ?(\w+)=([A-Za-z_]\w*)(?: |$)", " ".join(flags)))
        aliases.update(_ALIAS.findall(code))
        for _ in range(3 if aliases else 0):
            code = re.sub(r"\w+", lambda word: aliases.get(word[0], word[0]), code)
        macros = [Function(n, _names(p), body, True) for n, p, body in _MACRO.findall(code)]
        self._code = _DIRECTIVE.sub("", code)
        self.functions = [*macros, *_functions(self._code)]

    def plain_type(self, name: str) -> str:
        """`name` with its typedefs undone, as far as they name other types."""
        for _ in range(8):
            meanings = set(
                re.findall(rf"\btypedef\s+([\w ]+?)\s+{re.escape(name)}\s*;", self._code)
            )
            if len(meanings) != 1:
                break
            name = meanings.pop()
        return name

    def image_calls(self, function: str, position: int, depth: int = 8) -> set[str]:
        """The image built-ins that this parameter reaches, directly or through other functions."""
        reached: set[str] = set()
        for known in self.functions:
            if known.name != function or not known.body or position >= len(known.parameters):
                continue
            for callee, arguments in _calls(known.body):
                for index, argument in enumerate(arguments):
                    if argument.strip("() \t\r\n") != known.parameters[position]:
                        continue
                    if IMAGE_FUNCTION.fullmatch(callee):
                        reached.add(callee)
                    elif depth:
                        reached |= self.image_calls(callee, index, depth - 1)
        return reached

    def called(self) -> set[str]:
        return {name for function in self.functions for name, _ in _calls(function.body or "")}


def _functions(code: str) -> Iterator[Function]:
    code = _ATTRIBUTE.sub(_blank, code)
    depth = start = opened = 0
    for mark in re.finditer(r"[{};]", code):
        if mark[0] == "{":
            opened, depth = opened if depth else mark.start(), depth + 1
            continue
        depth = max(0, depth - (mark[0] == "}"))
        if depth:
            continue
        head = code[start : opened if mark[0] == "}" else mark.start()]
        if found := re.search(r"\b(\w+)\s*\(((?:[^()]|\([^()]*\))*)\)\s*$", head):
            body = code[opened : mark.end()] if mark[0] == "}" else None
            static = bool(re.search(r"\b(static|inline)\b", head))
            span = start + found.start(), mark.end()
            yield Function(found[1], _names(found[2]), body, static, span)
        start = mark.end()


def _names(parameters: str) -> tuple[str, ...]:
    return tuple(["", *re.findall(r"[A-Za-z_]\w*", part)][-1] for part in parameters.split(","))


def _calls(body: str) -> Iterator[tuple[str, list[str]]]:
    """Each `name(...)` with the text of its arguments."""
    unclosed: list[tuple[str, list[int]]] = []
    for mark in re.finditer(r"(?:\b(\w+)\s*)?\(|[,)]", body):
        if mark[0].endswith("("):
            unclosed.append((mark[1] or "", [mark.end()]))
        elif unclosed:
            unclosed[-1][1].append(mark.end())
            if mark[0] == ")":
                name, cuts = unclosed.pop()
                yield name, [body[a : b - 1] for a, b in zip(cuts, cuts[1:], strict=False)]
