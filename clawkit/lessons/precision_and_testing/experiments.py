"""What precision costs and what it buys, for lesson 15."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.ops.bench import climb
from clawkit.ops.job import Job
from clawkit.ops.matrix.gemm import Int8Gemm
from clawkit.ops.memory_bound.reduction import SUM
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build_kernel

__all__ = ["arithmetic_rate", "function_errors", "int8_ladder", "repeatability"]

_FILE = "precision_and_testing/precision.cl"
_ROUNDS = 512


@experiment
def arithmetic_rate(queue: cl.CommandQueue) -> Sweep:
    """Multiply-adds a second in float, and in double where the device has it."""
    doubles = "cl_khr_fp64" in queue.device.extensions.split()
    points = [Point("FP32", _multiply_add(queue, np.float32))]
    if doubles:
        points.append(Point("FP64", _multiply_add(queue, np.float64)))
    note = "" if doubles else "This device has no double precision."
    origin = Origin.of(queue.device)
    return Sweep(origin, "Arithmetic alone", "type", "gflop_per_s", tuple(points), note)


def _multiply_add(queue: cl.CommandQueue, dtype: type[np.floating]) -> Timing:
    items = queue.device.max_compute_units * 8192
    group = (1,) if device_kind(queue.device) == "cpu" else None  # A core keeps one in registers.
    step = np.random.default_rng(15).uniform(0.5, 1, 8 * items).astype(dtype)
    x = to_device(queue, np.concatenate([step, np.full_like(step, np.nan)]))
    kernel = build_kernel(queue, _FILE, "multiply_add", {"FP64": dtype is np.float64})

    def launch() -> cl.Event:
        return kernel(queue, (items,), group, x, np.int32(_ROUNDS))

    launch()
    shrink = (1 - step / 1024).astype(float)
    left = shrink**_ROUNDS
    expected = 6 * left + 4 * step * (1 - left) / (1 - shrink)  # Four geometric series.
    result = from_device(queue, x, dtype=dtype)[step.size :]
    assert np.allclose(result, expected, rtol=1e-4), "the multiply-add kernel is wrong"
    return time_launch(queue, launch, flops=2 * 4 * _ROUNDS * step.size)


@experiment
def function_errors(queue: cl.CommandQueue) -> Facts:
    """The worst error of `exp` and `sin` on [-20, 20], as built normally, relaxed and native."""
    x = np.random.default_rng(15).uniform(-20, 20, 2**18).astype(np.float32)
    x_d, y_d = to_device(queue, x), allocate(queue, 4 * x.nbytes)
    results = []
    for options in ([], ["-cl-fast-relaxed-math"]):
        build_kernel(queue, _FILE, "functions", options=options)(queue, x.shape, None, x_d, y_d)
        results.append(from_device(queue, y_d, (2, 2, x.size)))
    values = {}
    for index, function in enumerate((np.exp, np.sin)):
        name, exact = function.__name__, function(x.astype(float))
        ulp = np.spacing(np.abs(exact).astype(np.float32))
        for label, y in (
            (name, results[0][index, 0]),
            (f"{name} with -cl-fast-relaxed-math", results[1][index, 0]),
            (f"native_{name}", results[0][index, 1]),
        ):
            values[label] = float(np.max(np.abs(y - exact) / ulp))
    return Facts(Origin.of(queue.device), "Worst error on [-20, 20], in ULPs", values)


@experiment
def repeatability(queue: cl.CommandQueue) -> Facts:
    """How many different answers 30 runs give for one sum: by atomics, and by a tree."""
    items, each, runs = 2048, 512, 30
    x = np.random.default_rng(15).random(items * each, dtype=np.float32)
    job = Job(queue, SUM, x)
    kernel = build_kernel(queue, _FILE, "atomic_sum")

    def atomic() -> None:
        cl.enqueue_fill_buffer(queue, job.output, np.float32(0), 0, 4)
        kernel(queue, (items,), (1,), job.inputs[0], job.output, np.int32(each))

    values = {}
    for name, launch in (("atomics", atomic), ("tree", job.prepare("unrolled"))):
        answers = [job.result_of(launch) for _ in range(runs)]
        assert all(job.error(answer, "unrolled") <= 1 for answer in answers), f"{name} is wrong"
        values[name] = len({float(answer) for answer in answers})
    return Facts(Origin.of(queue.device), f"Different answers in {runs} runs", values)


@experiment
def int8_ladder(queue: cl.CommandQueue) -> Sweep:
    """Every INT8 rung. A multiply-add counts as two operations, as for floats."""
    n = 2048 if device_kind(queue.device) == "gpu" else 256
    operator = Int8Gemm()
    job = Job(queue, operator, *operator.sample(np.random.default_rng(15), (n, n, n)))
    return replace(climb(job), title="INT8 matrix multiply")
