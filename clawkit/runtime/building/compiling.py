"""Building, compiling and linking, with the compiler's messages set against the source."""

from __future__ import annotations

import ctypes
import os
import shlex
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.building.buildlog import excerpt, parse_build_log
from clawkit.runtime.building.declarations import Outline
from clawkit.runtime.building.includes import Flattened, flatten
from clawkit.runtime.building.programs import BuildError, Defines, define_options

__all__ = ["build_log", "compile_source", "link"]

MOST_MESSAGES = 10


@dataclass(frozen=True)
class Job:
    """Everything that the compiler is given. `tracked` is false if it may read further files."""

    source: Flattened
    flags: tuple[str, ...]
    tracked: bool


def prepare(
    source: str | Path,
    defines: Defines | None = None,
    options: str | Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
) -> Job:
    try:
        items = [options] if isinstance(options, str) else options
        whole = not isinstance(options, str)  # In a list, a folder may hold spaces unquoted.
        words = [w for item in items for w in _words(item, whole)]
    except ValueError as error:
        raise ClawkitError(f"Cannot read the options: {error}.", "Close the quotes.") from error
    flags, folders, rest = [], [], iter(words)
    for word in rest:
        if word.startswith("-I"):
            folders.append(Path((word[2:].strip() or next(rest, ".")).strip('"')))
        else:
            flags.append(word)
    flat = flatten(source, folders, headers)
    forced = os.environ.get("PYOPENCL_BUILD_OPTIONS", "").split()
    tracked = flat.complete and not any(flag.startswith(("-i", "-I")) for flag in flags + forced)
    if not tracked:
        flags += [f'-I "{f}"' if " " in str(f) else f"-I {f}" for f in folders]
    if not any(flag.startswith("-cl-std=") for flag in flags):
        flags.insert(0, "-cl-std=CL1.2")
    return Job(flat, (*flags, *define_options(defines)), tracked)


def _words(item: str, whole: bool) -> list[str]:
    folder = item.removeprefix("-I").strip()
    return [item] if whole and os.path.isdir(folder) else shlex.split(item, posix=False)


def translate(
    queue: cl.CommandQueue, job: Job, *extra: str, step: str = "build"
) -> tuple[cl.Program, str]:
    """Run `Program.build` or `Program.compile`. Returns the program and its annotated log."""
    program, device = cl.Program(queue.context, job.source.text), queue.device
    old_language = any(flag.startswith("-cl-std=CL1") for flag in job.flags)
    if old_language and device.image_support and "pocl" in device.platform.vendor.lower():
        extra += ("-D__opencl_c_images=1",)  # PoCL 7 otherwise declares no image function in 1.x.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program.get_info(cl.program_info.NUM_DEVICES)  # Made now, it bypasses pyopencl's cache.
        try:
            getattr(program, step)([*job.flags, *extra], [device])
        except cl.Error as error:
            raise BuildError(
                f"The source did not {step}.\n{_annotated(queue, program, job) or error}",
                "Mend the first error; the later ones often follow from it.",
            ) from None
    return program, _annotated(queue, program, job)


def quiet_flags(job: Job) -> list[str]:
    return [] if "-Werror" in job.flags else ["-w"]


def _annotated(queue: cl.CommandQueue, program: cl.Program, job: Job) -> str:
    log = ""
    with suppress(cl.Error):
        log = program.get_build_info(queue.device, cl.program_build_info.LOG).strip("\0 \r\n")
    lines, shown = job.source.text.split("\n"), []
    for message in parse_build_log(log)[:MOST_MESSAGES]:
        foreign = message.file.endswith(".h") or not 0 < message.line <= len(job.source.places)
        name, line = (
            (message.file, message.line) if foreign else job.source.places[message.line - 1]
        )
        shown.append(f"{name}:{line}: {message.rule}: {message.message}")
        if not foreign:
            shown.append(excerpt("\n" * (line - 1) + lines[message.line - 1], line, message.column))
    return "\n".join(shown) or log


def build_log(
    queue: cl.CommandQueue,
    source: str | Path,
    defines: Defines | None = None,
    options: str | Sequence[str] = (),
) -> str:
    """What the compiler says about a source, each error or warning above the line it means."""
    try:
        return translate(queue, prepare(source, defines, options))[1]
    except BuildError as error:
        return error.cause.partition("\n")[2]


def compile_source(
    queue: cl.CommandQueue,
    source: str | Path,
    defines: Defines | None = None,
    options: str | Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
) -> cl.Program:
    """Compile text or a file without linking it. `headers` maps include names to their text."""
    if not queue.device.linker_available:
        raise ClawkitError(
            f"{queue.device.name} has no linker.", "Build the sources as one program."
        )
    job = prepare(source, defines, options, headers)
    return translate(queue, job, *quiet_flags(job), step="compile")[0]


def link(
    queue: cl.CommandQueue, programs: Sequence[cl.Program], options: str | Sequence[str] = ()
) -> cl.Program:
    """Link compiled programs into one that runs, or with "-create-library" into a library."""
    if not programs:
        raise ClawkitError("There is nothing to link.", "Pass what compile_source returned.")
    flags = options.split() if isinstance(options, str) else list(options)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return cl.link_program(queue.context, list(programs), flags, [queue.device])
    except cl.Error as error:
        # pyopencl releases a failed link's program twice, the second time when this exception is
        # freed, and Intel's runtime crashes on that. So the exception is never freed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(error))
        code = cl.status_code.to_string(error.code, "%d")
        raise BuildError(
            "\n".join([f"The programs did not link ({code}).", *_link_problems(programs)]),
            "Link compiled programs of one context, which define each called function once.",
        ) from None


def _link_problems(programs: Sequence[cl.Program]) -> list[str]:
    """pyopencl has no safe way to the linker's log, so the cause is looked for in the sources."""
    outlines = [Outline(program.get_info(cl.program_info.SOURCE) or "") for program in programs]
    defined = Counter(
        name for o in outlines for name in {f.name for f in o.functions if f.body and not f.static}
    )
    needed = {
        name
        for o in outlines
        for name in o.called() & {f.name for f in o.functions}
        if not any(f.body for f in o.functions if f.name == name)
    }
    return [f"{name} is called and never defined." for name in sorted(needed - set(defined))] + [
        f"{name} is defined {count} times." for name, count in defined.items() if count > 1
    ]
