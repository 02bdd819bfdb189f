"""Programs and kernels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.isolation.launch import Image


def check_brighten(
    brighten: Callable[..., object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    gain = build_kernel(queue, "programs_and_kernels/gain.cl", "gain")
    for floats, factor in [(4, 2), (52, 0.5), (1028, 3), (8, -1.25), (12, 0), (20, 10**10)]:
        before = rng.uniform(0.5, 1, 4 * floats).astype(np.float32)  # Room for an overrun to show.
        buffer = to_device(queue, before)
        brighten(queue, gain, buffer, floats, factor)
        after = from_device(queue, buffer)
        expect(
            np.array_equal(after[floats:], before[floats:]),
            f"The kernel ran past the {floats} floats. How many does one work-item take?",
        )
        expect(
            not 0 < abs(after[0]) < 1e-30,
            "The picture is black: an integer's bits were read as a float.",
        )
        expect(
            np.allclose(after[:floats], factor * before[:floats]),
            f"Not all of the {floats} floats were multiplied by {factor}.",
        )


def step_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, (1, 1)), (5, 3, (1, 1)), (17, 7, (8, 4)), (16, 8, (8, 8)), (3, 9, (4, 4))]
    for width, height, group in [*shapes, (321, 179, (16, 4))]:
        pixels = rng.integers(1, 256, (height, width, 4), np.uint8)
        pixels[0, :4, 0] = (255, 0, 255, 255)[:width]
        red = pixels[..., 0].astype(np.int32)
        steps = np.pad(red, ((0, 0), (0, 1)), mode="edge")[:, 1:] - red
        mistakes = {
            "Beyond the border the sampler gives zero. Which mode repeats the edge?": (
                np.pad(red, ((0, 0), (0, 1)))[:, 1:] - red
            ),
            "The subtraction is the wrong way round.": -steps,
        }
        out = Out(steps, mistakes=mistakes if steps.any() else {})
        arguments = {"picture": Image(pixels), "steps": out, "width": width, "height": height}
        yield Case(arguments, (width, height), group)


_addresses = count(0x1000, 0x10)


class _Device(SimpleNamespace):
    """Answers as pyopencl's does, and like it prints an address in place of its driver."""

    def get_info(self, what: int) -> Any:
        return getattr(self, cl.device_info.to_string(what).lower())

    def __repr__(self) -> str:
        return f"<pyopencl.Device {self.name!r} on 'Maker' at {next(_addresses):#x}>"


def check_cache_key(
    cache_key: Callable[..., object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    source = "// A long licence.\n" * 500 + "kernel void k() {}"

    def key(**changes: Any) -> object:
        parts = {"source": source, "headers": {"a.h": "#define A 1", "b.h": "//"}}
        parts |= {"options": ["-DN=1", "-DN=2"], "name": "Card 1", "driver": "10.1"} | changes
        maker = {"vendor": "Maker", "version": "OpenCL 3.0"}
        platform = SimpleNamespace(name="Maker", **maker)
        device = _Device(
            name=parts["name"], driver_version=parts["driver"], platform=platform, **maker
        )
        return cache_key(parts["source"], parts["headers"], parts["options"], device)

    base = key()
    expect(isinstance(base, str), "The key must be a string.")
    expect(base == key(), "The same build gives two keys, so the cache would never hit.")
    with patch.dict(getattr(cache_key, "__globals__", {}), hash=lambda value: hash((1, value))):
        expect(base == key(), "Python's `hash` gives another key in another process.")
    edits: dict[str, dict[str, Any]] = {
        "the source": {"source": source.replace("k()", "K()")},
        "a header's text": {"headers": {"a.h": "#define A 2", "b.h": "//"}},
        "the last header's text": {"headers": {"a.h": "#define A 1", "b.h": "/*"}},
        "which header holds which text": {"headers": {"b.h": "#define A 1", "a.h": "//"}},
        "a header's name": {"headers": {"a.h": "#define A 1", "c.h": "//"}},
        "the first option": {"options": ["-DM=1", "-DN=2"]},
        "the last option": {"options": ["-DN=1", "-DN=3"]},
        "the order of the options": {"options": ["-DN=2", "-DN=1"]},
        "the device": {"name": "Card 2"},
        "the driver": {"driver": "10.2"},
    }
    for what, changes in edits.items():
        expect(key(**changes) != base, f"The key ignores {what}, so a stale binary would run.")
    expect(
        key(headers={}, options=[]) != base, "The key ignores that headers and options are gone."
    )
    expect(
        key(headers={"b.h": "//", "a.h": "#define A 1"}) == base,
        "The same headers in another order give another key.",
    )
    expect(
        key(name="Card 11", driver="0.1") != base
        and key(name="0.1", driver="1") != key(name=".1", driver="10")
        and key(options=["-DN=1-DN=2"]) != base,
        "Two builds share a key because the parts run together, as 'Card 1' + '10.1' and "
        "'Card 11' + '0.1' do. So can two options.",
    )


EXERCISES = [
    HostExercise(
        name="brighten",
        title="Two wrong arguments",
        task="`gain` is this lesson's kernel. Multiply the first `floats` floats of `buffer`, a "
        "positive multiple of four, by `factor`, which is a Python `int` or `float`. The driver "
        "accepts the launch below, and it is wrong twice.",
        hints=[
            "Read the kernel's parameters. What does one work-item cover?",
            "The range counts `float4`s, and the scalar must be exactly a `np.float32`.",
        ],
        reasoning="A work-item takes four floats, so the range is a quarter of their number. An "
        "`int32` has the size of a `float`, so the driver copies its bits without a word.",
        check=check_brighten,
    ),
    KernelExercise(
        name="red_steps",
        title="Let the sampler mind the border",
        task="`picture` is RGBA with channels of `UNSIGNED_INT8`. For each pixel, store the red of "
        "its right-hand neighbour minus its own. Beyond the border the last pixel repeats, so the "
        "last column is zero. The range is rounded up in both dimensions.",
        hints=[
            "The channel type picks the read function, and red is the `.x` of what it returns.",
            "`CLK_ADDRESS_CLAMP` gives zeros beyond the border. There is another clamp.",
        ],
        reasoning="Unsigned integer channels need `read_imageui`, with a nearest filter. "
        "`CLK_ADDRESS_CLAMP_TO_EDGE` repeats the last pixel, so the reads need no test of their "
        "own. The store still does: a sampler protects images, not buffers.",
        cases=step_cases,
        forbid={r"\bread_image[fhi]\b": "An image of UNSIGNED_INT8 is read with read_imageui."},
    ),
    HostExercise(
        name="cache_key",
        title="A key that cannot go stale",
        task="Return a string that is equal for two builds, in this process or another, exactly "
        "when one's binary may stand in for the other's. `headers` maps names to texts, `options` "
        "is a list of strings, and `device` has `name` and `driver_version`. You need not hash it.",
        hints=[
            "Five things decide what the compiler makes. One of them changes while you sleep.",
            "A dictionary's order means nothing, and joined strings lose their boundaries. "
            "`sorted` and `repr` mend both.",
        ],
        reasoning="Everything that the compiler reads goes in, and so does the compiler itself, "
        "as device and driver. Sorting the headers avoids needless misses; the options keep their "
        "order, since a later one can override an earlier. `repr` keeps the parts apart. For a "
        "file name, hash the result with `hashlib`: Python's `hash` differs in every process.",
        check=check_cache_key,
    ),
]
