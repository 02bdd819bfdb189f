"""Drivers as files: which are installed, which are registered, and which the loader reads.

A driver is a shared library. It is registered by an `.icd` file that holds its name or path, and
the loader opens the libraries named in one folder of such files. Nothing here imports pyopencl.
"""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clawkit import storage
from clawkit.errors import ClawkitError

LOADER_VARIABLES = ("OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH")
SYSTEM_FOLDER = Path("/etc/OpenCL/vendors")
_OTHER_FOLDERS = ("/usr/local/etc/OpenCL/vendors", "/run/opengl-driver/etc/OpenCL/vendors")
_LIBRARY_FOLDERS = (
    "usr/lib*",
    "usr/lib/*-linux-gnu",
    "usr/lib/*-linux-gnu/intel-opencl",
    "usr/lib*/intel-opencl",
    "usr/lib/wsl/lib",
    "usr/local/lib",
    "usr/local/lib/intel-opencl",
    "usr/local/nvidia/lib*",
    "opt/rocm*/lib",
    "opt/rocm*/opencl/lib",
    "opt/intel/oneapi/compiler/latest/lib",
)
_DRIVER = re.compile(
    r"lib(nvidia-opencl|amdocl64|igdrcl|intelocl|pocl|RusticlOpenCL|MesaOpenCL|mali)\.so[.\d]*"
)


@dataclass(frozen=True)
class Registration:
    """`library` as `source` (an `.icd` file or a variable) names it; is it `read` by the loader?"""

    source: str
    library: str
    read: bool


def own_folder() -> Path | None:
    """The folder of `.icd` files that only this environment's loader reads, if it has one."""
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec("pyopencl")
        bundled = Path(spec.origin).parent / ".libs" if spec and spec.origin else None
        if bundled and any(bundled.glob("libOpenCL*")):  # pyopencl's wheel carries a loader.
            return bundled
    return _conda_folder() if _conda_folder().is_dir() else None


def _conda_folder() -> Path:
    return Path(sys.prefix, "etc", "OpenCL", "vendors")


def foreign_loader() -> str:
    """The loader in this process, if it is not the one that the conda environment relies on."""
    with suppress(OSError):
        loaded = re.search(r"(?m) (/.*/libOpenCL\.so.*)$", Path("/proc/self/maps").read_text())
        if loaded and own_folder() == _conda_folder():
            return "" if Path(loaded[1]).is_relative_to(Path(sys.prefix).resolve()) else loaded[1]
    return ""


def overriding_variable() -> str | None:
    """The variable that sends the loader away from its usual folder, if one is set."""
    return next((name for name in LOADER_VARIABLES if os.environ.get(name)), None)


def _icd_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.icd"), *folder.glob("ocl-icd-system/*.icd")])


def registrations() -> list[Registration]:
    """Every registration on this machine, those that the loader reads first."""
    own = own_folder()
    usual = [own] if own == _conda_folder() else [SYSTEM_FOLDER, *filter(None, [own])]
    read = [file for folder in usual for file in _icd_files(folder)]
    found = []
    if variable := overriding_variable():
        target = Path(os.environ[variable])
        if target.suffix == ".icd":
            read = [target if target.parent != Path() else usual[0] / target]
        elif target.is_dir() or variable != "OCL_ICD_VENDORS":
            read = _icd_files(target)
        else:
            read, found = [], [Registration(variable, str(target), True)]
        if own and own != _conda_folder():  # The wheel's loader reads its own folder regardless.
            read += _icd_files(own)
    elsewhere = [*usual, _conda_folder(), SYSTEM_FOLDER, *map(Path, _OTHER_FOLDERS)]
    files = [*read, *(file for folder in elsewhere for file in _icd_files(folder))]
    for file in dict.fromkeys(file.resolve() for file in files):
        library = ""
        with suppress(OSError), file.open(errors="replace", newline="\n") as text:
            library = text.readline(4096).removesuffix("\n").replace("\0", "")
        if library.startswith("$ORIGIN/"):  # Our wheel's entry, for a runtime that is optional.
            library = os.path.normpath(file.parent / library.removeprefix("$ORIGIN/"))
            if not os.path.isfile(library):
                continue
        found.append(Registration(str(file), library, file in map(Path.resolve, read)))
    named = filter(None, os.environ.get("OCL_ICD_FILENAMES", "").split(os.pathsep))
    return found + [Registration("OCL_ICD_FILENAMES", library, False) for library in named]


def family(library: str | Path) -> str:
    """A library's name without folder or version, so that its several names compare equal."""
    return Path(library).name.partition(".so")[0]


def installed_libraries() -> list[Path]:
    """One library of each well-known driver that is on this machine, registered or not."""
    folders = [Path(name) for name in os.environ.get("LD_LIBRARY_PATH", "").split(":") if name]
    folders.append(Path(sys.prefix, "lib"))
    folders += [path for pattern in _LIBRARY_FOLDERS for path in sorted(Path("/").glob(pattern))]
    found: dict[str, Path] = {}
    for folder in folders:
        with suppress(OSError):
            for name in sorted(os.listdir(folder)):
                if _DRIVER.fullmatch(name) and (folder / name).is_file():
                    found.setdefault(family(name), (folder / name).absolute())
    return list(found.values())


def register(library: str) -> Path:
    """Make this environment's loader open `library`, a path or a name. Returns the new file."""
    if not library.isprintable() or not family(library):
        raise ClawkitError(f"{library!r} is no library's name.", "Give the driver's .so file.")
    if os.sep in library:
        library = os.path.abspath(library)
        if not os.path.isfile(library):
            raise ClawkitError(f"There is no file {library}.", "Give the driver's .so file.")
    folder = own_folder()
    if folder is None:
        raise ClawkitError(
            "This environment has no loader of its own to register a driver with.",
            f"On Linux, write the library's path into a new .icd file in {SYSTEM_FOLDER}; "
            "elsewhere, run the driver's installer.",
        )
    path = folder / f"clawkit-{family(library)}.icd"
    storage.write_atomic(path, library + "\n")
    return path


def under_wsl() -> bool:
    release = ""
    with suppress(OSError):
        release = Path("/proc/version").read_text()
    return "microsoft" in release.lower() or bool(os.environ.get("WSL_DISTRO_NAME"))
