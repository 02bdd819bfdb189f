"""`clawkit lint` as a function: would this kernel file build and behave on any OpenCL device?"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clawkit import storage
from clawkit.errors import ClawkitError
from clawkit.inspect.lint import allowed
from clawkit.inspect.lint.ir import Location, read_module
from clawkit.inspect.lint.rules import Problem, check_functions
from clawkit.inspect.offline_compiler import CompileError, Toolchain, find_toolchain

__all__ = ["Finding", "lint_file", "lint_source"]

MAX_SOURCE_BYTES = 4 * 2**20
_IR = (
    *("-target", "spir64", "-S", "-emit-llvm", "-O0", "-Xclang", "-disable-llvm-passes"),
    *("-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names"),
)
# llvm-spirv 19 gives printf's format a type that spirv-val refuses, however right the source is.
_NO_PRINTF = "#define printf(...) 0\n#line 1\n"
_ERROR = re.compile(r"(?m)^(.+?):(\d+):(\d+): (?:fatal )?error: (.*)$")


@dataclass(frozen=True, order=True)
class Finding:
    """`rule` is compile, spirv, capability, extension, barrier or fence. Line 0 means the file."""

    file: str
    line: int
    column: int
    rule: str
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        return f"{place}: {self.rule}: {self.message}"


def lint_file(
    path: str | Path,
    defines: Sequence[str] = (),
    includes: Sequence[str | Path] = (),
    allow: Sequence[str] = (),
) -> list[Finding]:
    """The findings in one file. `defines` are `NAME` or `NAME=VALUE`; `allow` widens the list."""
    source = storage.read_text(path, MAX_SOURCE_BYTES)
    return lint_source(source, defines, includes, allow, name=str(path))


def lint_source(
    source: str,
    defines: Sequence[str] = (),
    includes: Sequence[str | Path] = (),
    allow: Sequence[str] = (),
    name: str = "source",
) -> list[Finding]:
    """`lint_file` for text. Quoted includes are looked for beside the file `name`."""
    for define in defines:
        if not re.fullmatch(r"[A-Za-z_]\w*(\([^)]*\))?(=.*)?", define):
            raise ClawkitError(f"{define!r} defines no macro.", "Write -D NAME or -D NAME=VALUE.")
    for folder in includes:
        if not Path(folder).is_dir():
            raise ClawkitError(f"{folder} is not a folder.", "Give -I a folder of headers.")
    options = [f"-D{define}" for define in defines] + [f"-I{Path(i).resolve()}" for i in includes]
    job = _Job(find_toolchain(), source, options, name, allowed.names(allow))
    findings: dict[tuple[Location, str], Finding] = {}
    for where, rule, message in job.problems():  # A helper that two kernels call counts once.
        finding = Finding(job.file_of(where), where.line, where.column, rule, message)
        findings.setdefault((where, rule), finding)
    return sorted(findings.values())


@dataclass(frozen=True)
class _Job:
    tools: Toolchain
    source: str
    options: list[str]
    name: str
    allow: set[str]

    @property
    def folder(self) -> Path | None:
        return Path(self.name).parent if Path(self.name).parent.is_dir() else None

    def file_of(self, where: Location) -> str:
        if where.file in ("", "-", "<stdin>"):
            return self.name
        return os.path.normpath(Path(self.name).parent / where.file)

    def problems(self) -> Iterator[Problem]:
        """Compile as the plainest device would, so that guarded code takes its portable path."""
        options, refused = [*self.options, *allowed.clang_options(self.allow)], []
        try:
            text = self.tools.compile(self.source, [*_IR, *options], self.folder)
        except CompileError as error:
            options, refused = self.options, _errors(error)
            try:
                text = self.tools.compile(self.source, [*_IR, *options], self.folder)
            except CompileError as second:
                yield from _errors(second)
                return
        functions = read_module(text.decode(errors="replace"))
        yield from check_functions(functions, self.file_of)
        assembly = [
            instruction.where
            for function in functions.values()
            for instruction in function.instructions()
            if instruction.name == "asm"
        ]
        for where in assembly:
            yield where, "extension", allowed.INLINE_ASSEMBLY
        first_use = refused[0][0] if refused else Location()
        outside = [] if assembly else list(self._module_problems(options, first_use))
        yield from outside
        if refused and not any(rule in ("capability", "extension") for _, rule, _ in outside):
            needed = next(filter(self._builds_with, allowed.OPTIONAL_EXTENSIONS), "an extension")
            message = f"this needs {needed}, which a device may lack ({refused[0][2]})"
            yield first_use, "extension", f"{message}; {allowed.REMEDY}"

    def _builds_with(self, extension: str) -> bool:
        options = [*self.options, *allowed.clang_options({*self.allow, extension})]
        try:
            self.tools.compile(self.source, [*_IR, *options], self.folder)
        except CompileError:
            return False
        return True

    def _module_problems(self, options: list[str], where: Location) -> Iterator[Problem]:
        try:
            module = self.tools.spirv(_NO_PRINTF + self.source, ["-O0", *options], self.folder)
            for rule, message in allowed.check(self.tools.disassemble(module), self.allow):
                yield where, rule, message
            self.tools.validate(module)
        except CompileError as error:
            yield Location(), "spirv", " ".join(error.cause.split())[:300]


def _errors(error: CompileError) -> list[Problem]:
    found = [
        (Location(file, int(line), int(column)), "compile", message)
        for file, line, column, message in _ERROR.findall(error.cause)
    ]
    return found or [(Location(), "compile", " ".join(error.cause.split())[:300])]
