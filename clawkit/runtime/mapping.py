"""Host memory that the device can reach: scoped maps, pinned and aligned arrays."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

from clawkit.errors import ClawkitError
from clawkit.runtime.building.programs import build_kernel

__all__ = ["aligned_empty", "is_zero_copy", "mapped", "pinned_empty"]

Shape = int | tuple[int, ...]
PAGE_BYTES = 4096
SMALLEST_TESTABLE_BYTES = 2**23
_READ, _WRITE = cl.map_flags.READ, cl.map_flags.WRITE
_OVERWRITE = cl.map_flags.WRITE_INVALIDATE_REGION


def _nbytes(shape: Shape, dtype: DTypeLike) -> int:
    sides = [int(side) for side in np.atleast_1d(shape)]
    if min(sides, default=1) < 1:
        raise ClawkitError(f"The shape {shape} has no elements.", "Make every side at least 1.")
    return math.prod(sides) * np.dtype(dtype).itemsize


@contextmanager
def mapped(
    queue: cl.CommandQueue,
    buffer: cl.Buffer,
    flags: int = _READ | _WRITE,
    shape: Shape | None = None,
    dtype: DTypeLike = np.float32,
    offset_bytes: int = 0,
) -> Iterator[np.ndarray]:
    """The buffer as a NumPy array for the length of a `with` block; all of it unless `shape`.

    However the block ends, the unmap has finished when it does. A READ map is a read-only array.
    The array and its views must not be used afterwards: copy what you want to keep.
    """
    if flags not in (_READ, _WRITE, _READ | _WRITE, _OVERWRITE):
        raise ClawkitError(
            f"{flags!r} is not a legal set of map flags.",
            "Use cl.map_flags.READ, WRITE, READ | WRITE, or WRITE_INVALIDATE_REGION alone.",
        )
    if shape is None:
        shape = max(1, (buffer.size - offset_bytes) // np.dtype(dtype).itemsize)
    end = offset_bytes + _nbytes(shape, dtype)
    if offset_bytes < 0 or end > buffer.size:
        raise ClawkitError(
            f"Bytes {offset_bytes:,} to {end:,} are not inside a buffer of {buffer.size:,}.",
            "Check the shape, the dtype and the offset, which counts bytes.",
        )
    array, _ = cl.enqueue_map_buffer(queue, buffer, flags, offset_bytes, shape, dtype)
    mapping = array.base
    if flags == _READ:
        array.flags.writeable = False
    try:
        yield array
    finally:
        array.flags.writeable = False
        mapping.release(queue).wait()


def pinned_empty(queue: cl.CommandQueue, shape: Shape, dtype: DTypeLike = np.float32) -> np.ndarray:
    """An uninitialised host array in the driver's own memory, which a GPU's driver pins.

    Use it as the host side of `cl.enqueue_copy`. It is a mapped `ALLOC_HOST_PTR` buffer, which
    is given back when the array and its views are gone.
    """
    nbytes, limit = _nbytes(shape, dtype), queue.device.max_mem_alloc_size
    remedy = "Pin a smaller array, and move the data through it in pieces."
    if nbytes > limit:
        raise ClawkitError(f"Cannot pin {nbytes:,} bytes: the device allows {limit:,}.", remedy)
    try:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR
        buffer = cl.Buffer(queue.context, flags, nbytes)
        array: np.ndarray = cl.enqueue_map_buffer(queue, buffer, _OVERWRITE, 0, shape, dtype)[0]
    except cl.Error as error:
        raise ClawkitError(f"Cannot pin {nbytes:,} bytes: {error}.", remedy) from error
    return array


def aligned_empty(
    shape: Shape, dtype: DTypeLike = np.float32, alignment_bytes: int = PAGE_BYTES
) -> np.ndarray:
    """An uninitialised array whose address is a multiple of `alignment_bytes`, for USE_HOST_PTR."""
    if alignment_bytes < 1 or alignment_bytes & (alignment_bytes - 1):
        raise ClawkitError(
            f"An alignment of {alignment_bytes} bytes is no power of two.", "A page is 4096."
        )
    nbytes = _nbytes(shape, dtype)
    raw = np.empty(nbytes + alignment_bytes, np.uint8)
    start = -raw.ctypes.data % alignment_bytes
    return raw[start : start + nbytes].view(dtype).reshape(shape)


def touch(queue: cl.CommandQueue, buffer: cl.Buffer) -> None:
    """Make the device's copy of `buffer` the newest, as any kernel that writes to it does."""
    build_kernel(queue, "bench/touch.cl", "touch")(queue, (1,), (1,), buffer).wait()


def is_zero_copy(queue: cl.CommandQueue, buffer: cl.Buffer) -> bool:
    """Whether mapping `buffer` after a kernel takes far less time than any copy of it could.

    OpenCL has no query for this, so it is timed. The buffer must hold at least 8 MiB, be
    READ_WRITE and not be mapped. Its contents stay as they are.
    """
    flags = cl.mem_flags
    closed = flags.READ_ONLY | flags.WRITE_ONLY | flags.HOST_WRITE_ONLY | flags.HOST_NO_ACCESS
    if buffer.size < SMALLEST_TESTABLE_BYTES or buffer.flags & closed:
        raise ClawkitError(
            f"This buffer of {buffer.size:,} bytes is too small to time, or is not READ_WRITE.",
            "Test a READ_WRITE buffer of 8 MiB or more that is otherwise made in the same way.",
        )

    def seconds(fetch: Callable[[], object]) -> float:
        touch(queue, buffer)
        start = time.perf_counter()
        fetched = fetch()
        elapsed = time.perf_counter() - start
        del fetched  # A map is released with its array.
        queue.finish()
        return elapsed

    def map_all() -> object:
        return cl.enqueue_map_buffer(queue, buffer, _READ, 0, buffer.size, np.uint8)

    landing = pinned_empty(queue, buffer.size, np.uint8)
    copy = min(seconds(lambda: cl.enqueue_copy(queue, landing, buffer)) for _ in range(5))
    # A busy machine can delay a map, but nothing can hurry a copy: one quick map settles it.
    return any(seconds(map_all) < copy / 3 for _ in range(40))
