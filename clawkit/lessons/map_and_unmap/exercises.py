"""Map and unmap."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import HostExercise, expect
from clawkit.lessons.map_and_unmap.exercises_maps import JUNK, visit
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.ranges import round_up


def check_refill(refill: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    for vanish, shape in product((False, True), [(1,), (1009,), (7, 13)]):
        frame = rng.standard_normal(shape, np.float32)
        buffer = to_device(queue, np.zeros_like(frame))
        _, loan = visit(refill, queue, buffer, frame.copy(), vanish=vanish)
        expect(
            np.array_equal(from_device(queue, buffer, shape), frame),
            "The buffer does not hold the frame. `view = frame` only moves a name: assign to "
            "`view[:]`, and map all of the frame.",
        )
        expect(
            loan.flags == cl.map_flags.WRITE_INVALIDATE_REGION,
            "With these flags a GPU downloads the old contents, only for you to overwrite them.",
        )


def check_peek(peek: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    x = rng.standard_normal(1009, np.float32)
    buffer = to_device(queue, x)
    windows = [(0, 1), (8, 5), (333, 100), (1008, 1), (0, 1009)]
    for vanish, (start, count) in product((False, True), windows):
        got, loan = visit(peek, queue, buffer, start, count, vanish=vanish)
        view = np.asarray(loan)
        expect(isinstance(got, np.ndarray), "Return a NumPy array.")
        expect(
            vanish or not np.may_share_memory(got, view),
            "The result still points into the map, which has ended. Copy it first.",
        )
        expect(
            bytes([JUNK] * 4) not in got.astype(np.float32).tobytes(),
            "The answer reads the array while it is not yours. Copy it once the map is complete, "
            "and before the unmap.",
        )
        expect(loan.flags == cl.map_flags.READ, "A map for writing is uploaded again at its end.")
        expect(view.nbytes == 4 * count, f"{view.nbytes} bytes are mapped; {4 * count} are needed.")
        expect(
            np.array_equal(got, x[start : start + count]),
            f"These are not floats {start} to {start + count - 1}. The offset counts bytes.",
        )


def check_carve(carve: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    """Also as on a device that wants four times the alignment, which this one accepts too."""
    own_bits, get_info = queue.device.mem_base_addr_align, cl.Device.get_info
    for bits in (own_bits, 4 * own_bits):

        def claimed(device: cl.Device, what: int, bits: int = bits) -> Any:
            return bits if what == cl.device_info.MEM_BASE_ADDR_ALIGN else get_info(device, what)

        align = bits // 8
        with patch.multiple(cl.Device, mem_base_addr_align=bits, get_info=claimed):
            edges = [[], [1], [align, 2 * align, 4], [4, align + 1, align - 1, 12, 12]]
            for sizes in [*edges, rng.integers(1, 999, 7).tolist()]:
                _carve_once(carve, queue, sizes, align)


def _carve_once(carve: Callable[..., Any], queue: Any, sizes: list[int], align: int) -> None:
    arena = allocate(queue, 16 * (sum(sizes) + (len(sizes) + 1) * align))
    misaligned = f"An origin is misaligned for a device that asks for multiples of {align} bytes."
    try:
        pieces = list(carve(queue, arena, list(sizes)))
    except cl.Error as error:
        expect(error.code != cl.status_code.MISALIGNED_SUB_BUFFER_OFFSET, misaligned)
        raise
    expect([piece.size for piece in pieces] == sizes, f"Return pieces of {sizes} bytes.")
    parents = [piece.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT) for piece in pieces]
    expect(all(parent == arena for parent in parents), "Each piece must be part of the arena.")
    end = 0
    for piece in pieces:
        tight = round_up(end, align)
        expect(piece.offset >= end, "Two pieces overlap.")
        expect(piece.offset % align == 0, misaligned)
        in_bits = " Is `mem_base_addr_align` in bytes?" * (piece.offset == round_up(end, 8 * align))
        expect(
            piece.offset == tight,
            f"A piece starts at {piece.offset}, where {tight} would do.{in_bits}",
        )
        end = piece.offset + piece.size


EXERCISES = [
    HostExercise(
        name="refill",
        title="Overwrite through a map",
        task="Replace the whole contents of `buffer` with `frame`, a float32 array of any shape, "
        "through one map. Choose the flag that moves the fewest bytes, and unmap explicitly before "
        "you return. The array's memory goes at the unmap, so a later touch may crash.",
        hints=[
            "Nobody wants the old contents. One flag says so.",
            "`with view.base:` unmaps at the end of the block. Inside it, assign to `view[:]`.",
        ],
        reasoning="`WRITE` promises that the array shows the old contents, so a GPU must fetch "
        "them. `WRITE_INVALIDATE_REGION` drops that promise and with it half of the traffic.",
        check=check_refill,
    ),
    HostExercise(
        name="peek",
        title="Look at a few floats",
        task="Return `count` floats of `buffer` (at least one), from float number `start` on, as "
        "an array that the caller may keep. Map only that window, only for reading, and unmap "
        "explicitly. The array's memory goes at the unmap, so a later touch may crash.",
        hints=[
            "The fourth argument of `cl.enqueue_map_buffer` is an offset in bytes; the fifth is a "
            "shape, in elements.",
            "What does the mapped array point to once the map has ended?",
        ],
        reasoning="A window moves only its own bytes, and `READ` lets the driver skip the upload. "
        "The copy has to be made inside the block: on a CPU a dead view still looks right, and on "
        "a GPU it may point at memory that is gone.",
        check=check_peek,
    ),
    HostExercise(
        name="carve",
        title="Many buffers from one",
        task="Cut sub-buffers of the given `sizes`, in bytes, out of the buffer `arena`, and "
        "return them in order. Start at 0, and pack them as tightly as the queue's device allows. "
        "The checker also poses as a device with another alignment.",
        hints=[
            "`arena.get_sub_region(origin, size)` makes one. Only the origin has to be aligned.",
            "`queue.device.mem_base_addr_align` gives the alignment, but not in bytes.",
            "`ck.round_up(end, align)` is the first legal origin after a piece.",
        ],
        reasoning="The alignment differs between devices, so it must be asked for, and it is "
        "stated in bits. Reading it as bytes is legal everywhere and only wastes "
        "space, which is why that slip survives testing.",
        check=check_carve,
    ),
]
