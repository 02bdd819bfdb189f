"""A source with its headers pasted in, and the file and line that each of its lines came from."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.building.programs import kernel_path, names_a_file
from clawkit.storage import read_text

MOST_LINES = 500_000
_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.MULTILINE)
_COMPUTED = re.compile(r'^[ \t]*#[ \t]*include(?![ \t]*["<])|__has_include', re.MULTILINE)
_Line = tuple[str, str, int]


@dataclass(frozen=True)
class Flattened:
    """`places[i]` is the file and line number of line `i + 1` of `text`."""

    text: str
    places: tuple[tuple[str, int], ...]

    @property
    def complete(self) -> bool:
        """False if a macro names a header, so that only the compiler knows what is read."""
        return not _COMPUTED.search(without_comments(self.text))


def without_comments(text: str) -> str:
    """Comments turned to spaces, so that lines and columns stay where they were."""
    return re.sub(
        r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?(?:\*/|\Z)',
        lambda found: found[0] if found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0]),
        text,
        flags=re.DOTALL,
    )


def flatten(
    source: str | Path, folders: Sequence[Path] = (), headers: Mapping[str, str] | None = None
) -> Flattened:
    """Paste in each header found in `headers`, beside its includer, in `folders` or in `.`."""
    search = [*folders, Path(), Path(cl.__file__).parent / "cl"]

    def expand(text: str, name: str, folder: Path, open_files: tuple[str, ...]) -> Iterator[_Line]:
        code = without_comments(text)
        guard = f"ONCE_{hashlib.sha256(text.encode()).hexdigest()[:16]}" * bool(_ONCE.search(code))
        if guard:
            yield from ((f"#{word} {guard}", name, 1) for word in ("ifndef", "define"))
        rows = zip(text.split("\n"), code.split("\n"), strict=True)
        for number, (line, bare) in enumerate(rows, start=1):
            wanted = found[1] if (found := _INCLUDE.match(bare)) else ""
            places = (place / wanted for place in (folder, *search) if wanted)
            path = next((place for place in places if place.is_file()), None)
            if wanted in (headers or {}):
                identity, inner, path = wanted, (headers or {})[wanted], folder / wanted
            elif path:
                identity, inner = str(path.resolve()), read_text(path)
            else:
                yield "" if _ONCE.match(bare) else line, name, number
                continue
            # The rest of the line may close a comment before the directive, or open one after it.
            yield line[: bare.index("#")], name, number
            if identity not in open_files:
                yield from expand(inner, wanted, path.parent, (*open_files, identity))
            yield line[found.end() if found else 0 :], name, number
        if guard:
            yield "#endif", name, 1

    if names_a_file(source):
        file = kernel_path(source)
        stream = expand(read_text(file), file.name, file.parent, (str(file.resolve()),))
    else:
        stream = expand(str(source), "source", search[0], ())
    lines = [line for _, line in zip(range(MOST_LINES + 1), stream, strict=False)]
    if len(lines) > MOST_LINES:
        raise ClawkitError(
            f"With its headers, the source has over {MOST_LINES:,} lines.",
            "Split the program, and link the parts.",
        )
    return Flattened("".join(f"{text}\n" for text, *_ in lines), tuple(row[1:] for row in lines))
