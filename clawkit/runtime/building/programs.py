"""From a `.cl` file or a string to a built program. Every build of clawkit's goes through here."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pyopencl as cl

from clawkit import moved, paths
from clawkit.errors import ClawkitError
from clawkit.runtime.building.buildlog import annotated
from clawkit.runtime.building.includes import Flattened, flatten

__all__ = ["BuildError", "build", "build_kernel", "kernel_source"]

Defines = Mapping[str, object]
_SUFFIXES = (".cl", ".h", ".clh", ".ocl", ".c")


class BuildError(ClawkitError):
    """The compiler refused the source; `cause` holds its log, and `lines` those of the errors."""

    lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Job:
    """Everything that the compiler is given. `tracked` is false if it may read further files."""

    source: Flattened
    flags: tuple[str, ...]
    tracked: bool


def names_a_file(source: str | Path) -> bool:
    """Whether `source` is the name of a kernel file, and not OpenCL C itself."""
    return isinstance(source, Path) or (source.lower().endswith(_SUFFIXES) and "\n" not in source)


def kernel_path(name: str | Path) -> Path:
    """A file of the course's `kernels/` folder, such as "bench/spin.cl", or one of the user's."""
    released = Path(name).as_posix()
    places = [paths.KERNELS / moved.table("kernels").get(released, name), Path(name)]
    if released.startswith("exercises/"):  # They once shared a folder.
        places += [lesson / name for lesson in paths.KERNELS.iterdir()]
    for path in places:
        if path.is_file():
            return path
    raise ClawkitError(
        f"There is no kernel file {str(name)!r}.",
        "Give a path, or a name inside the course's kernels folder such as 'bench/probe.cl'.",
    )


def kernel_source(name: str | Path) -> str:
    """The text of a kernel file, with each `#include "file"` beside it pasted in once."""
    return flatten(kernel_path(name), once=True).text


def define_options(defines: Defines | None) -> list[str]:
    """`{"TILE": 16}` as `["-DTILE=16"]`; booleans become 0 and 1."""
    return [f"-D{k}={int(v) if isinstance(v, bool) else v}" for k, v in (defines or {}).items()]


def prepare(
    source: str | Path,
    defines: Defines | None = None,
    options: str | Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    once: bool = False,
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
    searched = [*folders, Path(), Path(cl.__file__).parent / "cl"]
    flat = flatten(kernel_path(source) if names_a_file(source) else source, searched, headers, once)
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
    where: cl.CommandQueue | cl.Context, job: Job, *extra: str, step: str = "build"
) -> tuple[cl.Program, str]:
    """Run `Program.build` or `Program.compile`. Returns the program and its annotated log."""
    for_one = isinstance(where, cl.CommandQueue)
    context, devices = (where.context, [where.device]) if for_one else (where, where.devices)
    program = cl.Program(context, job.source.text + "\n")
    uses_images = devices[0].image_support and ("image" in job.source.text or not job.tracked)
    if uses_images and devices[0].platform.name == "Portable Computing Language":
        extra += ("-D__opencl_c_images=1",)  # Without it, PoCL 7 hides read_image from C 1.2.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Some drivers log on every success.
        program.get_info(cl.program_info.NUM_DEVICES)  # Made now, it bypasses pyopencl's cache.
        try:
            getattr(program, step)([*job.flags, *extra], devices)
        except cl.Error as error:
            log, lines = annotated(_log(program, devices), job.source)
            refusal = BuildError(
                f"The source did not {step}.\n{log or error}",
                "Mend the first error; the later ones often follow from it.",
            )
            refusal.lines = lines
            raise refusal from None
    return program, annotated(_log(program, devices), job.source)[0]


def _log(program: cl.Program, devices: list[cl.Device]) -> str:
    with suppress(cl.Error):
        logs = (program.get_build_info(device, cl.program_build_info.LOG) for device in devices)
        return "\n".join(logs).strip("\0 \r\n")
    return ""


def quiet_flags(job: Job) -> list[str]:
    """PoCL counts its warnings on standard error, under the learner's cell."""
    return [] if "-Werror" in job.flags else ["-w"]


def build(
    where: cl.CommandQueue | cl.Context,
    source: str | Path,
    defines: Defines | None = None,
    options: Sequence[str] = (),
) -> cl.Program:
    """Build OpenCL C text, or the file of that name, as OpenCL C 1.2 unless `options` differ.

    Warnings are off, unless `-Werror` is given. The latest programs are kept,
    so asking again for the same build costs nothing.
    """
    context = where.context if isinstance(where, cl.CommandQueue) else where
    job = prepare(source, defines, options, once=names_a_file(source))
    return _build(context, job)


@lru_cache(maxsize=256)
def _build(context: cl.Context, job: Job) -> cl.Program:
    return translate(context, job, *quiet_flags(job))[0]


def kernel_names(program: cl.Program, wanted: str | None = None) -> list[str]:
    """The kernels of a built program. It is an error if `wanted` is not among them."""
    names = [name for name in program.get_info(cl.program_info.KERNEL_NAMES).split(";") if name]
    if wanted is not None and wanted not in names:
        raise ClawkitError(
            f"The program has no kernel named {wanted!r}.",
            f"Its kernels are: {ascii(', '.join(names))[1:-1] or 'none'}.",
        )
    return names


def build_kernel(
    where: cl.CommandQueue | cl.Context,
    source: str | Path,
    name: str,
    defines: Defines | None = None,
    options: Sequence[str] = (),
) -> cl.Kernel:
    """`build`, then a kernel object of your own for the function `name`."""
    program = build(where, source, defines, options)
    kernel_names(program, wanted=name)
    return cl.Kernel(program, name)
