"""A source with its headers pasted in, and the file and line that each of its lines came from."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from clawkit.errors import ClawkitError
from clawkit.runtime.building.scanning import without_comments
from clawkit.storage import read_text

MOST_LINES = 500_000
_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
_NESTING = re.compile(r"\s*#\s*(if|endif)")
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)
_COMPUTED = re.compile(r'^[ \t]*#[ \t]*include(?![ \t]*["<])|__has_include', re.MULTILINE)
_Line = tuple[str, str, int]


@dataclass(frozen=True)
class Flattened:
    """`places[i]` is the file and line of line `i + 1` of `text`. `name` is the outermost file."""

    text: str
    name: str
    places: tuple[tuple[str, int], ...]

    @property
    def complete(self) -> bool:
        """False if a macro names a header, so that only the compiler knows what is read."""
        return "include" not in self.text or not _COMPUTED.search(without_comments(self.text))

    def own_lines(self, lines: Sequence[int]) -> tuple[int, ...]:
        """Lines of `text` as lines of the outermost file. Those of its headers are left out."""
        places = (self.places[line - 1] for line in lines if 0 < line <= len(self.places))
        return tuple(line for file, line in places if file == self.name)


def flatten(
    source: str | Path,
    folders: Sequence[Path] = (),
    headers: Mapping[str, str] | None = None,
    once: bool = False,
) -> Flattened:
    """Text, or a `Path`'s, with each header from `headers`, beside its includer or in `folders`.

    With `once`, a header beside its includer needs no guard: it counts the first time only.
    """
    settled: set[str] = set()
    perhaps_pasted: set[str] = set()
    open_ifs = 0

    def expand(
        text: str, name: str, folder: Path, opened: list[str], sole: bool
    ) -> Iterator[_Line]:
        nonlocal open_ifs
        code = without_comments(text)
        # Only the compiler knows whether an #if is taken, so a header under one gets a guard.
        unsure = sole and (open_ifs or opened[-1] in perhaps_pasted)
        if guarded := unsure or ("once" in code and _ONCE.search(code)):
            perhaps_pasted.update(opened[-1:])
            guard = f"ONCE_{hashlib.sha256(text.encode()).hexdigest()[:16]}"
            yield from ((f"#{word} {guard}", name, 1) for word in ("ifndef", "define"))
        rows = zip(text.split("\n"), code.split("\n"), strict=True)
        for number, (line, bare) in enumerate(rows, start=1):
            if nesting := _NESTING.match(bare):
                open_ifs += 1 if nesting[1] == "if" else -1
            wanted = found[1].replace("\\", "/") if (found := _INCLUDE.match(bare)) else ""
            places = [place / wanted for place in (folder, *folders)] if wanted else []
            if wanted in (headers or {}):
                identity, inner, path = wanted, (headers or {})[wanted], places[0]
            elif files := [place for place in places if place.is_file()]:
                identity, inner, path = str(files[0].resolve()), read_text(files[0]), files[0]
            else:
                yield "" if guarded and _ONCE.match(bare) else line, name, number
                continue
            # The rest of the line may close a comment before the directive, or open one after it.
            before, after = line[: bare.index("#")], line[found.end() if found else 0 :]
            yield from [(before, name, number)] if before.strip() else []
            if identity in opened or identity in settled:
                yield "", name, number
            else:
                single = once and path == places[0]
                yield from expand(inner, wanted, path.parent, [*opened, identity], single)
            yield from [(after, name, number)] if after.strip() else []
        if guarded:
            yield "#endif", name, 1
        elif sole:
            settled.add(opened[-1])

    if isinstance(source, Path):
        name = source.name
        stream = expand(read_text(source), name, source.parent, [str(source.resolve())], False)
    else:
        name = "source"
        stream = expand(source, name, folders[0] if folders else Path(), [], False)
    lines = list(islice(stream, MOST_LINES + 1))
    if len(lines) > MOST_LINES:
        raise ClawkitError(
            f"With its headers, the source has over {MOST_LINES:,} lines.",
            "Split the program, and link the parts.",
        )
    return Flattened("\n".join(row[0] for row in lines), name, tuple(row[1:] for row in lines))
