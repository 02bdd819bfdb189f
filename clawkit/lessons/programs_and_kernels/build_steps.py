"""The steps of a build one at a time: the compiler's log, compiling alone, and linking."""

from __future__ import annotations

import ctypes
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.building.programs import BuildError, Defines, prepare, quiet_flags, translate
from clawkit.runtime.building.scanning import Outline

__all__ = ["build_log", "compile_source", "link"]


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
