"""Finding the first value that is not a finite number, before it has spread."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike

from clawkit.errors import ClawkitError

__all__ = ["BadValue", "first_nan"]

_PIECE = 2**22


@dataclass(frozen=True)
class BadValue:
    """The stage that first holds a NaN or an infinity, the lowest index there, and how many."""

    stage: str
    index: tuple[int, ...]
    value: float
    count: int

    def __str__(self) -> str:
        place = f"{self.stage}, at {list(self.index)}"
        return f"{self.value} first appears in {place} ({self.count:,} in all)"


def first_nan(
    queue: cl.CommandQueue,
    stages: Mapping[str, Any] | Iterable[tuple[str, Any]],
    shape: int | tuple[int, ...] | None = None,
    dtype: DTypeLike = np.float32,
) -> BadValue | None:
    """Search named buffers or arrays in order. An infinity counts, since it begets NaNs.

    `stages` may be a generator that runs a step and yields `(name, buffer)`; it is left at the
    first bad one. `shape` and `dtype` describe the buffers, which are read in pieces.
    """
    for name, data in stages.items() if isinstance(stages, Mapping) else stages:
        if isinstance(data, np.ndarray):
            extent, pieces = data.shape, iter([data.ravel()])
        else:
            extent = _extent(name, data.size, shape, np.dtype(dtype))
            pieces = _read(queue, data, math.prod(extent), np.dtype(dtype))
        first, count, seen = None, 0, 0
        for piece in pieces:
            bad = ~np.isfinite(piece)
            if first is None and bad.any():
                first = seen + int(bad.argmax()), float(piece[bad.argmax()])
            count, seen = count + int(bad.sum()), seen + piece.size
        if first:
            index = tuple(map(int, np.unravel_index(first[0], extent)))
            return BadValue(str(name), index, first[1], count)
    return None


def _extent(name: str, nbytes: int, shape: Any, dtype: np.dtype) -> tuple[int, ...]:
    extent = (nbytes // dtype.itemsize,) if shape is None else tuple(np.atleast_1d(shape).tolist())
    if dtype.kind != "f" or math.prod(extent) * dtype.itemsize > nbytes:
        raise ClawkitError(
            f"{name} has {nbytes:,} bytes, and cannot be searched as {extent} of {dtype}.",
            "Give the buffer's own shape, and a floating-point dtype.",
        )
    return extent


def _read(queue: cl.CommandQueue, buffer: cl.Buffer, size: int, dtype: np.dtype) -> Any:
    queue.finish()  # On an out-of-order queue the read could overtake the kernel.
    for start in range(0, size, _PIECE):
        piece = np.empty(min(_PIECE, size - start), dtype)
        cl.enqueue_copy(queue, piece, buffer, src_offset=start * dtype.itemsize)
        yield piece
