"""Map and unmap."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from clawkit.learn.checking.call_log import spy
from clawkit.learn.spec import HostExercise, expect


def _visit(answer: Callable[..., Any], queue: Any, buffer: Any, *more: Any) -> tuple[Any, Any]:
    """What `answer` returns, and the one map that it made and ended."""
    import pyopencl as cl

    with spy(cl, "enqueue_map_buffer") as maps:
        returned = answer(queue, buffer, *more)
    queue.finish()
    expect(len(maps) == 1, f"The task needs exactly one map, and the answer makes {len(maps)}.")
    expect(buffer.map_count == 0, "The buffer is still mapped: release the map before returning.")
    return returned, maps[0]


def check_refill(refill: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    import pyopencl as cl

    from clawkit.runtime.buffers import from_device, to_device

    for n in (1, 1009):
        buffer, frame = to_device(queue, np.full(n, -1, np.float32)), rng.random(n, np.float32)
        _, made = _visit(refill, queue, buffer, frame.copy())
        expect(made["flags"] != cl.map_flags.READ, "Writes to a READ map need never arrive.")
        expect(
            np.array_equal(from_device(queue, buffer), frame),
            "The buffer does not hold the frame. `view = frame` only moves a name: assign to "
            "`view[:]`.",
        )
        expect(
            made["flags"] == cl.map_flags.WRITE_INVALIDATE_REGION,
            "With these flags a GPU downloads the old contents, only for you to overwrite them.",
        )


def check_peek(peek: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    import pyopencl as cl

    from clawkit.runtime.buffers import to_device

    x = rng.random(1009, np.float32)
    buffer = to_device(queue, x)
    for start, count in [(0, 1), (8, 5), (333, 100), (1008, 1)]:
        got, made = _visit(peek, queue, buffer, start, count)
        view = made["result"][0]
        expect(isinstance(got, np.ndarray), "Return a NumPy array.")
        expect(
            not np.may_share_memory(got, view),
            "The result still points into the map, which has ended. Copy it first.",
        )
        expect(
            np.array_equal(got, x[start : start + count]),
            f"These are not floats {start} to {start + count - 1}. The offset counts bytes.",
        )
        expect(view.nbytes == 4 * count, f"{view.nbytes} bytes are mapped; {4 * count} are needed.")
        expect(
            made["flags"] == cl.map_flags.READ, "A map for writing is uploaded again at its end."
        )


def check_carve(carve: Callable[..., Any], queue: Any, rng: np.random.Generator) -> None:
    import pyopencl as cl

    from clawkit.runtime.buffers import allocate
    from clawkit.runtime.ranges import round_up

    align = queue.device.mem_base_addr_align // 8
    for sizes in ([4], [align, 2 * align, 4], [4, align + 4, 12], rng.integers(1, 999, 7).tolist()):
        arena = allocate(queue, 16 * (sum(sizes) + len(sizes) * align))
        try:
            pieces = list(carve(queue, arena, list(sizes)))
        except cl.Error as error:
            misaligned = error.code == cl.status_code.MISALIGNED_SUB_BUFFER_OFFSET
            expect(
                not misaligned, f"An origin is misaligned: this device wants multiples of {align}."
            )
            raise
        expect([piece.size for piece in pieces] == sizes, f"Return pieces of {sizes} bytes.")
        parents = [piece.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT) for piece in pieces]
        expect(all(parent == arena for parent in parents), "Each piece must be part of the arena.")
        end = 0
        for piece in pieces:
            expect(piece.offset >= end, "Two pieces overlap.")
            expect(piece.offset % align == 0, f"The origin {piece.offset} is misaligned.")
            expect(
                piece.offset == round_up(end, align),
                f"A piece starts at {piece.offset}, where {round_up(end, align)} would do. Is "
                "`mem_base_addr_align` in bytes?",
            )
            end = piece.offset + piece.size


_REFILL = """
    def refill(queue, buffer, frame):
        flags = cl.map_flags.WRITE_INVALIDATE_REGION
        view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, frame.shape, frame.dtype)
        with view.base:
            view[:] = frame
