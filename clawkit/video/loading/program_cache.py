"""A cache of program binaries on disk, with the source as its fallback."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyopencl as cl

from clawkit import paths, storage
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.runtime.building.programs import (
    Defines,
    Job,
    kernel_names,
    prepare,
    quiet_flags,
    translate,
)
from clawkit.runtime.building.signatures import Declared, outline_of, read_signature
from clawkit.video.loading.arguments import CheckedKernel

__all__ = ["CachedProgram", "ProgramCache"]

FORMAT_VERSION = 1
_Signatures = dict[str, tuple[Declared, ...] | None]


@dataclass(frozen=True)
class CachedProgram:
    """A built `program`, and the `path` of its entry. `outcome` is "hit", or why it was built.

    Those reasons are "miss", "damaged" (the entry fails its checksum), "stale" (the driver
    refused the binary) and "uncacheable" (a macro names a header).
    """

    program: cl.Program
    outcome: str
    seconds: float
    path: Path
    signatures: Mapping[str, tuple[Declared, ...] | None]

    def kernel(self, name: str) -> CheckedKernel:
        """A kernel of your own that checks its arguments, after a hit as after a miss."""
        kernel_names(self.program, wanted=name)
        return CheckedKernel(cl.Kernel(self.program, name), self.signatures[name])


class ProgramCache:
    """Binaries keyed on source, headers, options, device and driver. Processes may share it.

    Beyond `max_bytes`, the entries used longest ago are deleted. A binary is code that will run:
    keep `folder` where only you can write.
    """

    def __init__(self, folder: str | Path | None = None, max_bytes: int = 256 * 2**20) -> None:
        self.folder = paths.cache() / "programs" if folder is None else Path(folder)
        self.max_bytes = max_bytes

    def build(
        self,
        queue: cl.CommandQueue,
        source: str | Path,
        defines: Defines | None = None,
        options: str | Sequence[str] = (),
    ) -> CachedProgram:
        """Load or build OpenCL C text, or the file of that name, for the queue's device."""
        start = time.perf_counter()
        job = prepare(source, defines, options)
        key = _key(job, queue.device)
        path = self.folder / f"{key[:40]}.program.json"
        outcome, storable = "miss" if job.tracked else "uncacheable", job.tracked
        if job.tracked and os.path.exists(path):
            try:
                program, signatures = _load(queue, path, key, job)
                return CachedProgram(program, "hit", time.perf_counter() - start, path, signatures)
            except storage.NewerFile:
                storable = False
            except (ClawkitError, KeyError, TypeError, ValueError):
                outcome = "damaged"
            except cl.Error:
                outcome = "stale"
        program, _ = translate(queue, job, "-cl-kernel-arg-info", *quiet_flags(job))
        outline = outline_of(queue.context, job.source.text, job.flags)
        kernels = {name: cl.Kernel(program, name) for name in kernel_names(program)}
        signatures = {name: read_signature(kernel, outline) for name, kernel in kernels.items()}
        if storable:
            self._store(path, _entry(program, queue.device, key, signatures))
        return CachedProgram(program, outcome, time.perf_counter() - start, path, signatures)

    def _store(self, path: Path, entry: dict[str, Any]) -> None:
        try:
            storage.write_json(path, "program", FORMAT_VERSION, entry | {"sha256": _digest(entry)})
        except ClawkitError as error:
            warnings.warn(f"{error.cause} The program is not cached.", ClawkitWarning, stacklevel=3)
            return
        with suppress(OSError):  # Another process may be deleting too.
            found = [(file.stat(), file) for file in self.folder.glob("?" * 40 + ".program.json")]
            total = 0
            for status, file in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
                total += status.st_size
                if total > self.max_bytes and file != path:
                    file.unlink()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _key(job: Job, device: cl.Device) -> str:
    driver = Origin.of(device).identity, device.version, device.platform.version
    forced = os.environ.get("PYOPENCL_BUILD_OPTIONS", "")
    return _digest([job.source.text + "\n", job.flags, forced, driver])


def _entry(
    program: cl.Program, device: cl.Device, key: str, signatures: _Signatures
) -> dict[str, Any]:
    """A binary need not describe its kernels' parameters, so they are stored beside it."""
    binary = program.binaries[program.devices.index(device)]
    kernels = {
        name: None if parameters is None else [asdict(p) for p in parameters]
        for name, parameters in signatures.items()
    }
    return {"key": key, "kernels": kernels, "binary": base64.b64encode(binary).decode()}


def _load(queue: cl.CommandQueue, path: Path, key: str, job: Job) -> tuple[cl.Program, _Signatures]:
    document = storage.read_json(path, "program", FORMAT_VERSION)
    entry = {name: document[name] for name in ("key", "kernels", "binary")}
    # Drivers trust a binary and can crash on a damaged one, so it is checked before they see it.
    if entry["key"] != key or document["sha256"] != _digest(entry):
        raise ValueError("the checksum differs")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        program = cl.Program(queue.context, [queue.device], [base64.b64decode(entry["binary"])])
        program.build(list(job.flags), [queue.device])
    with suppress(OSError):
        os.utime(path)
    return program, {
        name: None if parameters is None else tuple(Declared(**p) for p in parameters)
        for name, parameters in entry["kernels"].items()
    }
