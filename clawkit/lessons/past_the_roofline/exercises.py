"""Past the roofline."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect
from clawkit.runtime.isolation.launch import Local


def check_best_mlups(
    best_mlups: Callable[..., float], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    trials = [
        (4, 1, 20, "With one step a pass, an update reads 19 values and writes 19."),
        (2, 1, 20, "Each of the 38 values takes `itemsize` bytes."),
        (4, 3, 40, "One trip through memory serves all the steps of a pass."),
        (2, 2, 40, "Fewer bytes and fewer trips multiply."),
        (4, 1, 1, "Here arithmetic is the limit: take the lower of the two roofs."),
        (2, 8, 2, "Here arithmetic is the limit: take the lower of the two roofs."),
    ]
    for itemsize, steps, flop_per_byte, advice in trials:
        gb_per_s = float(rng.uniform(1000, 3000))
        gflop_per_s = gb_per_s * flop_per_byte
        limit = 1000 * min(gb_per_s * steps / (38 * itemsize), gflop_per_s / 200)
        answer = best_mlups(gb_per_s, gflop_per_s, itemsize, steps)
        expect(
            bool(np.isclose(answer, limit, rtol=3e-4)),
            f"For {gb_per_s:.0f} GB/s and {gflop_per_s:.0f} GFLOP/s it gives {answer:.0f}, "
            f"not {limit:.0f}. {advice}",
        )


def relax_half_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group, w, omega, most in [
        (1, 1, 1 / 18, 1.25, 100),
        (31, 8, 1 / 36, 0.6, 1),
        (64, 64, 1 / 9, 1.0, 500),
        (65, 32, 1 / 18, 1.9, 100),
        (100_003, 128, 1 / 3, 1.7, 4000),
    ]:
        stored = rng.uniform(-most, most, n).astype(np.float16)
        target = (w + rng.uniform(-most, most, n) / 2**15).astype(np.float32)
        f = stored.astype(float) / 2**15 + w
        f += omega * (target - f)
        mistakes = {"The result is stored as f itself: shift and scale it again.": f}
        out = Out(((f - w) * 2**15).astype(np.float16), stored, atol=0.01, mistakes=mistakes)
        yield Case({"stored": out, "target": target, "w": w, "omega": omega, "n": n}, n, group)


def three_steps_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 8), (7, 5), (12, 16), (29, 32), (61, 64), (127, 16), (100_003, 128)]:
        states = [rng.random(n, dtype=np.float32)]
        for _ in range(3):
            heat = states[-1]
            states.append(0.25 * (np.roll(heat, 1) + np.roll(heat, -1)) + 0.5 * heat)
        out = Out(states[3], mistakes={"That is two steps, not three.": states[2]})
        arguments = {"old": states[0], "result": out, "tile": Local(per_item=4), "n": n}
        yield Case(arguments, -(-n // (group - 4)) * group, group)


_BYTES, _LOWER = "2 * 19 * itemsize / steps", "min(by_memory, by_arithmetic)"

EXERCISES = [
    HostExercise(
        name="best_mlups",
        title="Move the roof",
        task="Return the most MLUPS that a device could reach with D3Q19, `itemsize` bytes a "
        "population and `steps` steps a pass. Ignore halos, and count 200 FLOPs an update.",
        hints=[
            "A pass reads and writes 19 values for each cell, and makes `steps` updates of it.",
            "Work out what memory allows and what arithmetic allows. Both must hold.",
        ],
        reasoning="Both tricks raise only the memory limit. Once it passes the arithmetic limit, "
        "as it soon does on a CPU, more steps a pass buy nothing.",
        check=check_best_mlups,
    ),
    KernelExercise(
        name="relax_half",
        title="Store in 16 bits, compute in 32",
        task="`stored` holds `(f - w) * 32768` as 16-bit floats. Recover each `f`, relax it with "
        "`f += omega * (target - f)`, and store it back in the same form.",
        hints=[
            "A `half` is read with `vload_half(i, stored)` and written with "
            "`vstore_half(value, i, stored)`. The value is a `float` both times.",
            "Undo the two operations in reverse order: divide by 32768, then add `w`.",
        ],
        reasoning="Only the load and the store know about FP16, so no extension is needed. The "
        "solver goes one better, and does its arithmetic on `f - w` too.",
        cases=relax_half_cases,
    ),
    KernelExercise(
        name="three_steps",
        title="A wider halo",
        task="Take three steps of heat along a ring in one pass. The tile has a float per "
        "work-item. Groups now overlap by four, and each owns its inner `size - 4` cells. The "
        "first step is done.",
        hints=[
            "Step two is valid for `1 <= me < size - 1`, step three for `2 <= me < size - 2`.",
            "The second step both reads the tile and replaces it. Compute into a private variable, "
            "and wait until everybody has read before you write.",
            "That makes three barriers in all, and none of them inside an `if`.",
        ],
        reasoning="Each further step eats one more cell from each side, and reusing the tile costs "
        "two barriers: one after the reads and one after the writes. A second tile would save "
        "one of them, which is the solver's `double_buffer`.",
        cases=three_steps_cases,
    ),
]
