"""Does a device work? It builds and runs a kernel, in a child process that may safely crash."""

from __future__ import annotations

import hashlib
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from timeit import repeat

import numpy as np
import pyopencl as cl

from clawkit import paths, storage
from clawkit.child import Channel, Child, ChildDied, ChildSilent
from clawkit.devices.discovery import device_from_key, device_key, device_kind
from clawkit.errors import ClawkitError

DEADLINE_SECONDS = 90


@dataclass(frozen=True)
class Probe:
    """`stage` is "ok", or where it went wrong: "context", "build", "run", "crash" or "hang"."""

    stage: str
    detail: str = ""
    gb_per_s: float = 0.0

    @property
    def works(self) -> bool:
        return self.stage == "ok"


def probe(device: cl.Device, *, fresh: bool = False) -> Probe:
    """Try `device`. A success is remembered by device, driver and Python, unless `fresh`."""
    key = device_key(device)
    digest = hashlib.sha256(f"{key}|{device.driver_version}|{sys.prefix}".encode()).hexdigest()
    path = paths.cache() / "probes" / f"{digest[:24]}.json"
    if not fresh:
        with suppress(ClawkitError, KeyError, TypeError):
            return Probe(**storage.read_json(path, "probe", 1)["probe"])
    outcome = _ask_child(key)
    with suppress(ClawkitError, OSError):  # A read-only home only costs the next start a second.
        if outcome.works:
            storage.write_json(path, "probe", 1, {"probe": asdict(outcome)})
        else:
            path.unlink(missing_ok=True)
    return outcome


def _ask_child(key: str) -> Probe:
    with Child(_answer, key) as child:
        try:
            return child.receive(DEADLINE_SECONDS)
        except ChildSilent:
            return Probe("hang", f"no answer within {DEADLINE_SECONDS} s")
        except ChildDied as died:
            return Probe("crash", f"{died.cause} {child.last_words()}".strip())


def _answer(channel: Channel, key: str) -> None:
    channel.send(_try_here(device_from_key(key)))


def _try_here(device: cl.Device) -> Probe:
    stage = "context"
    try:
        context = cl.Context([device])
        queue = cl.CommandQueue(context)
        stage = "build"
        source = (paths.KERNELS / "bench" / "probe.cl").read_text()
        kernel = cl.Kernel(cl.Program(context, source).build(cache_dir=False), "probe")
        stage = "run"
        most = 64 if device_kind(device) == "simulator" else 2**22
        vectors = min(most, device.max_mem_alloc_size // 64)
        x = np.random.default_rng().random(4 * vectors, dtype=np.float32)
        x_d = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
        y_d = cl.Buffer(context, cl.mem_flags.READ_WRITE, x.nbytes)
        seconds = repeat(lambda: kernel(queue, (vectors,), None, x_d, y_d).wait(), number=1)
        y = np.empty_like(x)
        cl.enqueue_copy(queue, y, y_d)
    except cl.Error as error:
        return Probe(stage, str(error).strip()[:2000])
    if not np.allclose(y, 2 * x + 1):
        return Probe("run", "the kernel ran and gave wrong results")
    return Probe("ok", gb_per_s=2 * x.nbytes / min(seconds) / 1e9)
