"""Start here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect
from clawkit.runtime.building.programs import build_kernel


def fahrenheit_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(13, 1), (1, 1), (63, 7), (64, 32), (65, 13), (100_003, 1), (65_536, 64)]:
        c = rng.uniform(-60, 60, n).astype(np.float32)
        c[1:5] = [0, -273.15, 5505, -40][: n - 1]
        exact = c.astype(float)
        mistakes = {
            "Step 2 is missing: c is still 0, so every result is 32.": np.full(n, 32.0),
            "The factor is 1. In C, 9 / 5 divides whole numbers: write 1.8f.": exact + 32,
            "The 32 is never added.": 1.8 * exact,
            "The 32 is added before the multiplication: check the parentheses.": 1.8 * (exact + 32),
            "The temperature is copied, not converted.": exact,
        }
        out = Out(1.8 * exact + 32, atol=1e-4, mistakes=mistakes)
        yield Case({"celsius": c, "result": out}, n, group)


def times_table_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(5, 3, (1, 1)), (1, 1, (1, 1)), (7, 17, (7, 1)), (16, 8, (8, 4)), (641, 358, (1, 2))]
    for width, height, group in shapes:
        across, down = (rng.uniform(-9, 9, n).astype(np.float32) for n in (width, height))
        mistakes = {"The two numbers are added, not multiplied.": np.add.outer(down, across)}
        table = Out(np.outer(down, across), mistakes=mistakes)
        arguments = {"across": across, "down": down, "table": table, "width": width}
        yield Case(arguments, (width, height), group)


def check_round_trip(
    answer: Callable[..., Any], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    kernel = build_kernel(queue, "exercises/fahrenheit/solution.cl", "fahrenheit")
    for n in (1009, 1, 64, 4097):
        celsius = rng.uniform(-60, 60, n).astype(np.float32)
        given = celsius.copy()
        result = answer(queue, kernel, given)
        expect(isinstance(result, np.ndarray), "Return a NumPy array: copy the result back first.")
        expect(np.array_equal(given, celsius), "The caller's array was changed: use a new one.")
        expect(
            result.dtype == np.float32,
            f"The result holds {result.dtype}. A copy moves bytes, and the kernel wrote float32.",
        )
        expect(result.shape == (n,), f"The result has shape {result.shape}, not ({n},).")
        wrong = ~np.isclose(result, 1.8 * celsius + 32, atol=1e-3)
        expect(
            not wrong.any(),
            f"{wrong.sum()} of {n} results are wrong. Is the input copied in, is there a work-item "
            "for each element, and is the output copied back?",
        )
        expect(
            _was_launched(answer, queue, celsius),
            "The result does not come from the kernel that was passed in: launch that.",
        )


def _was_launched(answer: Callable[..., Any], queue: cl.CommandQueue, x: np.ndarray) -> bool:
    other = build_kernel(queue, "start_here/negate.cl", "negate")
    return bool(np.array_equal(answer(queue, other, x.copy()), -x))


EXERCISES = [
    KernelExercise(
        name="fahrenheit",
        title="Your first kernel",
        task="Convert temperatures from Celsius to Fahrenheit, by following the three steps in the "
        "comments. There is exactly one work-item for each temperature. Run the cell after each "
        "step, and read what the verdict makes of it.",
        hints=[
            "Step 1: `get_global_id(0)` is this work-item's number, counting from 0.",
            "Step 2: `celsius` is indexed like any C array, and `i` is the index that is yours.",
            "Step 3: a kernel returns nothing, so assign: `result[i] = ...;`. An `f` after a "
            "number, as in `1.8f`, makes it a `float`.",
        ],
        reasoning="NumPy would loop over the elements. Here the launch is the loop and "
        "`get_global_id(0)` its counter, so the kernel is only the loop's body. Each work-item "
        "writes an element of its own, so their order does not matter. With `i = 0` they all "
        "write the same element at once, which is called a race.",
        cases=fahrenheit_cases,
    ),
    KernelExercise(
        name="times_table",
        title="Two dimensions",
        task="Fill `table` so that the element in a given row and column is `down[row] * "
        "across[column]`. The table is stored row after row, each `width` long. The global size "
        "is exactly (width, height).",
        hints=[
            "The lamps kernel finds its column and its row in the same way.",
            "`table` is one flat array. How many elements come before the start of row `row`?",
        ],
        reasoning="Dimension 0 counts columns and dimension 1 rows. `row` whole rows of `width` "
        "elements come before this one, so the index is `row * width + column`. Swapping the two "
        "can go unnoticed on a square, which is why the checker uses other shapes.",
        cases=times_table_cases,
    ),
    HostExercise(
        name="round_trip",
        title="Be the host",
        task="Now write the Python side. `kernel` is already built, and takes an input and an "
        "output buffer, like `fahrenheit`. Run it on the float32 array `x`, with a work-item for "
        "each element, and return the output as a new array. `np` and `cl` are imported for you.",
        hints=[
            "Follow `with_device` above: two buffers, copy in, launch, copy out.",
            "A buffer's size is in bytes, `x.nbytes`. The global size is a tuple that counts "
            "work-items, `(len(x),)`.",
            "A copy converts nothing, so make the result with `np.empty_like(x)`.",
        ],
        reasoning="The queue runs its commands in order, so the kernel sees the copied input and "
        "the last copy sees the kernel's output. That copy waits until it is complete, so `y` is "
        "ready when the function returns.",
        check=check_round_trip,
    ),
]
