"""Debugging: what the system's tools say about memory, and where a late frame's time goes."""

from __future__ import annotations

import shutil
import subprocess
import time

import numpy as np
import psutil
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.devices.requirements import shares_host_memory
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.measure.timelines.recorder import Recorder
from clawkit.measure.timelines.timeline import Timeline
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel

__all__ = ["late_frames", "memory_in_use"]


def _meter(device: cl.Device) -> tuple[str, float | None]:
    """A source for the memory in use, and its reading in MiB."""
    if shares_host_memory(device):
        return "this process's resident memory", psutil.Process().memory_info().rss / 2**20
    if "NVIDIA" in device.vendor and (tool := shutil.which("nvidia-smi")):
        query = [tool, "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        readings = subprocess.run(query, capture_output=True, text=True, timeout=30).stdout.split()
        if readings and all(reading.isdigit() for reading in readings):
            return "nvidia-smi", sum(map(int, readings))
    return "nothing: ask your vendor's tool", None


@experiment
def memory_in_use(queue: cl.CommandQueue) -> Facts:
    """What the system reports as a buffer is created, first written and released."""
    nbytes = min(2**27, queue.device.max_mem_alloc_size // 2**21 * 2**20)
    queue.finish()
    source, before = _meter(queue.device)

    def rise() -> str | None:
        now = _meter(queue.device)[1]
        return None if now is None or before is None else f"{round(now - before):+} MiB"

    values: dict[str, str | None] = {"read from": source}
    buffer = allocate(queue, nbytes)
    values[f"after creating a {nbytes >> 20} MiB buffer"] = rise()
    cl.enqueue_fill_buffer(queue, buffer, np.float32(1), 0, nbytes).wait()
    values["after its first use"] = rise()
    buffer.release()
    queue.finish()
    time.sleep(0.05)  # Some drivers free on a thread of their own.
    values["after its release"] = rise()
    return Facts(Origin.of(queue.device), "Memory in use, seen from outside", values)


@experiment
def late_frames(queue: cl.CommandQueue) -> Timeline:
    """Four frames, each queued behind a statistics kernel that runs as one work-item."""
    to_log, centre = (
        build_kernel(queue, "debugging/flatten.cl", name) for name in ("to_log", "centre")
    )
    # One work-item is many times slower on a GPU than on a CPU.
    kept = 2**22 if device_kind(queue.device) == "cpu" else 2**16
    history = np.random.default_rng(8).uniform(0.1, 1, kept).astype(np.float32)
    frame = history[: 2**16]
    history_d, centred_d = to_device(queue, history), allocate(queue, history.nbytes)
    out_d = allocate(queue, frame.nbytes)
    statistics = (queue, (1,), None, history_d, centred_d, *np.array([0, 1, kept], np.int32))
    logarithm = (queue, frame.shape, None, history_d, out_d, np.float32(0))
    centre(*statistics)
    to_log(*logarithm)
    centred = np.allclose(from_device(queue, centred_d), history - history.mean(), atol=0.02)
    if not (centred and np.allclose(from_device(queue, out_d), np.log(frame), atol=1e-5)):
        raise ClawkitError("The service's kernels give wrong results.", "Run `clawkit doctor`.")
    recorder = Recorder(queue)
    for number in range(4):
        recorder.add("statistics", centre(*statistics), number)
        recorder.add("to_log", to_log(*logarithm), number)
        queue.finish()
    return recorder.timeline()
