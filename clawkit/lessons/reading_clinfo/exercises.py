"""Reading clinfo."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clawkit.devices.reports.device_report import DeviceReport
from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect


def any_group_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, group in [(1, 1), (7, 1), (61, 8), (130, 64), (257, 256), (100_003, 32), (9001, 1024)]:
        x = (rng.uniform(1.5, 90, n) * np.resize([-1, 1, 0.01], n)).astype(np.float32)
        yield Case({"x": x, "y": Out(x * x.astype(float)), "n": n}, n, group)


def check_slabs(slabs: Callable[..., Any], _queue: object, rng: np.random.Generator) -> None:
    cases = [(2048, 2**24, 21_254_373_376), (8, 100, 400), (9, 100, 400), (1, 4, 4), (10, 30, 100)]
    cases += [(int(n), int(b), int(b * k + 7)) for n, b, k in rng.integers(8, 500, (20, 3))]
    for planes, plane_bytes, limit in cases:
        report = DeviceReport(
            max_alloc_bytes=limit, global_mem_bytes=4 * planes * plane_bytes + limit
        )
        got = slabs(report, planes, plane_bytes)
        said = f"For {planes} planes of {plane_bytes:,} bytes and buffers up to {limit:,} bytes"
        whole = np.ndim(got) == 1 and all(count == int(count) and count > 0 for count in got)
        expect(whole, f"{said}, the answer is not a list of positive whole numbers: {got!r:.80}.")
        expect(sum(got) == planes, f"{said}, the slabs hold {sum(got)} planes in all.")
        expect(max(got) * plane_bytes <= limit, f"{said}, a slab of {max(got)} is too large.")
        fewest = -(-planes // (limit // plane_bytes))
        expect(len(got) == fewest, f"{said}, {fewest} buffers are enough, not {len(got)}.")


def check_largest_tile(tile: Callable[..., Any], _queue: object, _rng: object) -> None:
    devices = [
        (1024, (1024, 1024, 64), 49152, 1, 32),
        (256, (1024, 1024, 1024), 65536, 1, 16),
        (512, (512, 512, 512), 65536, 0, 16),
        (4096, (4096, 4096, 4096), 2**19, 2, 64),
        (4096, (4096, 4096, 4096), 16384, 0, 64),
        (4096, (4096, 4096, 4096), 16384, 1, 32),
        (1024, (1024, 1024, 64), 16384, 17, 16),
        (1024, (1024, 8, 8), 32768, 1, 8),
        (1024, (1024, 1, 1), 32768, 1, 1),
        (1024, (8, 1024, 1024), 32768, 1, 8),
        (1024, (1024, 1024, 1), 32768, 1, 32),
        (1023, (1023, 1023, 64), 32768, 1, 16),
        (1024, (1024, 31, 64), 32768, 1, 16),
        (1024, (1024, 1024, 64), 4 * 34**2, 1, 32),
        (1024, (1024, 1024, 64), 4 * 38**2 - 1, 3, 16),
        (4, (4, 4, 4), 1024, 3, 2),
        (1, (1, 1, 1), 1024, 3, 1),
    ]
    for limit, sizes, local, halo, best in devices:
        report = DeviceReport(
            max_work_group_size=limit, max_work_item_sizes=sizes, local_mem_bytes=local
        )
        side = tile(report, halo)
        said = (
            f"With a group limit of {limit}, sides up to {sizes}, {local:,} bytes and halo {halo}"
        )
        expect(
            isinstance(side, int | np.integer), f"{said}, the answer {side!r:.40} is no integer."
        )
        needs = 4 * (side + 2 * halo) ** 2
        expect(side * side <= limit, f"{said}, {side} × {side} is too many work-items.")
        expect(side <= min(sizes[:2]), f"{said}, {side} is over the limit for one side.")
        expect(needs <= local, f"{said}, a side of {side} needs {needs:,} bytes of local memory.")
        expect(side == best, f"{said}, the largest power of two is {best}, not {side}.")


EXERCISES = [
    KernelExercise(
        name="any_group",
        title="It worked on my machine",
        task="This kernel squares `n` numbers, and its author's device ran it in groups of 256. "
        "Other reports give other limits. Make it right for any group size.",
        hints=[
            "Which number in the source is a fact about one launch and not about the problem?",
            "`get_local_size(0)` is the group size of this launch, whatever the host chose.",
        ],
        reasoning="A kernel should ask for what differs between devices. `get_global_id(0)` is "
        "exactly `get_group_id(0) * get_local_size(0) + get_local_id(0)`, unless the launch has an "
        "offset. The test against `n` stays, since the range is rounded up to whole groups.",
        cases=any_group_cases,
    ),
    HostExercise(
        name="slabs",
        title="Cut the volume to fit",
        task="A volume has `planes` planes of `plane_bytes` each, and fits the device's memory. "
        "Return a list with the number of planes for each buffer: as few buffers as `report` "
        "allows, with no plane cut in two. Look at `h100` for the report's field names.",
        hints=[
            "The limit for one buffer is `report.max_alloc_bytes`, not the global memory.",
            "First find how many whole planes fit one buffer. The last buffer takes the rest.",
        ],
        reasoning="Round down to whole planes first, and only then count buffers. Dividing the "
        "total size by the limit can give one buffer too few, since each wastes part of a plane.",
        check=check_slabs,
    ),
    HostExercise(
        name="largest_tile",
        title="The largest tile",
        task="A filter runs one work-item for each pixel of a square tile. It keeps the tile in "
        "local memory as `float`s, with a border of `halo` more pixels on every side. Return the "
        "largest side, a power of two, that `report` allows. A side of 1 always fits.",
        hints=[
            "Three lines of the report apply: `max_work_group_size`, `max_work_item_sizes` and "
            "`local_mem_bytes`.",
            "The border takes memory but no work-items: `(side + 2 * halo) ** 2` floats in all.",
            "Start at 1, and double for as long as all three limits hold.",
        ],
        reasoning="Each limit decides on some real device: the product on most GPUs, one side on "
        "drivers that allow only 1D groups, local memory once the border is wide. After building, "
        "check the kernel's own limit as well.",
        check=check_largest_tile,
    ),
]
