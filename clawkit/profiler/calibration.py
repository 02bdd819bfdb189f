"""A GPU's file, filled in from the device's answers and from micro-benchmarks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyopencl as cl

from clawkit.measure.benchmarking import by_kind, verify
from clawkit.measure.hardware.roofline import measure_roofs
from clawkit.measure.hardware.traits import measure_traits
from clawkit.measure.timing import time_launch
from clawkit.profiler.gpus import Gpu, find_gpu
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel

_NEAREST = {"Advanced Micro": "rx-7900-xtx", "AMD": "rx-7900-xtx", "Intel": "iris-xe"}


def measure_gpu(queue: cl.CommandQueue) -> Gpu:
    """What no query and no benchmark tells is taken from the shipped GPU of the same maker."""
    device, roofs, rng = queue.device, measure_roofs(queue), np.random.default_rng(0)
    nearest = next((name for maker, name in _NEAREST.items() if maker in device.vendor), "rtx-4090")
    like = find_gpu("h100" if "H100" in device.name else nearest)
    n = by_kind(queue, gpu=2**20, cpu=2**16, simulator=2**8)
    x, keys = rng.random(n, np.float32), np.zeros(n, np.int32)
    x_d, y_d, keys_d, bins_d = (to_device(queue, array) for array in (x, 0 * x, keys, keys[:1]))
    copy = build_kernel(queue, "profiler/streams.cl", "copy")
    count = build_kernel(queue, "profiler/groups.cl", "histogram")
    launches = [
        lambda: copy(queue, (1,), (1,), x_d, y_d),
        lambda: copy(queue, (n,), (1,), x_d, y_d),
        lambda: count(queue, (n,), None, keys_d, bins_d),
    ]
    for launch in launches:
        launch()
    verify("copy", from_device(queue, y_d, dtype=np.float32), x)
    verify("histogram", from_device(queue, bins_d, dtype=np.int32), np.array([n]))
    empty, starts, atomics = (time_launch(queue, launch).seconds for launch in launches)
    multiple = copy.get_work_group_info(
        cl.kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE, device
    )
    warp = multiple if multiple in (32, 64) and "Intel" not in device.vendor else like.warp
    # Intel counts EUs as compute units, and AMD may count pairs. FLOP/s settle the rate either way.
    units = max(1, device.max_compute_units // (16 if "Intel" in device.vendor else 1))
    clock_ghz = device.max_clock_frequency / 1000 or like.clock_ghz
    return replace(
        like,
        origin=roofs.origin,
        source="Queried and measured by `clawkit fingerprint`. Caches, latencies and the room on "
        f"a unit are those of {like.origin.device}.",
        validated=False,
        units=units,
        clock_ghz=clock_ghz,
        warp=warp,
        banks=max(8, measure_traits(queue).banks or like.banks),
        instructions_per_clock=roofs.gflop_per_s / (2 * units * warp * clock_ghz),
        memory_gb_per_s=roofs.copy_gb_per_s or roofs.gb_per_s,
        most_local_bytes=device.local_mem_size,
        local_bytes=max(like.local_bytes, device.local_mem_size),
        most_group_size=device.max_work_group_size,
        launch_us=empty * 1e6,
        group_start_ns=max(starts - empty, empty) / n * units * 1e9,
        atomic_ns=max(atomics - empty, empty) / n * 1e9,
    )
