"""How many banks a device's local memory has, from what a stride costs there."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.measure import benchmarking
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["bank_count", "bank_sweep"]

POWERS, ODD = "power of two", "odd"
_ROW_WORDS = 128


def bank_sweep(queue: cl.CommandQueue) -> Sweep:
    """The time of the same local-memory reads, with neighbours 1 to 128 words apart."""
    words = min(4096, 1 << (queue.device.local_mem_size // 8).bit_length() - 1)
    kernel = build_kernel(queue, "bench/banks.cl", "local_hops", {"WORDS": words})
    group = group_size(kernel, queue.device)
    groups = queue.device.max_compute_units * benchmarking.by_kind(queue, gpu=8, cpu=1, simulator=1)
    hops = benchmarking.by_kind(queue, gpu=1024, cpu=2**17 // group, simulator=2)
    rows = np.arange(words, dtype=np.uint32).reshape(-1, _ROW_WORDS)
    table = np.random.default_rng(0).permutation(rows).ravel()
    table_d, end = to_device(queue, table), allocate(queue, 4 * groups * group)

    def launch(stride: int, hops: int) -> cl.Event:
        arguments = table_d, end, np.uint32(stride), np.uint32(hops)
        return kernel(queue, (groups * group,), (group,), *arguments)

    launch(33, 2)
    wanted = np.tile(table[table[np.arange(group) * 33 % words]], groups)
    benchmarking.verify("local_hops", from_device(queue, end, dtype=np.uint32), wanted)

    def time_one(key: tuple[int, str]) -> Timing:
        return time_launch(queue, lambda: launch(key[0], hops), repeats=2)

    keys = [(2**k, POWERS) for k in range(8)] + [(2**k + 1, ODD) for k in range(1, 7)]
    return benchmarking.as_sweep(
        "Local memory: the same reads at another stride",
        "stride between neighbours (4-byte words)",
        "seconds",
        in_turns(keys, time_one, turns=3),
    )


def bank_count(sweep: Sweep) -> int | None:
    """The number of banks that a `bank_sweep` shows, or None for "no banks seen".

    Banks leave a signature that noise does not forge: the time doubles with the stride, levels
    off where the stride equals their number, and falls back at every odd stride.
    """
    powers, odd = benchmarking.floor_seconds(sweep, POWERS), benchmarking.floor_seconds(sweep, ODD)
    plateau = min(powers[64], powers[128])
    banks = next(stride for stride in powers if powers[stride] > 0.75 * plateau)
    if banks < 4 or plateau < 2.5 * max(powers[1], *odd.values()):
        return None
    climbs = all(1.35 < powers[s] / powers[s // 2] < 2.5 for s in (banks, banks // 2))
    levels_off = all(powers[s] < 1.35 * plateau for s in powers if s >= banks)
    return banks if climbs and levels_off else None
