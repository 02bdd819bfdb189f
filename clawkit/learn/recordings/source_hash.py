"""A hash of the code behind an experiment, which tells when its recording has gone stale."""

from __future__ import annotations

import hashlib
import io
import re
import tokenize

from clawkit import paths
from clawkit.learn.course import lessons
from clawkit.learn.recordings import cells
from clawkit.runtime.building.scanning import without_comments

_IMPORT = re.compile(r"(?m)^(?:from [\w.]+ )?import (?:\([^)]*\)|.*)")


def source_hash(name: str) -> str:
    """Covers the experiment's cells, its lesson's Python, and the kernels that those can reach.

    Comments, imports, exercises and figures do not count, and nor does the helper's Python.
    """
    topic, _, variable = name.partition(".")
    files = [*paths.LESSONS.glob(f"{topic}.py"), *sorted(paths.LESSONS.glob(f"{topic}/*.py"))]
    python = [
        path.read_text(encoding="utf-8")
        for path in files
        if not path.stem.startswith(("__init__", "exercises", "figures"))
    ]
    owners = [lesson for lesson in lessons() if lesson.name == topic]
    python += [cells.scripts(lesson, _bare_opencl).get(variable, "") for lesson in owners]
    # A workload's kernels count where its package is imported or one of its files is named.
    reached = re.findall(r'clawkit\.(\w+)|"(\w+)/[\w/]+\.\w+"', "".join(python))
    folders = {topic, "bench", *(package or folder for package, folder in reached)}
    if "clawkit.ops.patterns" in "".join(python):
        folders = folders - {"ops"} | {"patterns"}
    kernels = [
        without_comments(path.read_text(encoding="utf-8"))
        for folder in sorted(folders)
        for path in sorted((paths.KERNELS / folder).rglob("*.*"), key=lambda path: path.parts)
        if path.suffix in (".cl", ".h", ".j2") and "exercises" not in path.parent.parts[-2:]
    ]
    text = "\n".join([*map(_bare, python), *kernels])
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]


def _bare_opencl(source: str) -> str:
    return "".join(without_comments(source).split())


def _bare(python: str) -> str:
    lines = python.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(python).readline):
        if token.type == tokenize.COMMENT:
            lines[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
    code = _IMPORT.sub("", "\n".join(lines))
    return re.sub(r"(?m)^ +(?=\S)", lambda indent: ">" * len(indent[0]), code)
