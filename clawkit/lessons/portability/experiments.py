"""Lesson 16: what differs between devices, and what using the difference gains."""

from __future__ import annotations

import re

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.inspect.offline_compiler import takes_spirv
from clawkit.learn.recordings.registry import experiment
from clawkit.measure import benchmarking
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing, time_launch
from clawkit.measure.turns import in_turns
from clawkit.ops.job import Job
from clawkit.ops.matrix.gemm import GEMM, GEMM_FP16, has_tensor_cores
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import BuildError, build, build_kernel
from clawkit.runtime.ranges import group_size

__all__ = ["driver_ptx", "features", "group_totals", "routes"]

_EXTENSIONS = ("cl_khr_fp64", "cl_khr_fp16", "cl_khr_subgroups", "cl_intel_subgroups")


@experiment
def features(queue: cl.CommandQueue) -> Facts:
    """The language version, four optional extensions, and whether the driver loads SPIR-V."""
    device = queue.device
    values = {"language": device.opencl_c_version.strip()}
    values |= {name: name in device.extensions.split() for name in _EXTENSIONS}
    values["loads SPIR-V"] = takes_spirv(device)
    return Facts(Origin.of(device), "Optional features", values)


def routes(device: cl.Device) -> dict[str, list[str]]:
    """The build options of each route through `group_total.cl` that the device offers."""
    offered = device.extensions.split()
    found: dict[str, list[str]] = {"portable twin": []}
    if "cl_intel_subgroups" in offered:
        found["sub-groups"] = ["-DUSE_SUB_GROUPS=1"]
    elif "cl_khr_subgroups" in offered:  # This one needs a later language version.
        version = "3.0" if device.version.startswith("OpenCL 3") else "2.0"
        found["sub-groups"] = ["-DUSE_SUB_GROUPS=1", f"-cl-std=CL{version}"]
    if "cl_nv_device_attribute_query" in offered and device.compute_capability_major_nv >= 3:
        found["inline PTX"] = ["-DUSE_PTX=1"]
    return found


@experiment
def group_totals(queue: cl.CommandQueue) -> Sweep:
    """A sum for each work-group, by every route that the device offers."""
    n = (
        benchmarking.fitting(
            queue, benchmarking.by_kind(queue, gpu=2**26, cpu=2**20, simulator=2**11)
        )
        // 4
    )
    x = np.random.default_rng(0).random(n, np.float32)
    x_d, total = to_device(queue, x), allocate(queue, x.nbytes)
    kernels, missing = {}, {"sub-groups", "inline PTX"}
    for name, options in routes(queue.device).items():
        try:
            kernels[name] = build_kernel(
                queue, "portability/group_total.cl", "group_total", {}, options
            )
            missing.discard(name)
        except BuildError:
            if not options:
                raise
    group = min(group_size(kernel, queue.device) for kernel in kernels.values())

    def launch(name: str) -> cl.Event:
        return kernels[name](queue, (n,), (group,), x_d, total, cl.LocalMemory(4 * group))

    for name in kernels:
        cl.enqueue_fill_buffer(queue, total, np.float32(-1), 0, total.size)
        launch(name)
        benchmarking.verify(
            name, from_device(queue, total, n // group), x.reshape(-1, group).sum(1)
        )

    def time_one(name: str) -> Timing:
        return time_launch(queue, lambda: launch(name), bytes_moved=x.nbytes, repeats=2)

    note = f"Not available here: {', '.join(sorted(missing))}." if missing else ""
    timings = in_turns(kernels, time_one, turns=3)
    return benchmarking.as_sweep(f"One sum for each {group} floats", "", "gb_per_s", timings, note)


@experiment
def driver_ptx(queue: cl.CommandQueue) -> Facts:
    """The "ptx" that the driver makes of `axpy.cl`; None unless its binaries are PTX text."""
    binary = bytes(build(queue, "portability/axpy.cl").binaries[0]).decode(errors="replace")
    entry = re.search(r"(?ms)^[^\n]*\.entry axpy\b.*?^\}", binary)
    ptx = re.sub(r"\n\s*\n", "\n", entry[0]).expandtabs(4) if entry else None
    return Facts(Origin.of(queue.device), "The driver's own output", {"ptx": ptx})


@experiment
def tensor_cores(queue: cl.CommandQueue) -> Sweep:
    """The top FP32 rung, the portable twin of the tensor-core kernel, and the kernel itself."""
    n, rng = benchmarking.by_kind(queue, gpu=4096, cpu=256, simulator=32), np.random.default_rng(16)
    single, half = (Job(queue, op, *op.sample(rng, (n, n, n))) for op in (GEMM, GEMM_FP16))
    top = "packed" if GEMM.rung("packed").configs(single) else "pipelined"
    points = [Point("FP32, top rung", single.time(top))]
    for rung in ("portable_twin", "tensor_cores"):
        if GEMM_FP16.rung(rung).configs(half):
            points.append(Point(f"FP16, {rung.replace('_', ' ')}", half.time(rung)))
    note = f"n = {n}."
    if not has_tensor_cores(queue.device):
        note += " This device has no tensor cores that PTX can reach."
    title = "Matrix multiply on tensor cores"
    return Sweep(Origin.of(queue.device), title, "kernel", "gflop_per_s", tuple(points), note)
