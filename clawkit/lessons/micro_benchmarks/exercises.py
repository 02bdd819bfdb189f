"""Micro-benchmarks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect


def _gains_case(rng: np.random.Generator, n: int, group: tuple[int, int]) -> Case:
    image, gain = rng.standard_normal((n, n), np.float32), rng.standard_normal(n, np.float32)
    mistakes = {"The gains are applied to columns, not to rows.": image * gain}
    out = Out(image * gain[:, None], mistakes=mistakes)
    return Case({"image": image, "gain": gain, "out": out, "n": n}, (n, n), group)


def row_gains_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, (1, 1)), (7, (4, 2)), (16, (8, 8)), (17, (16, 1)), (331, (64, 1))]:
        yield _gains_case(rng, n, group)


def row_gains_speed(rng: np.random.Generator) -> Case:
    return _gains_case(rng, 2048, (64, 4))


def check_bank_turns(turns: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    lanes = np.arange(32)
    patterns = [
        (lanes, 32, "Neighbouring words lie in different banks."),
        (2 * lanes, 32, "A word's bank is its index modulo the number of banks."),
        (32 * lanes, 32, "The busiest bank sets the time."),
        (lanes, 16, "The number of banks is an argument."),
        (0 * lanes, 32, "Work-items that read the same word share one turn."),
        (lanes[:1], 32, "There may be any number of work-items."),
        (np.arange(64), 1, "There may be any number of work-items."),
        (7 * lanes + 2**20, 7, "The number of banks need not be a power of two."),
        *((rng.integers(0, 200, 32), banks, "Count distinct words.") for banks in (8, 16, 32)),
    ]
    for words, banks, reminder in patterns:
        wanted = np.bincount(np.unique(words) % banks).max()
        got = turns(words.tolist(), banks)
        start = ", ".join(map(str, words[:4]))
        expect(
            got == wanted, f"Words {start}, ... on {banks} banks: {got}, not {wanted}. {reminder}"
        )


def four_at_once_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(1, 1), (3, 8), (4, 1), (7, 2), (62, 4), (64, 16), (257, 64), (100_003, 128)]
    for n, group in sizes:
        x = (rng.uniform(0.5, 9, n) * np.resize([-1, 1, 1], n)).astype(np.float32)
        yield Case({"x": x, "y": Out(x * x + 1), "n": n}, -(-n // 4), group)


EXERCISES = [
    KernelExercise(
        name="row_gains",
        title="Turn the range round",
        task="This kernel multiplies each row of an `n` by `n` image by that row's gain. It is "
        "right, and slow. Make it fast without changing the result. The range is `n` by `n`, "
        "rounded up.",
        hints=[
            "Neighbouring work-items differ in `get_global_id(0)`. How far apart are the floats "
            "that they read?",
            "The image is stored row after row, so dimension 0 should run along a row.",
        ],
        reasoning="In the stub, neighbours are a whole row apart, and each touches a cache line "
        "of its own. With the two dimensions swapped they share lines. No arithmetic changed.",
        cases=row_gains_cases,
        speed=row_gains_speed,
        speed_target=0.6,
    ),
    HostExercise(
        name="bank_turns",
        title="Be the memory",
        task="Work-items that move together read the local-memory `words` in this list, one "
        "each. Return how many turns it takes on a device with this many `banks`.",
        hints=[
            "Word `w` lives in bank `w % banks`, and a bank serves one word in each turn.",
            "The banks work at the same time, so the longest queue decides.",
            "Set the explorer's stride to 0. What happens when all want the same word?",
        ],
        reasoning="Only different words in one bank conflict; one word is broadcast to all who "
        "ask for it. With this function you can test a tile's layout before writing the kernel.",
        check=check_bank_turns,
    ),
    KernelExercise(
        name="four_at_once",
        title="Vectors with a ragged tail",
        task="Set `y = x*x + 1` with only a quarter as many work-items as elements, rounded up. "
        "Each takes four neighbouring floats, as a `float4` where it can. `n` need not be a "
        "multiple of four, and the range is rounded up to the group size too.",
        hints=[
            "`vload4(i, x)` reads floats `4*i` to `4*i + 3`, and `vstore4(v, i, y)` writes them.",
            "A whole vector fits only if `4*i + 4 <= n`.",
            "Otherwise, loop from `4*i` up to `n`. For most spare work-items that is no round.",
        ],
        reasoning="One work-item at most has a partial vector, so the branch diverges in a single "
        "warp and costs nothing that can be measured. Reading a whole vector there would run past "
        "the buffer, even if the extra lanes were never stored.",
        cases=four_at_once_cases,
    ),
]
