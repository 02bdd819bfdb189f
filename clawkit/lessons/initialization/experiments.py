"""Lesson 02: what a device offers, what starting up costs, and how a driver says no."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.devices.requirements import shares_host_memory
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import time_call
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build, build_kernel, kernel_source
from clawkit.runtime.errors import explain_error

__all__ = ["qualities", "qualities_of", "refusals", "start_up_costs", "threads"]

_SOURCE = "initialization/churn.cl"


def qualities_of(device: cl.Device) -> Facts:
    """The answers on which a program might accept or refuse `device`."""
    out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    values = {
        "kind": device_kind(device),
        "shares host memory": shares_host_memory(device),
        "compiler": bool(device.compiler_available),
        "images": bool(device.image_support),
        "double precision": "cl_khr_fp64" in device.extensions.split(),
        "work-group limit": device.max_work_group_size,
        "memory (GiB)": round(device.global_mem_size / 2**30, 1),
        "out-of-order queues": bool(device.queue_properties & out_of_order),
    }
    return Facts(Origin.of(device), "What the device offers", values)


@experiment
def qualities(queue: cl.CommandQueue) -> Facts:
    """`qualities_of` the queue's device."""
    return qualities_of(queue.device)


def _churner(queue: cl.CommandQueue) -> tuple[cl.Kernel, cl.Buffer]:
    """A kernel object of its own, checked against Python, and the buffer that it works on."""
    state = np.random.default_rng().integers(2**32, size=1, dtype=np.uint32)
    kernel, state_d = build_kernel(queue, _SOURCE, "churn"), to_device(queue, state)
    kernel(queue, (1,), None, state_d, np.uint32(5))
    x = int(state[0])
    for _ in range(5):
        x = ((x ^ (x >> 15)) * 2891336453 + 1) % 2**32
    if from_device(queue, state_d, dtype=np.uint32)[0] != x:
        raise ClawkitError("The churn kernel gave a wrong result.", "Run `clawkit doctor`.")
    return kernel, state_d


@experiment
def start_up_costs(queue: cl.CommandQueue) -> Sweep:
    """One tiny launch, with more and more of the set-up done again each time."""
    kernel, state_d = _churner(queue)

    def launch(where: cl.CommandQueue, what: cl.Kernel, buffer: cl.Buffer) -> None:
        what.set_args(buffer, np.uint32(1))
        cl.enqueue_nd_range_kernel(where, what, (1,), None).wait()

    def from_nothing() -> None:
        context = cl.Context([queue.device])
        fresh = cl.CommandQueue(context)
        # `build` would keep each of these contexts alive in its cache.
        with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
            program = cl.Program(context, kernel_source(_SOURCE)).build(cache_dir=False)
        launch(fresh, cl.Kernel(program, "churn"), to_device(fresh, np.ones(1, np.uint32)))

    ways: dict[str, Callable[[], None]] = {
        "keep everything": lambda: launch(queue, kernel, state_d),
        "new queue": lambda: launch(cl.CommandQueue(queue.context), kernel, state_d),
        "new context, queue,\nprogram and buffer": from_nothing,
    }
    points = tuple(Point(name, time_call(queue, way)) for name, way in ways.items())
    return Sweep(Origin.of(queue.device), "The price of one tiny launch", "", "seconds", points)


@experiment
def threads(queue: cl.CommandQueue) -> Sweep:
    """Host threads that launch one slow work-item each: on one queue, or on a queue each."""
    rounds = np.uint32(2**20 if device_kind(queue.device) == "gpu" else 2**23)
    jobs = [_churner(queue) for _ in range(4)]
    own = [cl.CommandQueue(queue.context) for _ in jobs]

    def work(where: cl.CommandQueue, job: tuple[cl.Kernel, cl.Buffer]) -> None:
        job[0](where, (1,), None, job[1], rounds).wait()

    points = []
    with ThreadPoolExecutor(len(jobs)) as pool:

        def together(queues: Sequence[cl.CommandQueue]) -> None:
            list(pool.map(work, queues, jobs))

        for count in (1, 2, 4):
            for name, queues in {"one shared queue": [queue] * 4, "a queue each": own}.items():
                timing = time_call(queue, partial(together, queues[:count]), repeats=5)
                points.append(Point(f"{count} thread{'s' * (count > 1)}", timing, name))
    title = "Time until every thread's kernel has finished"
    return Sweep(Origin.of(queue.device), title, "", "seconds", tuple(points))


@experiment
def refusals(queue: cl.CommandQueue) -> Facts:
    """The code with which the driver answers each of seven mistakes."""
    context, device = queue.context, queue.device
    kernel, state_d = _churner(queue)
    other = cl.Context([device])
    foreign = cl.Buffer(other, cl.mem_flags.READ_WRITE, 4)
    plain = cl.CommandQueue(context)
    word = np.zeros(1, np.uint32)
    mistakes: dict[str, Callable[[], object]] = {
        "a buffer of no bytes": lambda: cl.Buffer(context, cl.mem_flags.READ_WRITE, 0),
        "a buffer of another context": lambda: cl.enqueue_copy(queue, word, foreign),
        "reading past a buffer's end": lambda: cl.enqueue_copy(queue, word.repeat(9), state_d),
        "a misspelt kernel name": lambda: cl.Kernel(build(queue, _SOURCE), "chum"),
        "8 bytes for a uint": lambda: kernel.set_arg(1, np.uint64(1)),
        "a launch without arguments": lambda: cl.enqueue_nd_range_kernel(
            queue, build_kernel(queue, _SOURCE, "churn"), (1,), None
        ),
        "timestamps without profiling": lambda: cl.enqueue_copy(plain, word, state_d).profile.end,
    }
    values = {}
    for name, mistake in mistakes.items():
        try:
            mistake()
            values[name] = "accepted"
        except cl.Error as error:
            explained = explain_error(error)
            values[name] = f"{explained.name} ({explained.code})"
    return Facts(Origin.of(device), "Seven mistakes, and the driver's answers", values)
