"""A device report in plain words: each property that matters, and what it limits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.peak import estimate_peak


class Line(NamedTuple):
    label: str
    value: str | None
    meaning: str


def format_bytes(count: int) -> str:
    for unit, size in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if count >= size:
            return f"{count / size:.4g} {unit}"
    return f"{count} bytes"


def _either(yes: str = "yes", no: str = "no") -> Callable[[bool], str]:
    return lambda value: yes if value else no


def explain(r: DeviceReport) -> list[Line]:
    """The same lines in the same order for every device; a value is None where unknown."""
    peak = estimate_peak(r)
    sub_groups = r.offers("cl_khr_subgroups", "cl_intel_subgroups")
    # fmt: off
    rows: list[tuple[str, Any, Callable[[Any], str], str]] = [
        ("Platform", r.platform, str, "The driver. One context never spans two platforms."),
        ("Type", r.type, str, "A CPU has a few fast cores, a GPU many slow lanes."),
        ("Driver", r.driver, str, "Cached binaries and tuning results hold for this version only."),
        ("OpenCL", r.opencl_version, str, "The host API. In 3.0 most of 2.x is optional."),
        ("Kernel language", r.opencl_c_version, str, "The newest that lacks nothing older."),
        ("Compute units", r.compute_units, str,
         "A work-group runs on one, so launch at least this many groups. Not a measure of speed."),
        ("Clock", r.clock_mhz or None, "{} MHz".format, "Nominal; the real one follows the load."),
        ("Peak FP32 on paper", peak, lambda p: f"{p.gflop_per_s:,.0f} GFLOP/s", f"{peak}."),
        ("Largest work-group", r.max_work_group_size, str,
         "Work-items in one group, all dimensions multiplied. A kernel's own limit can be lower."),
        ("Per dimension", r.max_work_item_sizes, lambda sizes: " × ".join(map(str, sizes)),
         "Each dimension of a group has its own limit too."),
        ("Group size multiple", r.preferred_group_multiple, str,
         "A hint at how many work-items run side by side; other group sizes may leave lanes idle."),
        ("Global memory", r.global_mem_bytes, format_bytes, "All buffers together."),
        ("Largest buffer", r.max_alloc_bytes, format_bytes,
         "One allocation. Split an array that is larger."),
        ("Shares host memory", r.unified_memory, _either(),
         "If it does, mapping can avoid a copy; if not, data crosses a bus."),
        ("Cache", r.cache_bytes or None, format_bytes,
         "Which level is reported differs by driver."),
        ("Cache line", r.cache_line_bytes or None, format_bytes,
         "Memory moves in lines, so neighbouring work-items should read neighbouring addresses."),
        ("Sub-buffer alignment", r.base_align_bits, lambda bits: format_bytes(bits // 8),
         "A sub-buffer starts at a multiple of this. clinfo gives it in bits."),
        ("Local memory", r.local_mem_bytes, format_bytes,
         "The scratch space that one work-group shares: it caps a tile."),
        ("Local memory is", r.local_mem_dedicated, _either("dedicated", "ordinary memory"),
         "Copying into it pays mainly where it is dedicated."),
        ("Local memory banks", r.local_mem_banks or None, str,
         "Strides that share a factor with this collide."),
        ("Constant buffer", r.constant_mem_bytes, format_bytes, "The largest `constant` argument."),
        ("FP64", r.offers("cl_khr_fp64", "cl_amd_fp64"), _either(),
         "Without it, a kernel that uses `double` does not build."),
        ("FP16 arithmetic", r.offers("cl_khr_fp16"), _either(),
         "Storing halves with vload_half and vstore_half works without it."),
        ("Sub-group extension", sub_groups, _either(), "Lanes exchange values without a barrier."),
        ("SPIR-V extension", r.offers("cl_khr_il_program"), _either(),
         "Kernels can be shipped compiled."),
        ("Images", r.images, _either(), "Reads with filtering and edge handling."),
        ("Compiler", r.compiler, _either(), "Without one, only binaries can be loaded."),
        ("Out-of-order queues", r.out_of_order, _either(),
         "Commands may be reordered; overlap is not promised."),
        ("Timer resolution", r.timer_resolution_ns, "{} ns".format,
         "The step of event time stamps; 0 means that the driver does not say."),
    ]
    # fmt: on
    return [Line(label, None if v is None else show(v), why) for label, v, show, why in rows]
