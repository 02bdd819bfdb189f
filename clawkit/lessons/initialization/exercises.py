"""Initialization."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import HostExercise, expect
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build

Answer = Callable[..., Any]


def check_second_queue(answer: Answer, queue: cl.CommandQueue, rng: np.random.Generator) -> None:
    first = cl.CommandQueue(queue.context)
    second = answer(first)
    expect(isinstance(second, cl.CommandQueue), "Return a cl.CommandQueue.")
    expect(second != first, "That is the same queue; make another.")
    try:
        shared = second.context == first.context
    except cl.LogicError:  # Intel's runtime loses a context that only its queue refers to.
        shared = False
    expect(
        shared,
        "The new queue is in another context, so the first one's buffers give INVALID_CONTEXT.",
    )
    expect(
        second.properties & cl.command_queue_properties.PROFILING_ENABLE,
        "Its commands have no timestamps: reading one gives PROFILING_INFO_NOT_AVAILABLE.",
    )
    x = rng.random(61, np.float32)
    expect(np.array_equal(from_device(second, to_device(first, x)), x), "It cannot read a buffer.")


class _Imagined(SimpleNamespace):
    """A device that answers a query as an attribute, or through `get_info`, as a real one does."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def get_info(self, query: int) -> Any:
        return getattr(self, cl.device_info.to_string(query).lower())


def _imagined_machine(rng: np.random.Generator) -> list[list[SimpleNamespace]]:
    def device(name: str) -> SimpleNamespace:
        return _Imagined(
            name=name,
            available=1,
            compiler_available=int(rng.random() < 0.8),
            image_support=int(rng.random() < 0.7),
            max_work_group_size=int(rng.choice([64, 255, 256, 1024])),
            max_compute_units=int(rng.integers(1, 130)),
            speed=float(rng.uniform(10, 3000)),
        )

    sizes = rng.integers(0, 4, rng.integers(1, 4))
    return [[device(f"device {d} of platform {p}") for d in range(n)] for p, n in enumerate(sizes)]


def _flaw(device: Any) -> str:
    if not device.compiler_available:
        return "has no compiler"
    if not device.image_support:
        return "has no images"
    return "limits its work-groups to fewer than 256" if device.max_work_group_size < 256 else ""


def check_best_device(answer: Answer, queue: cl.CommandQueue, rng: np.random.Generator) -> None:
    for _ in range(300):
        machine = _imagined_machine(rng)
        speeds = {d.name: vars(d).pop("speed") for devices in machine for d in devices}

        def measure(device: Any, speeds: dict[str, float] = speeds) -> float:
            expect(not _flaw(device), f"You measured a device that {_flaw(device)}: filter first.")
            return speeds[device.name]

        platforms = [
            SimpleNamespace(name=f"platform {p}", get_devices=lambda *_, ds=ds, **__: ds[:])
            for p, ds in enumerate(machine)
        ]
        fit = [d for devices in machine for d in devices if not _flaw(d)]
        best = max(fit, key=measure, default=None)
        chosen = answer(platforms, measure)
        if chosen is not None:
            expect(hasattr(chosen, "image_support"), "Return a device, or None.")
            expect(not _flaw(chosen), f"You chose {chosen.name}, which {_flaw(chosen)}.")
        if best is not None:
            expect(chosen is not None, f"You returned None, but {best.name} meets every need.")
            expect(chosen is best, f"You chose {chosen.name}, but {best.name} measures faster.")


def _with_a_pause_before_each_launch() -> Any:
    """Widens the gap between setting arguments and launching, where a thread can be overtaken."""
    enqueue = cl.enqueue_nd_range_kernel

    def paused(*arguments: Any, **options: Any) -> cl.Event:
        time.sleep(0.05)
        return enqueue(*arguments, **options)

    def call(
        kernel: cl.Kernel, queue: Any, size: Any, group: Any, *values: Any, **options: Any
    ) -> cl.Event:
        kernel.set_args(*values)
        return paused(queue, kernel, size, group, **options)

    return mock.patch.object(cl, "enqueue_nd_range_kernel", paused), mock.patch.object(
        cl.Kernel, "__call__", call
    )


