"""Files: a user's text read however it was saved, and ours written atomically, with a version."""

from __future__ import annotations

import codecs
import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from clawkit.errors import ClawkitError

MAX_BYTES = 64 * 2**20


class DamagedFile(ClawkitError):
    """The file is not what its format promises."""


class NewerFile(ClawkitError):
    """The file comes from a later clawkit. It is sound, so nothing may replace it."""


codecs.register_error(
    "windows-1252",
    lambda e: (e.object[e.start : e.end].decode("cp1252", "replace"), e.end),  # type: ignore[attr-defined]
)


def decode(data: bytes) -> str:
    """Text with \\n line ends, from UTF-8, -16 or -32 with or without a mark, or Windows-1252.

    Nothing is guessed from statistics, so the same characters always come back from sound UTF-8.
    """
    return re.sub(r"\r*\n|\r", "\n", data.decode(json.detect_encoding(data), "windows-1252"))


def read_bytes(path: str | Path, max_bytes: int, if_larger: str) -> bytes:
    """The whole of a file. `if_larger` is the remedy for one that is over `max_bytes`."""
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise ClawkitError(
            f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions."
        ) from error
    if len(data) > max_bytes:
        limit = f"{max_bytes >> 20} MiB" if max_bytes >> 20 else f"{max_bytes >> 10} KiB"
        raise DamagedFile(f"{path} is over {limit}.", if_larger)
    return data


def read_text(path: str | Path, max_bytes: int = MAX_BYTES, if_larger: str = "Split it.") -> str:
    """A file that a person wrote or saved, with any editor or shell."""
    text = decode(read_bytes(path, max_bytes, if_larger)).rstrip("\0\x1a")
    if "\0" in text:
        raise DamagedFile(f"{path} is not a text file.", "Give plain text, saved as UTF-8.")
    return text


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    scratch = path.with_name(f".{path.stem[:80]}.{uuid.uuid4().hex[:12]}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise ClawkitError(
            f"Cannot write {path}: {error.strerror or error}.",
            "Choose a file in a folder that you may write to, on a disk with free space.",
        ) from error
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def write_atomic(path: Path, content: str | bytes) -> None:
    """Write all of `content` or leave the old file as it was."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: Path, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store `body` as format `clawkit.<kind>` at `version`."""
    document = {"format": f"clawkit.{kind}", "version": version, **body}
    write_atomic(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Read what `write_json` stored, at `version` or an earlier one."""
    remedy = "Restore it from a copy, or move it away and make it again."
    try:
        document = json.loads(decode(read_bytes(path, MAX_BYTES, remedy)))
    except (ValueError, RecursionError) as error:
        raise DamagedFile(f"{path} is damaged: it is not JSON ({error}).", remedy) from error
    if not isinstance(document, dict) or document.get("format") != f"clawkit.{kind}":
        raise DamagedFile(f"{path} is not a clawkit {kind} file.", remedy)
    if type(document.get("version")) is not int:
        raise DamagedFile(f"{path} is damaged: it has no format version.", remedy)
    if document["version"] > version:
        raise NewerFile(
            f"{path} has {kind} format {document['version']}; this clawkit reads up to {version}.",
            "Upgrade clawkit to open it.",
        )
    return document


def require_own(files: Iterable[Path], mark: str, force: bool) -> None:
    """Before a command writes `files`: refuse to replace one that it did not make, unless forced.

    `mark` is a regular expression for what the first or the last bytes of its own output hold.
    """
    for path in () if force else filter(os.path.lexists, files):
        ends = None
        if path.is_file() and os.access(path, os.R_OK):
            with path.open("rb") as file:
                ends = file.read(2**16)
                file.seek(max(len(ends), path.stat().st_size - 2**16))
                ends += file.read()
        if ends is None or (ends and not re.search(mark.encode(), ends, re.DOTALL)):
            raise ClawkitError(
                f"{path} exists, and this command did not make it.",
                "Write somewhere else, or add --force to replace it.",
            )


def json_mark(kind: str, then: str = "") -> str:
    """The mark of what `write_json` stores as `kind`; `then` narrows it to one type of result."""
    return rf'\A{{\s*"format": "clawkit\.{kind}",\s*"version": \d+,\s*{then}'


def locked(path: Path) -> FileLock:
    """A lock between processes, for reading, changing and writing back the file at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"))


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that it can be replaced with nothing lost. Returns its new path."""
    kept = path.with_name(f"{path.name}.damaged-{uuid.uuid4().hex[:8]}")
    path.replace(kept)
    return kept
