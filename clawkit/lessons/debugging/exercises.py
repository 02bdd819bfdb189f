"""Debugging. Each stub is a whole program with bugs in it."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect
from clawkit.lessons.debugging.ledger import BufferLedger
from clawkit.runtime.buffers import from_device
from clawkit.runtime.isolation.launch import Local


def fade_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (1, 8), (2, 2), (7, 1), (32, 16), (61, 8), (65, 64), (100_003, 64)]:
        a, b = rng.uniform(1, 2, (2, n)).astype(np.float32)
        a[1::3] *= -1
        b[::2] *= -1
        t = np.arange(n) / max(n - 1, 1)
        mistakes = {
            "The share t stays 0 until the last sample: look at the types in its division.": (
                a + np.floor(t) * (b - a)
            ),
            "The fade never quite reaches b: the last index is n - 1.": (
                a + np.arange(n) / n * (b - a)
            ),
        }
        out = Out(a + t * (b - a), atol=1e-5, mistakes=mistakes)
        yield Case({"a": a, "b": b, "out": out, "n": n}, n, group)


def coldest_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(1, 1), (3, 2), (1, 8), (32, 16), (61, 8), (69, 8), (129, 64), (70_001, 256)]
    for n, group in sizes:
        kelvin = rng.uniform(200, 320, n).astype(np.float32)
        kelvin[:: group + 1] -= 150  # Each group's coldest is one place later than the last one's.
        if n > 64:  # Nothing from another group, and no large guess, may pad the last one.
            kelvin[0], kelvin[n - n % group :] = 0, kelvin[n - n % group :] * 1e36
        rows = np.pad(kelvin, (0, -n % group), constant_values=np.inf).reshape(-1, group)
        zero = np.where(np.isinf(rows), 0, rows).min(axis=1)
        mistakes = {"A spare work-item's 0 wins. Which value can never be the minimum?": zero}
        out = Out(rows.min(axis=1), rtol=0, atol=0, mistakes=mistakes)
        arguments = {"kelvin": kelvin, "lowest": out, "scratch": Local(per_item=4), "n": n}
        yield Case(arguments, n, group)


def check_replay(replay_class: Any, queue: cl.CommandQueue, rng: np.random.Generator) -> None:
    ledger, frames = BufferLedger(), rng.random((80, 1009), np.float32)
    with ledger.watching():
        replay = replay_class(queue)
        for number, frame in enumerate(frames):
            replay.add(frame.copy())
            gc.collect(0)
            for age in range(min(number + 1, 4)):
                same = np.array_equal(_replayed(replay, age, queue, ledger), frames[number - age])
                expect(same, f"After frame {number}, ago({age}) is not the frame of that age.")
            ledger.mark()
    for owner, rate in ledger.growth().items():
        expect(False, f"Buffers made in {owner} still grow by {rate:,.0f} bytes a frame.")
    held = ledger.live_bytes / frames[0].nbytes
    expect(held <= 4, f"It holds {held:.0f} frames on the device, and four are needed.")
    log: list[Any] = list(getattr(replay, "log", []))
    mean, size = log[-1] if log else (0, 0)
    expect(
        size == frames[-1].nbytes and np.isclose(mean, frames[-1].mean()),
        "`log` does not end with the last frame's mean and its size in bytes.",
    )


def _replayed(replay: Any, age: int, queue: cl.CommandQueue, ledger: BufferLedger) -> Any:
    before = ledger.live_bytes
    try:
        buffer = replay.ago(age)
    except LookupError:
        return None
    expect(ledger.live_bytes <= before, "`ago` makes a buffer. Keep the frames on the device.")
    return from_device(queue, buffer)


EXERCISES = [
    KernelExercise(
        name="mend_fade",
        title="Three bugs in one fade",
        task="This kernel should fade from `a` to `b` in equal steps: the first of the `n` results "
        "is `a[0]` and, if there is more than one, the last is `b[n - 1]`. The range is rounded "
        "up. Change anything, even a comment, and the checker starts to report.",
        hints=[
            "Mend one finding at a time. The first is about the last work-items.",
            "What is the type of `i / (n - 1)`?",
            "With n = 1 the division is 0/0. `max(n - 1, 1)` avoids that.",
        ],
        reasoning="`<=` lets one work-item past the end. Two ints divide as ints, whatever the "
        "result is assigned to. Once the division is in floats, n = 1 gives 0/0, a NaN: mending "
        "one bug often uncovers the next.",
        cases=fade_cases,
    ),
    HostExercise(
        name="plug_the_leak",
        title="The replay buffer that never forgets",
        task="`Replay` should keep the latest four frames on the device, and add each frame's mean "
        "and size in bytes to `log`. Its device memory grows without end. Stop that; `ago(0)` to "
        "`ago(3)` must still work.",
        hints=[
            "A buffer lives while anything refers to it. Find everything that does.",
            "A slice makes a new list and leaves the old one as it was.",
            "The log needs the buffer's size, not the buffer.",
        ],
        reasoning="There are two references. The slice is computed and dropped, so `frames` keeps "
        "growing, and the log holds each buffer as well. pyopencl frees a buffer when its last "
        "reference goes, so a leak in Python is nearly always a container that grows.",
        function="Replay",
        check=check_replay,
    ),
    KernelExercise(
        name="mend_coldest",
        title="It works on my machine",
        task="This kernel should store each work-group's lowest temperature, which may be any "
        "finite float from zero up. Groups are powers of two, and the range is rounded up. It is "
        "often right, which is the trouble. Mend it.",
        hints=[
            "Who reaches the barriers in the last group?",
            "Spare work-items must stay, and put a value in `scratch` that cannot be the minimum: "
            "`INFINITY`.",
            "Each fold reads what the last one wrote. And how many work-items store the result?",
        ],
        reasoning="The early return keeps some work-items from the barrier, the folds have no "
        "barrier between them, and everybody stores the result. A real device may forgive all "
        "three, above all in small groups; the simulator checks the rules instead of the outcome.",
        cases=coldest_cases,
    ),
]
