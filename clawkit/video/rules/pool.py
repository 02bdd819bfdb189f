"""pyopencl's buffer pool, with a limit on how much it may take."""

from __future__ import annotations

import threading

import pyopencl as cl
from pyopencl.tools import ImmediateAllocator, MemoryPool

from clawkit.errors import ClawkitError
from clawkit.runtime.ranges import round_up

__all__ = ["BufferPool", "QuotaExceeded"]

_EXACT_BITS = 26  # The finest bins that pyopencl can number: by default, 4,096 bytes take 4,351.


class QuotaExceeded(ClawkitError):
    """The buffers in use leave no room for this one. The pool is still usable."""


class BufferPool:
    """Reuses buffers, and never holds more than `quota_bytes`, in use and idle together.

    A buffer goes back when it is released or dropped, with its contents, even if a command
    still uses it. With more than one queue, keep it until that command is complete.
    """

    def __init__(self, queue: cl.CommandQueue, quota_bytes: int) -> None:
        if not quota_bytes > 0:
            raise ClawkitError(f"A quota of {quota_bytes} bytes holds nothing.", "Allow more.")
        self.quota_bytes = quota_bytes
        self.hits = self.misses = 0
        # The allocator enqueues a command on each new buffer, to make a failure show at once.
        self._queue = cl.CommandQueue(queue.context, queue.device)
        self._allocator = ImmediateAllocator(self._queue)
        # One pool for each size class tells, before allocating, whether a request needs memory.
        self._pools: dict[int, MemoryPool] = {}
        self._lock = threading.RLock()

    @property
    def held_bytes(self) -> int:
        """What the pool has taken from the device: the figure that the quota limits."""
        return sum(pool.managed_bytes for pool in list(self._pools.values()))

    @property
    def active_bytes(self) -> int:
        """The part of `held_bytes` that is in use."""
        return sum(size * pool.active_blocks for size, pool in list(self._pools.items()))

    def allocate(self, nbytes: int) -> cl.Buffer:
        """A buffer of at least `nbytes`; sizes are rounded up by at most a sixteenth."""
        limit = self._queue.device.max_mem_alloc_size
        if not 0 < nbytes <= limit:
            raise ClawkitError(
                f"A buffer of {nbytes:,} bytes cannot be made.", f"Ask for 1 to {limit:,} bytes."
            )
        size = min(round_up(int(nbytes), 1 << max(int(nbytes).bit_length() - 5, 0)), limit)
        with self._lock:
            if size not in self._pools:
                self._pools[size] = MemoryPool(self._allocator, _EXACT_BITS)
            pool = self._pools[size]
            if self.active_bytes + size > self.quota_bytes:
                raise QuotaExceeded(
                    f"A buffer of {size:,} bytes does not fit: {self.active_bytes:,} of the "
                    f"pool's {self.quota_bytes:,} are in use.",
                    "Release buffers that are finished with, or raise the quota.",
                )
            if pool.held_blocks:
                self.hits += 1
                return pool.allocate(size)
            if self.held_bytes + size > self.quota_bytes:
                self.trim()
            self.misses += 1
            buffer = pool.allocate(size)
            self._queue.finish()
            return buffer

    __call__ = allocate  # So that a pool serves as the `allocator` of pyopencl's arrays.

    def trim(self) -> None:
        """Give the idle buffers back to the driver."""
        with self._lock:
            for pool in self._pools.values():
                pool.free_held()
