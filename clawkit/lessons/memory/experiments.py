"""Lesson 04's side experiment. Its other measurements are in the notebook's cells."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.learn.recordings.registry import experiment
from clawkit.measure.benchmarking import Lap, as_sweep, by_kind, filled, time_stages, verify
from clawkit.measure.results import Measurement
from clawkit.measure.sweep import Sweep
from clawkit.measure.timing import Timing
from clawkit.runtime.buffers import from_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.mapping import aligned_empty

__all__ = ["FlagStudy", "migration"]


@dataclass(frozen=True)
class FlagStudy(Measurement):
    """For each access pattern, a sweep over size with a series for each way to make the buffer."""

    sweeps: dict[str, Sweep]


@experiment
def migration(queue: cl.CommandQueue) -> Sweep:
    """Where the time goes in the life of a USE_HOST_PTR buffer, with and without a migration."""
    floats = by_kind(queue, gpu=2**24, cpu=2**22, simulator=2**14)
    x = np.random.default_rng(0).random(dtype=np.float32, out=aligned_empty(floats))
    twice, y_d = build_kernel(queue, "memory/memory.cl", "twice"), filled(queue, x.nbytes)

    def life(migrate: bool, lap: Lap) -> cl.Buffer:
        x_d = cl.Buffer(
            queue.context, cl.mem_flags.READ_ONLY | cl.mem_flags.USE_HOST_PTR, hostbuf=x
        )
        lap("create")
        if migrate:
            cl.enqueue_migrate_mem_objects(queue, [x_d])
            lap("migrate")
        for name in ("first kernel", "second kernel"):
            twice(queue, x.shape, None, x_d, y_d, np.int32(1))
            lap(name)
        return x_d

    timings: dict[tuple[str, str], Timing] = {}
    for series, migrate in (("migrated first", True), ("left to the driver", False)):
        cl.enqueue_fill_buffer(queue, y_d, np.float32(-1), 0, x.nbytes)
        life(migrate, lambda _: queue.finish())
        verify("twice", from_device(queue, y_d), 2 * x)
        stages = time_stages(queue, partial(life, migrate))
        timings |= {(stage, series): timing for stage, timing in stages.items()}
    note = f"{x.nbytes >> 20} MiB."
    return as_sweep("The life of a USE_HOST_PTR buffer", "", "seconds", timings, note)
