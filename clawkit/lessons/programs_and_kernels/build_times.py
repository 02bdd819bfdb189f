"""Cold and warm build times, each in a new process and with the driver's own cache in view."""

from __future__ import annotations

import secrets
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import pyopencl as cl

from clawkit.child import Child
from clawkit.devices.discovery import device_from_key, device_key
from clawkit.devices.origin import Origin
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing
from clawkit.paths import child_environment
from clawkit.runtime.building.programs import Defines, prepare, translate
from clawkit.runtime.queues import make_queue
from clawkit.video.loading.program_cache import ProgramCache

__all__ = ["time_builds"]

FirstUse = Callable[[cl.CommandQueue, cl.Program], object]
COLD, DRIVER, BINARY = "cold", "driver's cache", "binary cache"
_DRIVER_CACHES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR", "MESA_SHADER_CACHE_DIR")


def time_builds(
    queue: cl.CommandQueue,
    source: str | Path,
    defines: Defines | None = None,
    options: str | Sequence[str] = (),
    first_use: FirstUse | None = None,
) -> Sweep:
    """Seconds to a built program: cold, from source again, and from a `ProgramCache`.

    Some drivers finish compiling at the first launch. To count that, pass `first_use(queue,
    program)`, a function of an importable module. Each figure is one run.
    """
    job = prepare(source, defines, options)
    # A comment would not do: some drivers key their cache on the text after preprocessing.
    number = secrets.randbits(31)
    text = f"{job.source.text}kernel void unseen_{number}(global int *x) {{ *x = {number}; }}\n"
    origin, points = Origin.of(queue.device), []
    with tempfile.TemporaryDirectory(prefix="clawkit-", ignore_cleanup_errors=True) as folder:
        for way, driver_cache in ((COLD, "first"), (DRIVER, "first"), (BINARY, "empty")):
            Path(folder, driver_cache).mkdir(exist_ok=True)
            moved = dict.fromkeys(_DRIVER_CACHES, str(Path(folder, driver_cache)))
            with Child(environment=child_environment() | moved) as child:
                arguments = device_key(queue.device), text, job.flags, way, folder, first_use
                for step, seconds in child.call(_start_up, *arguments).items():
                    points.append(Point(way, Timing(origin, (seconds,), "wall"), step))
    return Sweep(origin, "Start-up in a new process", "build", "seconds", tuple(points))


def _start_up(
    key: str, text: str, flags: Sequence[str], way: str, folder: str, first_use: FirstUse | None
) -> dict[str, float]:
    warnings.simplefilter("ignore")
    queue, cache = make_queue(device_from_key(key)), ProgramCache(folder)
    start = time.perf_counter()
    if way == BINARY:
        program = cache.build(queue, text, options=flags).program
    else:
        program, _ = translate(queue, prepare(text, options=flags), "-cl-kernel-arg-info", "-w")
    seconds = {"build": time.perf_counter() - start}
    if first_use:
        first_use(queue, program)
        queue.finish()
        seconds["first launch"] = time.perf_counter() - start - seconds["build"]
    if way == DRIVER:
        cache.build(queue, text, options=flags)
    return seconds