"""
_PEEK = """
    def peek(queue, buffer, start, count):
        flags = cl.map_flags.READ
        view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 4 * start, count, np.float32)
        with view.base:
            return view.copy()
"""
_CARVE = """
    def carve(queue, arena, sizes):
        align = queue.device.mem_base_addr_align // 8
        pieces, origin = [], 0
        for size in sizes:
            pieces.append(arena.get_sub_region(origin, size))
            origin = ck.round_up(origin + size, align)
        return pieces
"""

EXERCISES = [
    HostExercise(
        name="refill",
        title="Overwrite through a map",
        task="Replace the whole contents of `buffer` with `frame`, through one map. Choose the "
        "flag that moves the fewest bytes, and unmap explicitly before you return.",
        hints=[
            "Nobody wants the old contents. One flag says so.",
            "`with view.base:` unmaps at the end of the block. Inside it, assign to `view[:]`.",
        ],
        reasoning="`WRITE` promises that the array shows the old contents, so a GPU must fetch "
        "them. `WRITE_INVALIDATE_REGION` drops that promise and with it half of the traffic.",
        check=check_refill,
        stub="""
            def refill(queue, buffer, frame):
                flags = cl.map_flags.READ | cl.map_flags.WRITE
                view, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, frame.shape, frame.dtype)
        """,
        solution=_REFILL,
        wrong={
            "downloads the old": _REFILL.replace("WRITE_INVALIDATE_REGION", "WRITE"),
            "still mapped": _REFILL.replace("with view.base:", "if True:"),
            "only moves a name": _REFILL.replace("view[:] =", "view ="),
        },
    ),
    HostExercise(
        name="peek",
        title="Look at a few floats",
        task="Return `count` floats of `buffer`, from float number `start` on, as an array that "
        "the caller may keep. Map only that window, only for reading, and unmap explicitly.",
        hints=[
            "The fourth argument of `cl.enqueue_map_buffer` is an offset in bytes; the fifth is a "
            "shape, in elements.",
            "What does the mapped array point to once the map has ended?",
        ],
        reasoning="A window moves only its own bytes, and `READ` lets the driver skip the upload. "
        "The copy has to be made inside the block: on a CPU a dead view still looks right, and on "
        "a GPU it may point at memory that is gone.",
        check=check_peek,
        stub="""
            def peek(queue, buffer, start, count):
                return ck.from_device(queue, buffer)[start : start + count]
        """,
        solution=_PEEK,
        wrong={
            "points into the map": _PEEK.replace("view.copy()", "view"),
            "counts bytes": _PEEK.replace("4 * start", "start"),
        },
    ),
    HostExercise(
        name="carve",
        title="Many buffers from one",
        task="Cut sub-buffers of the given `sizes`, in bytes, out of the buffer `arena`, and "
        "return them in order. Start at 0, and pack them as tightly as this device allows.",
        hints=[
            "`arena.get_sub_region(origin, size)` makes one. Only the origin has to be aligned.",
            "`queue.device.mem_base_addr_align` gives the alignment, but not in bytes.",
            "`ck.round_up(end, align)` is the first legal origin after a piece.",
        ],
        reasoning="The alignment differs between devices, so it must be asked for, and it is "
        "stated in bits. Reading it as bytes is legal everywhere and wastes up to eight times the "
        "padding, which is why that slip survives testing.",
        check=check_carve,
        stub="""
            def carve(queue, arena, sizes):
                pieces, origin = [], 0
                for size in sizes:
                    pieces.append(arena.get_sub_region(origin, size))
                    origin += size
                return pieces
        """,
        solution=_CARVE,
        wrong={
            "in bytes?": _CARVE.replace(" // 8", ""),
            "misaligned": _CARVE.replace("queue.device.mem_base_addr_align // 8", "4"),
        },
    ),
]
