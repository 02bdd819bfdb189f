"""Portability."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clawkit.learn.spec import Case, KernelExercise, Out
from clawkit.runtime.isolation.launch import Local


def halves_anywhere_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (7, 4), (64, 32), (65, 64), (100_003, 128)]:
        x, y = (rng.choice([-1, 1], (2, n)) * 2 ** rng.uniform(-6, 6, (2, n))).astype(np.float16)
        if n > 1:  # Zero, the largest half, an overflow, and a factor and a product near underflow.
            x[1:6], y[1:6] = [0, 65504, -300, 2**-20, 2**-10], [3, 1, 300, 2**10, 2**-10]
        with np.errstate(over="ignore"):
            out = Out((x.astype(np.float32) * y).astype(np.float16), rtol=0, atol=0)
        yield Case({"x": x, "y": y, "product": out, "n": n}, n, group)


def pass_left_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (2, 2), (13, 4), (32, 16), (61, 32), (65, 64), (100_003, 128)]:
        x = (rng.choice([-1, 1], n) * rng.uniform(0.5, 2, n)).astype(np.float32)
        right = np.arange(1, n + 1)
        y = np.where((right % group != 0) & (right < n), np.roll(x * x, -1), 0)
        yield Case({"x": x, "squares": Out(x * x), "y": Out(y), "n": n}, n, group)


def running_total_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(3, 1), (2, 2), (3, 7), (2, 32), (1, 33), (2, 64), (400, 64), (99, 256), (40, 600)]
    for groups, group in sizes:
        most = 2**31 // group  # No total overflows, and most have more digits than a float.
        x = rng.integers(-most, most, (groups, group)).astype(np.int32)
        mistakes = {"Each total leaves out the work-item's own value.": (x.cumsum(1) - x).ravel()}
        out = Out(x.cumsum(1).ravel().astype(np.int32), mistakes=mistakes)
        yield Case({"x": x.ravel(), "y": out, "scratch": Local(per_item=4)}, x.size, group)


EXERCISES = [
    KernelExercise(
        name="halves_anywhere",
        title="Do without an extension",
        task="This kernel multiplies 16-bit floats, and builds only where `cl_khr_fp16` is "
        "offered. Keep the 16-bit buffers and the results, and make it build on every device: "
        "no `#pragma`, and no value of type `half`.",
        hints=[
            "Without the extension, a pointer to `half` is legal. A `half` value is not.",
            "`vload_half(i, x)` returns a `float`, and `vstore_half(value, i, p)` rounds one.",
        ],
        reasoning="Half storage is core OpenCL, and only half arithmetic is optional. The saving "
        "in bytes, which is what a streaming kernel cares about, is there on every device.",
        cases=halves_anywhere_cases,
        forbid={r"#\s*pragma\s+OPENCL\s+EXTENSION": "The task asks for no extension."},
    ),
    KernelExercise(
        name="pass_left",
        title="Two findings",
        task="Each work-item stores its square in `squares`, then takes its right-hand "
        "neighbour's into `y`; the last of a group, and the last of all, take 0. The gate finds "
        "two faults in this version. Mend both. The global size is `n` rounded up.",
        hints=[
            "Does every work-item of the last group reach the barrier?",
            "Which address space do the squares travel through, and which does the flag name?",
        ],
        reasoning="The bounds test now guards the work and not the barrier, and the fence names "
        "global memory, where the exchange happens. Even so it orders one work-group only, which "
        "is why nobody looks across the group's edge.",
        cases=pass_left_cases,
        require={
            r"\b(work_group_)?barrier\b": "Hand the squares over through `squares`, with a barrier."
        },
    ),
    KernelExercise(
        name="running_total",
        title="Port a warp trick",
        task="The CUDA in the comment gives each thread the sum of its own value and all before it "
        "in its warp. Write its portable twin for a whole work-group of any size, using "
        "`scratch`, which has an `int` for each work-item. The global size is exact.",
        hints=[
            "`__shfl_up_sync(mask, v, d)` fetches `v` from the thread `d` places earlier. Let each "
            "work-item post `v` in `scratch`, and read the slot `d` places before its own.",
            "Double `d` until it reaches `get_local_size(0)`, not 32.",
            "Each round needs two barriers: all have posted before anyone reads, and all have read "
            "before anyone posts again.",
        ],
        reasoning="A shuffle is an exchange and a synchronisation in one. Spelled out, it is a "
        "write, a barrier, a read and a barrier. Leaving out the second barrier often works on a "
        "GPU for groups no larger than a warp, but that is nowhere promised.",
        cases=running_total_cases,
        require={
            r"\b(work_group_)?barrier\b": "Exchange the values through `scratch`, with barriers."
        },
    ),
]
