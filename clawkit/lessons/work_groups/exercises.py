"""Work-groups."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clawkit.learn.spec import Case, KernelExercise, Out
from clawkit.runtime.isolation.launch import Local


def _values(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Either sign, and never so small that losing one would go unnoticed."""
    return (rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape)).astype(np.float32)


def saxpy_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(1, 1), (1, 16), (13, 1), (31, 7), (63, 64), (64, 32), (65, 64), (128, 64)]
    sizes += [(257, 256), (1021, 1024), (100_003, 1), (100_003, 128), (1_048_577, 64)]
    for n, group in sizes:
        a, x, y = 3 * _values(rng, 1)[0], _values(rng, n), _values(rng, n)
        ax = a * x.astype(float)
        mistakes = {
            "The old value of y is lost: add it to a*x.": ax,
            "x is never multiplied by a.": x + y,
            "a multiplies y as well: check the parentheses.": a * (x + y),
            "x and y have changed places.": a * y + x,
            "The old value of y counts twice: += already adds it.": ax + 2 * y,
        }
        out = Out(ax + y, y, rtol=0, atol=2e-6 * (abs(ax) + abs(y)), mistakes=mistakes)
        yield Case({"a": a, "x": x, "y": out, "n": n}, n, group)


def mirror_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, (1, 1)), (5, 3, (1, 1)), (16, 8, (8, 8)), (17, 7, (8, 4)), (7, 19, (2, 16))]
    for width, height, group in [*shapes, (31, 17, (16, 16)), (641, 359, (32, 2))]:
        image = _values(rng, height, width)
        mistakes = {
            "The picture is copied, not mirrored.": image,
            "The picture is upside down: dimension 0 of the range runs along a row.": image[::-1],
        }
        out = Out(image[:, ::-1], mistakes=mistakes)
        arguments = {"image": image, "mirrored": out, "width": width, "height": height}
        yield Case(arguments, (width, height), group)


def group_sum_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(1, 1), (5, 1), (7, 2), (1, 8), (13, 4), (48, 16), (97, 32), (127, 64), (128, 64)]
    sizes += [(129, 64), (131, 128), (257, 256), (3, 512), (100_003, 64), (70_001, 256)]
    for n, group in [*sizes, (8193, 512), (9215, 1024)]:
        x = _values(rng, n)
        rows = np.pad(x.astype(float), (0, -n % group)).reshape(-1, group)
        mistakes = {
            "Each result is only its group's first element: nothing is added.": rows[:, 0],
            "Half of each group is left out. Does the loop run its first step, and its last?": (
                rows[:, : group // 2].sum(axis=1)
            ),
            "Every second element is left out: the loop stops a step early.": rows[:, ::2].sum(1),
        }
        out = Out(rows.sum(axis=1), rtol=0, atol=1e-5 * abs(rows).sum(axis=1), mistakes=mistakes)
        yield Case({"x": x, "partial": out, "scratch": Local(per_item=4), "n": n}, n, group)


EXERCISES = [
    KernelExercise(
        name="saxpy",
        title="Mind the edge",
        task="Set `y = a*x + y` for all `n` elements. The global size is `n` rounded up to the "
        "group size, so there may be more work-items than elements.",
        hints=[
            "Each work-item handles the one element whose index is `get_global_id(0)`.",
            "With n = 65 and groups of 64 there are 128 work-items. What should number 100 do?",
            "Put the whole assignment under `if (i < n)`: reading past the end is a bug too.",
        ],
        reasoning="The host may round the range up, so only `n` says where the data ends. No "
        "work-item needs another's element, so the kernel works with any group size.",
        cases=saxpy_cases,
    ),
    KernelExercise(
        name="mirror",
        title="Two ragged edges",
        task="Mirror a picture from left to right. It is stored row after row, `width` floats to "
        "a row. The range is 2D, one work-item a pixel, and rounded up in both dimensions.",
        hints=[
            "Dimension 0 is the column `x` and dimension 1 the row `y`. The pixel is at "
            "`y * width + x`.",
            "Column 0 takes its value from column `width - 1`.",
            "Test `x` and `y` separately. A work-item past the right edge has an index that is "
            "inside the buffer, but belongs to the next row.",
        ],
        reasoning="One test on the flat index is not enough in 2D: the spare work-items at the end "
        "of a row would land on the next row and race with its owners. The length of a row is "
        "`width`, not `get_global_size(0)`, which includes the padding.",
        cases=mirror_cases,
    ),
    KernelExercise(
        name="group_sum",
        title="One sum for each work-group",
        task="Store the sum of each work-group's elements of `x` in `partial[get_group_id(0)]`. "
        "The group size is a power of two, `scratch` has one float for each work-item, and the "
        "global size is `n` rounded up.",
        hints=[
            "First every work-item puts one value in `scratch`. Which value, for a work-item past "
            "the end, leaves the sum unchanged?",
            "Then fold the upper half onto the lower half: `scratch[me] += scratch[me + gap]` for "
            "`me < gap`. Halve the gap and repeat until one value is left.",
            "Each fold reads what other work-items wrote, so a barrier comes before it, outside "
            "the `if`. Nobody may return early, and only one work-item writes the result.",
        ],
        reasoning="Spare work-items contribute a zero instead of leaving, so all of them reach "
        "every barrier. In each fold the lower half writes and the upper half is only read, so one "
        "barrier a step is enough. A group of 256 needs 8 steps instead of 255.",
        cases=group_sum_cases,
    ),
]
