"""The kernels behind the roofs: each is checked on random data, then timed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.requirements import shares_host_memory
from clawkit.errors import ClawkitError
from clawkit.measure.timing import Timing, time_launch
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

CHAINS = 12
READS = ("read, a run per work-item", "read, a block per work-group", "read, across the buffer")
_A, _B = np.float32(0.99), np.float32(0.03)


def _require(right: bool, kernel: str, device: cl.Device) -> None:
    if not right:
        raise ClawkitError(
            f"The {kernel} benchmark gave wrong results on {device.name}, so it was not timed.",
            "Update the driver, or choose another device; `clawkit doctor` lists them.",
        )


def _floor_power_of_two(n: int) -> int:
    return 1 << (int(n).bit_length() - 1)


def streaming_bytes(device: cl.Device) -> int:
    """A buffer size that no cache holds and that the device can spare."""
    if device_kind(device) == "simulator":
        return 2**17
    wanted = max(2**28, 8 * device.global_mem_cache_size) if shares_host_memory(device) else 2**31
    spare = min(device.max_mem_alloc_size, device.global_mem_size // 4)
    return _floor_power_of_two(min(wanted, 2**31, spare))


class MemoryKernels:
    """The kernels of roof_memory.cl, built and verified for one queue."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue, device = queue, queue.device
        self.width, self.fetches = (16, 8) if device_kind(device) == "cpu" else (4, 32)
        defines = {"VECTOR": f"float{self.width}", "FETCHES": self.fetches}
        self._sum, self._copy, self._negate = kernels = [
            build_kernel(queue, "bench/roof_memory.cl", name, defines)
            for name in ("sum_fetches", "copy_half", "negate")
        ]
        self.group = min(group_size(kernel, device) for kernel in kernels)

    def time_all(self, budget_seconds: float) -> dict[str, Timing]:
        """Every pattern on a buffer too large for the caches."""
        data = self._random_buffer(streaming_bytes(self.queue.device))
        vectors = data.size // (4 * self.width)
        timed = partial(time_launch, self.queue, budget_seconds=budget_seconds)
        timings = {name: self._time_reads(data, name, data.size, timed) for name in READS}

        def run(kernel: cl.Kernel, items: int) -> cl.Event:
            return kernel(self.queue, (items,), (self.group,), data)

        def floats_before(offset: int) -> np.ndarray:
            floats = np.empty(1024, np.float32)
            cl.enqueue_copy(self.queue, floats, data, src_offset=offset - floats.nbytes)
            return floats

        # Negating the first half makes it differ from the second, so a copy can be seen.
        expected = -floats_before(data.size // 2)
        run(self._negate, vectors // 2)
        run(self._copy, vectors // 2)
        _require(np.array_equal(floats_before(data.size), expected), "copy", self.queue.device)
        return timings | {
            "copy": timed(partial(run, self._copy, vectors // 2), bytes_moved=data.size),
            "update in place": timed(
                partial(run, self._negate, vectors), bytes_moved=2 * data.size
            ),
        }

    def time_cached(self, nbytes: int, budget_seconds: float) -> Timing:
        """Reads that go round and round a working set of `nbytes`, a power of two."""
        timed = partial(time_launch, self.queue, budget_seconds=budget_seconds)
        pattern = READS[0] if self.width == 16 else READS[1]
        traffic = max(nbytes, streaming_bytes(self.queue.device))
        return self._time_reads(self._random_buffer(nbytes), pattern, traffic, timed)

    def _random_buffer(self, nbytes: int) -> cl.Buffer:
        """Random, because some memory controllers compress constant data."""
        self._block = np.random.default_rng(0).random(min(nbytes // 4, 2**20), np.float32)
        data = allocate(self.queue, nbytes)
        cl.enqueue_copy(self.queue, data, self._block)
        filled = self._block.nbytes
        while filled < nbytes:
            cl.enqueue_copy(self.queue, data, data, byte_count=filled, dst_offset=filled)
            filled *= 2
        return data

    def _time_reads(
        self, data: cl.Buffer, pattern: str, traffic: int, timed: Callable[..., Timing]
    ) -> Timing:
        fetches = self.fetches
        items = traffic // (4 * self.width * fetches)
        group = min(self.group, items)
        steps = {
            READS[0]: (group * fetches, fetches, 1),
            READS[1]: (group * fetches, 1, group),
            READS[2]: (group, 1, items),
        }[pattern]
        sums = allocate(self.queue, 4 * items)
        scalars = map(np.uint32, (*steps, data.size // (4 * self.width) - 1))
        launch = partial(self._sum, self.queue, (items,), (group,), data, sums, *scalars)

        launch()
        checked = min(items, 1024)
        result = np.empty(checked, np.float32)
        cl.enqueue_copy(self.queue, result, sums, src_offset=sums.size - result.nbytes)
        ids = np.arange(items - checked, items)[:, None]
        fetched = ids // group * steps[0] + ids % group * steps[1] + np.arange(fetches) * steps[2]
        vector_sums = self._block.reshape(-1, self.width).sum(axis=1)
        expected = vector_sums[fetched % len(vector_sums)].sum(axis=1)
        _require(np.allclose(result, expected, rtol=1e-4), pattern, self.queue.device)
        return timed(launch, bytes_moved=traffic + sums.size)


def compute_widths(device: cl.Device) -> list[int]:
    """Some compilers fill the vector lanes with work-items; others need a vector type."""
    if device_kind(device) == "cpu":
        return [1, 16 if device.native_vector_width_float >= 16 else 8]
    return [1, 4] if device.preferred_vector_width_float > 1 else [1]


def time_multiply_adds(queue: cl.CommandQueue, width: int, budget_seconds: float) -> Timing:
    """FP32 multiply-adds on vectors of `width`, in runs of a few milliseconds."""
    device, kind = queue.device, device_kind(queue.device)
    vector = f"float{width}" if width > 1 else "float"
    # A GPU spends issue slots on the loop, so it is unrolled; a CPU's compiler would then reorder.
    steps = 1 if kind == "cpu" and width > 1 else 16
    defines = {"VECTOR": vector, "CHAINS": CHAINS, "STEPS": steps}
    kernel = build_kernel(queue, "bench/roof_compute.cl", "multiply_add", defines)
    group = group_size(kernel, device, 256 if kind == "gpu" else 64)
    items = group * (1 if kind == "simulator" else device.max_compute_units * 96)
    x = np.random.default_rng(0).random(items * width, np.float32)
    data = to_device(queue, x)

    def launch(rounds: int) -> cl.Event:
        return kernel(queue, (items,), (group,), data, _A, _B, np.int32(rounds), np.uint32(items))

    def timed(rounds: int, repeats: int | None = None) -> Timing:
        flops = 2.0 * items * width * CHAINS * steps * rounds
        run = partial(launch, rounds)
        return time_launch(queue, run, flops=flops, repeats=repeats, budget_seconds=budget_seconds)

    launch(2)
    decay = float(_A) ** (2 * steps)
    expected = (x + (CHAINS - 1) / 2) * decay + _B * (1 - decay) / (1 - float(_A))
    _require(np.allclose(from_device(queue, data), expected, rtol=1e-4), "multiply-add", device)

    # In a shorter run, a CPU's threads may all stay on the core that woke them.
    wanted, rounds = 0.015 if kind == "cpu" else 0.004, 1
    while (seconds := min(timed(rounds, repeats=2).samples_seconds)) < 0.001 and rounds < 2**16:
        rounds *= 4
    return timed(max(rounds, min(2**20, round(rounds * wanted / seconds))))
