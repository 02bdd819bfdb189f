"""What the regression board times. Nothing is tuned, so two runs time the very same kernels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning import speed
from clawkit.measure.benchmarking import by_kind, fitting, verify
from clawkit.measure.hardware import roof_kernels
from clawkit.measure.hardware.roofline import peak_rate
from clawkit.measure.timing import time_call, time_launch
from clawkit.ops.catalogue import operators
from clawkit.ops.job import Job
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel, kernel_source
from clawkit.runtime.ranges import group_size
from clawkit.workshop.board.history import ROOFS

_TURN_SECONDS = 0.04


@dataclass(frozen=True)
class Workload:
    """A built and verified benchmark. `rate()` times it briefly; higher is better.

    `roof` is "memory" or "compute", whichever limits it, and `source` is its OpenCL C.
    """

    rate: Callable[[], float]
    unit: str
    roof: str
    source: str


def _memory_roof(queue: cl.CommandQueue) -> Workload:
    kernels = roof_kernels.MemoryKernels(queue)

    def rate() -> float:
        return max(map(peak_rate, kernels.time_all(budget_seconds=0).values()))

    return Workload(rate, "GB/s", "memory", kernel_source("bench/roof_memory.cl"))


def _compute_roof(queue: cl.CommandQueue) -> Workload:
    def rate() -> float:
        return max(map(peak_rate, roof_kernels.time_multiply_adds(queue, 0.02).values()))

    return Workload(rate, "GFLOP/s", "compute", kernel_source("bench/roof_compute.cl"))


def _lbm(storage: str, queue: cl.CommandQueue) -> Workload:
    side = by_kind(queue, gpu=256, cpu=128, simulator=8)
    while 400 * side**3 > queue.device.global_mem_size:
        side //= 2
    solver = Solver(queue, Problem((side,) * 3, tau=0.8), storage=storage)
    if not speed.is_right(solver):
        raise ClawkitError(
            f"The {storage} solver is off the NumPy reference.",
            "Run `clawkit lbm validate`, and try another driver.",
        )

    def rate() -> float:
        timing = speed.time_steps(solver, repeats=3, run_seconds=0.005)
        return timing.cells / min(timing.samples_seconds) / 1e6

    return Workload(rate, "MLUPS", "memory", solver.source)


def _operator(name: str, queue: cl.CommandQueue) -> Workload:
    """The highest rung that suits the device, at its first configuration."""
    (operator,) = operators((name,))
    shape = operator.bench_shapes(queue.device)[0]
    if name == "gemm":  # The reference for the full size would take longer than all the timing.
        shape = tuple(side // 2 for side in shape)
    job = Job(queue, operator, *operator.sample(np.random.default_rng(7), shape))
    fitting = [rung for rung in operator.rungs if rung.configs(job)]
    rung = ([rung for rung in fitting if rung.contender] or fitting)[-1]
    launch = job.prepare(rung.name)
    if not job.error(job.result_of(launch), rung.name) <= 1:
        raise ClawkitError(
            f"Its rung {rung.name!r} gives a wrong result.", f"Run `clawkit ops bench {name}`."
        )
    by_compute = job.flops > 4 * job.least_bytes
    work = job.flops if by_compute else job.least_bytes

    def rate() -> float:
        timing = time_launch(queue, launch, budget_seconds=_TURN_SECONDS)
        return work / min(timing.samples_seconds) / 1e9

    unit, roof = ("GFLOP/s", "compute") if by_compute else ("GB/s", "memory")
    return Workload(rate, unit, roof, kernel_source(rung.file) + repr(rung.configs(job)[0]))


def _cached_reads(queue: cl.CommandQueue) -> Workload:
    kernels = roof_kernels.MemoryKernels(queue)

    def rate() -> float:
        return peak_rate(kernels.time_cached(2**17, _TURN_SECONDS))

    return Workload(rate, "GB/s", "compute", kernel_source("bench/roof_memory.cl"))


def _strided_copy(queue: cl.CommandQueue) -> Workload:
    kernel = build_kernel(queue, "bench/stride.cl", "strided_copy")
    n = fitting(queue, by_kind(queue, gpu=2**28, cpu=2**24, simulator=2**12)) // 4
    x = np.random.default_rng(0).random(n, np.float32)
    x_d, y_d = to_device(queue, x), allocate(queue, x.nbytes)
    sizes = (n,), (group_size(kernel, queue.device),)
    launch = partial(kernel, queue, *sizes, x_d, y_d, np.uint32(4), np.uint32(n.bit_length() - 1))
    launch()
    verify("strided_copy", from_device(queue, y_d), x.reshape(-1, 4).T.ravel())

    def rate() -> float:
        return peak_rate(time_launch(queue, launch, bytes_moved=2 * x.nbytes, repeats=6))

    return Workload(rate, "GB/s", "memory", kernel_source("bench/stride.cl"))


def _launches(queue: cl.CommandQueue) -> Workload:
    kernel = build_kernel(queue, "bench/launch.cl", "add_one")
    group = (group_size(kernel, queue.device),)
    x = np.random.default_rng(0).random((128, 256), np.float32)
    x_d = to_device(queue, x)
    kernel.set_args(x_d)

    def launch_each_row() -> None:
        for start in range(0, x.size, 256):
            cl.enqueue_nd_range_kernel(queue, kernel, (256,), group, (start,))

    launch_each_row()
    verify("add_one", from_device(queue, x_d, x.shape), x + 1)

    def rate(_alive: cl.Buffer = x_d) -> float:  # A kernel does not keep its buffers.
        return 1e-3 * len(x) / min(time_call(queue, launch_each_row, repeats=6).samples_seconds)

    return Workload(rate, "launches/ms", "compute", kernel_source("bench/launch.cl"))


SUITE: dict[str, Callable[[cl.CommandQueue], Workload]] = {
    ROOFS["memory"]: _memory_roof,
    ROOFS["compute"]: _compute_roof,
    **{f"lbm {storage}": partial(_lbm, storage) for storage in ("fp32", "fp16")},
    **{
        f"ops {name}": partial(_operator, name)
        for name in ("sum", "transpose", "softmax", "layernorm", "gemm", "conv2d")
    },
    "micro cached reads": _cached_reads,
    "micro strided copy": _strided_copy,
    "micro launches": _launches,
}
