"""Memory and buffer flags."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.learn.checking.call_log import spy
from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect
from clawkit.runtime.buffers import from_device
from clawkit.runtime.building.programs import build_kernel


def five_taps_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (2, 8), (5, 4), (61, 16), (64, 32), (65, 64), (100_003, 128)]:
        x = (rng.uniform(0.5, 2, n) * rng.choice([-1, 1], n)).astype(np.float32)
        weights = (rng.uniform(0.1, 1, 5) * [1, -1, 1, 1, -1]).astype(np.float32)
        padded = np.pad(x.astype(float), 2, "edge")
        mistakes = {
            "The weights are applied in reverse order.": np.convolve(padded, weights, "valid"),
            "Beyond the ends x counts as 0; it should repeat its end value.": np.correlate(
                np.pad(x, 2), weights, "valid"
            ),
        }
        out = Out(np.correlate(padded, weights, "valid"), atol=1e-5, mistakes=mistakes)
        yield Case({"x": x, "weights": weights, "y": out, "n": n}, n, group)


def check_snapshot(snapshot: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    for n in (1, 1009, 4096):
        x = rng.random(n, np.float32)
        taken = x.copy()
        buffer = snapshot(queue, x)
        expect(isinstance(buffer, cl.Buffer), "Return the buffer.")
        expect(buffer.size == x.nbytes, f"The buffer has {buffer.size} bytes, not {x.nbytes}.")
        expect(
            not buffer.flags & cl.mem_flags.USE_HOST_PTR
            or not np.shares_memory(np.asarray(buffer.hostbuf), x),
            "The buffer lives in the caller's array, which the caller is about to overwrite.",
        )
        x[:] = -1
        same = np.array_equal(from_device(queue, buffer), taken)
        expect(same, "The buffer does not hold what the array held at the time of the call.")
        expect(buffer.flags & cl.mem_flags.READ_ONLY, "Kernels are still allowed to write to it.")


def check_stay_resident(run: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    smooth = build_kernel(queue, "memory/memory.cl", "smooth")

    def step(source: Any, target: Any) -> None:
        expect(source != target, "A step reads neighbours, so it cannot write where it reads.")
        smooth(queue, (8, 8, 8), None, source, target, np.int32(8))

    for steps in (6, 7, 1, 0):
        volume = rng.standard_normal((8, 8, 8), np.float32)
        given = wanted = volume.copy()
        for _ in range(steps):
            around = sum(np.roll(wanted, by, axis) for axis in range(3) for by in (-1, 1))
            wanted = 0.25 * wanted + 0.125 * around
        with spy(cl, "enqueue_copy") as copies, spy(cl, "enqueue_map_buffer") as maps:
            got = run(queue, volume, step, steps)
        expect(np.array_equal(volume, given), "The caller's volume was changed.")
        expect(np.shape(got) == volume.shape, "Return an array of the volume's shape.")
        expect(
            np.allclose(got, wanted, atol=1e-5),
            f"The result of {steps} steps is wrong. Which buffer did the last step write?",
        )
        with_host = [
            c
            for c in copies
            if not isinstance(c["dest"], cl.Buffer) or not isinstance(c["src"], cl.Buffer)
        ]
        trips = len(with_host) + len(maps)
        expect(trips <= 2, f"{steps} steps made {trips} trips between host and device; 2 will do.")


EXERCISES = [
    HostExercise(
        name="snapshot",
        title="Pick the flags",
        task="A camera refills the array `x` for every frame. Return a buffer that keeps what `x` "
        "holds now, whatever happens to `x` later, and that kernels may only read.",
        hints=[
            "Two separate choices go into the flags, joined with `|`: what kernels may do, and "
            "how the host's data gets in.",
            "One of the host-pointer flags lends the array to the buffer. Another reads it once.",
        ],
        reasoning="`COPY_HOST_PTR` has finished with the array when the call returns, so the stale "
        "copy is here just what is wanted. It does not restrict kernels: `READ_ONLY` says that.",
        check=check_snapshot,
    ),
    KernelExercise(
        name="five_taps",
        title="Three address spaces in one kernel",
        task="Filter a scan line: `y[i]` is the sum of `weights[k] * x[i + k - 2]` for `k` from 0 "
        "to 4. Beyond its ends, `x` repeats its first or last value. The global size is `n` "
        "rounded up.",
        hints=[
            "Add up in a private variable, and write to global memory once.",
            "`clamp(j, 0, n - 1)` keeps an `int` index inside the line.",
            "Use `int` for the index: with an unsigned `size_t`, 0 - 2 is a huge number.",
        ],
        reasoning="All work-items read the same weight at the same moment, which is what constant "
        "memory is built for. The running sum is private, so it can stay in a register and does "
        "not depend on what `y` held before.",
        cases=five_taps_cases,
    ),
    HostExercise(
        name="stay_resident",
        title="Stop the commuting",
        task="This loop is right, but the volume crosses to the device and back at every step. "
        "Make it cross once each way. `step(source, target)` enqueues one step from one buffer "
        "into another. Leave `volume` itself unchanged, for any `steps` from 0 up.",
        hints=[
            "Move the upload above the loop and the download below it.",
            "A step's output is the next step's input. Swap the two names; no data need move.",
            "After the last swap, which name holds the result? Try it for 0 steps and for 1.",
        ],
        reasoning="The two buffers take turns, a pattern called ping-pong. `source` always names "
        "the newest data, so odd, even and zero counts need no special case.",
        check=check_stay_resident,
    ),
]