def check_make_server(answer: Answer, queue: cl.CommandQueue, rng: np.random.Generator) -> None:
    program = build(queue, "initialization/churn.cl")
    seeds, rounds = rng.integers(2**32, size=(12, 64), dtype=np.uint32), rng.integers(1, 99, 12)
    parents, references = ([to_device(queue, seed) for seed in seeds] for _ in range(2))
    buffers = [parent.get_sub_region(0, 4) for parent in parents]  # What follows shows an overrun.
    churn = cl.Kernel(program, "churn")
    for buffer, count in zip(references, rounds, strict=True):
        churn(queue, (1,), None, buffer, np.uint32(count))
    function, method = _with_a_pause_before_each_launch()
    with function, method, ThreadPoolExecutor(4) as threads:
        serve = answer(queue, program)
        expect(callable(serve), "Return the function serve.")
        list(threads.map(serve, buffers, rounds.tolist()))
    results, wanted = (
        np.array([from_device(queue, b, dtype=np.uint32) for b in bs])
        for bs in (parents, references)
    )
    expect((results == wanted)[:, 1:].all(), "The buffer holds one number: launch one work-item.")
    wrong = (results != wanted).sum()
    expect(
        not wrong,
        f"{wrong} of 12 requests got a wrong answer. Between one thread's setting the arguments "
        "and its launch, can another thread set them on the same kernel object?",
    )


EXERCISES = [
    HostExercise(
        name="second_queue",
        title="A queue that fits",
        task="Return a new queue, with profiling, that can use the buffers of `queue`. The code "
        "below makes a queue, but it has two faults.",
        hints=[
            "Buffers belong to a context, not to a device. A queue knows its own: `queue.context`.",
            "Profiling is asked for when the queue is made, with `properties=`.",
        ],
        reasoning="A second context on the same device shares nothing with the first, so the new "
        "queue goes in `queue.context`. Its properties are its own and are not inherited.",
        check=check_second_queue,
    ),
    HostExercise(
        name="best_device",
        title="Choose on any machine",
        task="Return the fastest device that has a compiler, supports images and allows "
        "work-groups of 256, or `None` if there is none. `measure(device)` gives its speed, higher "
        "being better, and must be called only on a device that qualifies. The checker passes you "
        "the platforms of a few hundred imagined machines, whose devices answer only the queries "
        "that you need.",
        hints=[
            "Gather the devices of every platform first. Some platforms have none.",
            "Filter on `compiler_available`, `image_support` and `max_work_group_size`.",
            "`max(devices, key=measure, default=None)` does the rest.",
        ],
        reasoning="Queries settle which devices can do the job, and a measurement ranks those. "
        "The order matters: a benchmark cannot even be built on a device without a compiler. "
        "Neither a device's position nor its count of compute units says anything of its speed.",
        check=check_best_device,
    ),
    HostExercise(
        name="make_server",
        title="Right on one thread, wrong on four",
        task="`serve` runs `churn` on one buffer, and several threads will call it at once. It "
        "passes every test on one thread. Make it right on four, keeping the one queue. The "
        "checker pauses before each launch, so that luck cannot hide the fault.",
        hints=[
            "Where are the arguments kept between `set_args` and the launch?",
            "Calling `kernel(...)` is the same two steps under one name, so it is no cure.",
            "Either no two threads use the same kernel object, or a lock covers both steps.",
        ],
        reasoning="Arguments are state of the kernel object, and a launch takes whichever were set "
        "last. A kernel object for each call shares nothing, and needs no new build. A busy "
        "service would keep one for each thread, in a `threading.local()`; a lock around both "
        "steps is right too.",
        check=check_make_server,
    ),
]
