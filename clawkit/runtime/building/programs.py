"""From a `.cl` file or a string to a built program."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import pyopencl as cl

from clawkit import moved, paths, storage
from clawkit.errors import ClawkitError

__all__ = ["BuildError", "build", "build_kernel", "kernel_source"]

Defines = Mapping[str, object]
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]+"([^"]+)".*$', re.MULTILINE)


class BuildError(ClawkitError):
    """The compiler refused the source; `cause` holds its log."""


def names_a_file(source: str | Path) -> bool:
    """Whether `source` is the name of a kernel file, and not OpenCL C itself."""
    return isinstance(source, Path) or (source.endswith((".cl", ".h")) and "\n" not in source)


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
    seen: set[Path] = set()

    def read(path: Path) -> str:
        if path.resolve() in seen:
            return ""
        seen.add(path.resolve())

        def paste(match: re.Match[str]) -> str:
            included = path.parent / match[1]
            return read(included) if included.is_file() else match[0]

        return _INCLUDE.sub(paste, storage.read_text(path))

    return read(kernel_path(name))


def define_options(defines: Defines | None) -> list[str]:
    """`{"TILE": 16}` as `["-DTILE=16"]`; booleans become 0 and 1."""
    return [f"-D{k}={int(v) if isinstance(v, bool) else v}" for k, v in (defines or {}).items()]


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
    source = kernel_source(source) if names_a_file(source) else str(source)
    flags = [*([options] if isinstance(options, str) else options), *define_options(defines)]
    if not any("-cl-std=" in flag for flag in flags):
        flags.insert(0, "-cl-std=CL1.2")
    device = context.devices[0]
    if (
        device.image_support
        and device.platform.name == "Portable Computing Language"
        and "image" in source
    ):
        flags.append("-D__opencl_c_images=1")  # Without it, PoCL 7 hides read_image from C 1.2.
    if "-Werror" not in flags:
        flags.append("-w")  # PoCL counts its warnings on standard error, under the learner's cell.
    return _build(context, source, tuple(flags))


@lru_cache(maxsize=256)
def _build(context: cl.Context, source: str, flags: tuple[str, ...]) -> cl.Program:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)  # Some drivers log on every success.
        try:
            # pyopencl's own disk cache prints a traceback on some runtimes.
            return cl.Program(context, source).build(list(flags), cache_dir=False)
        except cl.Error as error:
            raise BuildError(
                f"The kernel did not build.\n{str(error).strip()}",
                "Mend the first error in the log; the later ones often follow from it.",
            ) from error


def build_kernel(
    where: cl.CommandQueue | cl.Context,
    source: str | Path,
    name: str,
    defines: Defines | None = None,
    options: Sequence[str] = (),
) -> cl.Kernel:
    """`build`, then a kernel object of your own for the function `name`."""
    program = build(where, source, defines, options)
    names = program.get_info(cl.program_info.KERNEL_NAMES).split(";")
    if name not in names:
        raise ClawkitError(
            f"The program has no kernel named {name!r}.",
            f"Its kernels are: {', '.join(filter(None, names)) or 'none'}.",
        )
    return cl.Kernel(program, name)
