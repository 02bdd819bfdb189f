"""Lesson 05: what a map costs, and what it promises."""

from __future__ import annotations

from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.learn.recordings.registry import experiment
from clawkit.measure import benchmarking
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.mapping import (
    SMALLEST_TESTABLE_BYTES,
    aligned_empty,
    is_zero_copy,
    mapped,
    touch,
)

__all__ = ["forgotten_unmap", "map_cost", "map_flags", "sharing", "zero_copy"]

_mf = cl.mem_flags
_KINDS = {
    "no flag": _mf.COPY_HOST_PTR,
    "ALLOC_HOST_PTR": _mf.ALLOC_HOST_PTR | _mf.COPY_HOST_PTR,
    "USE_HOST_PTR": _mf.USE_HOST_PTR,
}

KERNELS = "memory/memory.cl"


def largest_bytes(queue: cl.CommandQueue) -> int:
    return benchmarking.by_kind(queue, gpu=2**26, cpu=2**24, simulator=2**16)


def random_floats(nbytes: int) -> np.ndarray:
    return np.random.default_rng(0).random(dtype=np.float32, out=aligned_empty(nbytes // 4))


def size_note(nbytes: int) -> str:
    return f"{nbytes / 2**20:g} MiB."


def _checked_buffer(queue: cl.CommandQueue, kind: str, nbytes: int) -> cl.Buffer:
    """A buffer of random floats, once a map has shown what a kernel did to them."""
    x = random_floats(nbytes)
    wanted = x[:4096] + 1
    buffer = cl.Buffer(queue.context, _mf.READ_WRITE | _KINDS[kind], hostbuf=x)
    build_kernel(queue, KERNELS, "brighten")(queue, wanted.shape, None, buffer, np.float32(1))
    with mapped(queue, buffer, cl.map_flags.READ, wanted.shape) as view:
        benchmarking.verify("brighten", view, wanted)
    return buffer


def _visit(queue: cl.CommandQueue, buffer: cl.Buffer, flags: int, lap: benchmarking.Lap) -> None:
    touch(queue, buffer)
    lap("kernel")
    with mapped(queue, buffer, flags):
        lap("map")
    lap("unmap")


def _read_back(
    queue: cl.CommandQueue, buffer: cl.Buffer, host: np.ndarray, lap: benchmarking.Lap
) -> None:
    touch(queue, buffer)
    lap("kernel")
    cl.enqueue_copy(queue, host, buffer)
    lap("copy")


@experiment
def map_cost(queue: cl.CommandQueue) -> Sweep:
    """The time until the host can read a kernel's result, by size: a copy, or a map."""
    timings: dict[tuple[str | int, str], Timing] = {}
    for nbytes in (max(largest_bytes(queue) >> shift, 2**12) for shift in (9, 6, 3, 0)):
        buffers = {kind: _checked_buffer(queue, kind, nbytes) for kind in _KINDS}
        read_back = partial(_read_back, queue, buffers["no flag"], np.empty(nbytes, np.uint8))
        timings[nbytes, "enqueue_copy"] = benchmarking.time_stages(queue, read_back)["copy"]
        for kind, buffer in buffers.items():
            stages = benchmarking.time_stages(
                queue, partial(_visit, queue, buffer, cl.map_flags.READ)
            )
            timings[nbytes, f"map, {kind}"] = stages["map"]
    title = "Until the host can read a result"
    return benchmarking.as_sweep(title, "size of the buffer (bytes)", "seconds", timings)


@experiment
def map_flags(queue: cl.CommandQueue) -> Sweep:
    """The time of the "map" and of the "unmap" under each of the three map flags."""
    buffer = _checked_buffer(queue, "ALLOC_HOST_PTR", largest_bytes(queue))
    timings: dict[tuple[str | int, str], Timing] = {}
    for name in ("READ", "WRITE", "WRITE_INVALIDATE_REGION"):
        visit = partial(_visit, queue, buffer, getattr(cl.map_flags, name))
        stages = benchmarking.time_stages(queue, visit)
        timings |= {(name, stage): stages[stage] for stage in ("map", "unmap")}
    title = "Visiting a buffer that a kernel has written"
    return benchmarking.as_sweep(title, "", "seconds", timings, size_note(buffer.size))


@experiment
def zero_copy(queue: cl.CommandQueue) -> Facts:
    """For each kind of buffer, whether a map is free; and whether it returns the host's pointer."""
    nbytes = max(largest_bytes(queue), SMALLEST_TESTABLE_BYTES)
    buffers = {kind: _checked_buffer(queue, kind, nbytes) for kind in _KINDS}
    used = buffers["USE_HOST_PTR"]
    with mapped(queue, used, cl.map_flags.READ) as view:
        same = view.ctypes.data == used.hostbuf.ctypes.data
    values = {"USE_HOST_PTR: the map has the array's address": same}
    values |= {f"{kind}: zero-copy": is_zero_copy(queue, b) for kind, b in buffers.items()}
    return Facts(Origin.of(queue.device), "Is the map free?", values)


@experiment
def forgotten_unmap(queue: cl.CommandQueue) -> Facts:
    """What a kernel reads from a buffer that is still mapped for writing, which is undefined."""
    twice = build_kernel(queue, KERNELS, "twice")
    old = np.ones(1024, np.float32)
    x_d, y_d = to_device(queue, old), allocate(queue, old.nbytes)

    def kernel_reads() -> str:
        try:
            twice(queue, old.shape, None, x_d, y_d, np.int32(1))
            seen = set(from_device(queue, y_d) / 2)
        except cl.Error as error:
            return f"nothing: {error}"
        return "the new values" if seen == {5} else "the old values" if seen == {1} else "a mixture"

    kernel_reads()
    with mapped(queue, x_d, cl.map_flags.WRITE) as view:
        view[:] = 5
        values = {"before the unmap, a kernel reads": kernel_reads()}
    values["after the unmap, a kernel reads"] = kernel_reads()
    return Facts(Origin.of(queue.device), "The forgotten unmap", values)


def svm_capabilities(device: cl.Device) -> int:
    try:
        return int(device.svm_capabilities)
    except (cl.Error, AttributeError):  # OpenCL 1.2 does not know the question.
        return 0


@experiment
def sharing(queue: cl.CommandQueue) -> Facts:
    """The kinds of shared virtual memory on offer, and whether a kernel ran on the coarse kind."""
    offered = svm_capabilities(queue.device)
    kinds = ("coarse-grained buffer", "fine-grained buffer", "fine-grained system")
    values: dict[str, bool | None] = {k: bool(offered >> bit & 1) for bit, k in enumerate(kinds)}
    right = None
    if offered:
        x = random_floats(4096)
        shared = cl.SVM(cl.csvm_empty(queue.context, x.shape, x.dtype))
        with shared.map_rw(queue) as view:
            view[:] = x
        build_kernel(queue, KERNELS, "brighten")(queue, x.shape, None, shared, np.float32(1))
        with shared.map_ro(queue) as view:
            right = bool(np.allclose(view, x + 1))
        queue.finish()
    values["a kernel worked on the host's pointer"] = right
    return Facts(Origin.of(queue.device), "Shared virtual memory", values)
