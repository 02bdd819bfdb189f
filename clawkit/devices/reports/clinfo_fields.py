"""Each property's label in the three dialects of clinfo, and how its value is written."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from clawkit.devices.reports.device_report import DeviceReport

_Parser = Callable[[str], Any]


def _parser(pattern: str, convert: Callable[..., Any], otherwise: _Parser | None = None) -> _Parser:
    """Converts the groups of `pattern`, where a value starts with it. None stands for unknown."""

    def parse(value: str) -> Any:
        found = re.match(pattern, value, re.IGNORECASE)
        return convert(*found.groups()) if found else otherwise and otherwise(value)

    return parse


# Not an empty value, an ellipsis, or the `<... error -30>` of a query that failed.
text = _parser(r"(?s)(?!(?:\(n/a\)|\[?(?:\.{3,}|…)\]?|<.*(?:error|size mismatch).*)$)(.+)", str)
number = _parser(
    r"(\d{1,3}(?:,\d{3})+|\d{1,20})(?![\d…]|[.,]\d|\.\.)", lambda n: int(n.replace(",", ""))
)
# clinfo gives bytes, but a report that was tidied by hand may give only `4 GiB`.
size = _parser(
    r"(\d{1,9}(?:\.\d+)?) ?([kmg])i?b",
    lambda count, unit: round(float(count) * 1024 ** " kmg".index(unit.lower())),
    number,
)
identifier = _parser(r"(0x[0-9a-f]{1,8}\b|[0-9a-f]{1,8}(?=h\b))", lambda n: int(n, 16), number)
# A short list only: PoCL gives every number up to its group limit as a sub-group size.
numbers = _parser(
    r"([1-9]\d{0,19}+(?:(?:x|,? +)\d{1,20}){0,7}+)(?!,? \d|x)",
    lambda listed: tuple(map(int, re.findall(r"\d+", listed))),
)
flag = _parser(r"(?:CL_)?(?:(yes|true|1)|no|false|0)\b", bool)
_dedicated = _parser(r"(?:CL_)?(?:(local|scratchpad)|global)\b", bool)
_out_of_order = _parser(r"(?=.*CL_QUEUE)(.*OUT_OF_ORDER)?", bool, flag)
_human_native_width = _parser(r"\d+ */ *(\d{1,3})\b", int)
_version = _parser(r"(\d{1,3}\.\d{1,3})", str)


def _type(value: str) -> str | None:
    words = re.findall("[A-Z]+", value.upper())
    return next((kind for kind in ("GPU", "CPU", "ACCELERATOR", "CUSTOM") if kind in words), None)


def _extensions(value: str) -> tuple[str, ...] | None:
    return tuple(re.findall(r"\bcl(?:es)?_\w+", value)) or None


class Field(NamedTuple):
    """Alternative labels are separated by `|`; a raw one is given without its `CL_DEVICE_`."""

    name: str
    parse: _Parser
    raw: str
    human: str = ""
    amd: str = ""


SAME = "="  # AMD's label is the human one.
# fmt: off
FIELDS = (
    Field("platform", text, "CL_PLATFORM_NAME", "Platform Name", SAME),
    Field("name", text, "NAME", "Device Name", "Name"),
    Field("board_name", text, "BOARD_NAME_AMD", "Device Board Name (AMD)", "Board name"),
    Field("type", _type, "TYPE", "Device Type", SAME),
    Field("vendor", text, "VENDOR", "Device Vendor", "Vendor"),
    Field("vendor_id", identifier, "VENDOR_ID", "Device Vendor ID", "Vendor ID|Device ID"),
    Field("pci_device_id", identifier, "PCIE_ID_AMD|ID_INTEL",
          "Device PCI-e ID (AMD)|Device ID (Intel)"),
    Field("opencl_version", text, "VERSION", "Device Version", "Version"),
    Field("opencl_c_version", text, "OPENCL_C_VERSION", "Device OpenCL C Version",
          "Device OpenCL C version"),
    Field("driver", text, "CL_DRIVER_VERSION", "Driver Version", "Driver version"),
    Field("compute_units", number, "MAX_COMPUTE_UNITS", "Max compute units", SAME),
    Field("clock_mhz", number, "MAX_CLOCK_FREQUENCY", "Max clock frequency", SAME),
    Field("compute_capability", _version, "", "Compute Capability (NV)|NVIDIA Compute Capability"),
    Field("capability_major", number, "COMPUTE_CAPABILITY_MAJOR_NV"),
    Field("capability_minor", number, "COMPUTE_CAPABILITY_MINOR_NV"),
    Field("simd_per_unit", number, "SIMD_PER_COMPUTE_UNIT_AMD", "SIMD per compute unit (AMD)"),
    Field("simd_width", number, "SIMD_WIDTH_AMD", "SIMD width (AMD)"),
    Field("sub_group_sizes", numbers, "WARP_SIZE_NV|WAVEFRONT_WIDTH_AMD|SUB_GROUP_SIZES_INTEL",
          "Warp size (NV)|Wavefront width (AMD)|Sub-group sizes (Intel)"),
    Field("native_float_width", number, "NATIVE_VECTOR_WIDTH_FLOAT", "",
          "Native vector width float"),
    Field("native_float_width", _human_native_width, "", "float"),
    Field("max_work_group_size", number, "MAX_WORK_GROUP_SIZE", "Max work group size", SAME),
    Field("max_work_item_sizes", numbers, "MAX_WORK_ITEM_SIZES", "Max work item sizes"),
    *(Field(f"items_{axis}", number, "", f"Max work item size[{axis}]", f"Max work items[{axis}]")
      for axis in range(3)),
    Field("preferred_group_multiple", number,
          "PREFERRED_WORK_GROUP_SIZE_MULTIPLE|CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
          "Preferred work group size multiple|Preferred work group size multiple (device)"
          "|Preferred work group size multiple (kernel)",
          "Kernel Preferred work group size multiple"),
    Field("global_mem_bytes", size, "GLOBAL_MEM_SIZE", "Global memory size", SAME),
    Field("max_alloc_bytes", size, "MAX_MEM_ALLOC_SIZE", "Max memory allocation", SAME),
    Field("unified_memory", flag, "HOST_UNIFIED_MEMORY", "Unified memory for Host and Device",
          SAME),
    Field("cache_bytes", size, "GLOBAL_MEM_CACHE_SIZE", "Global Memory cache size", "Cache size"),
    Field("cache_line_bytes", number, "GLOBAL_MEM_CACHELINE_SIZE",
          "Global Memory cache line size|Global Memory cache line", "Cache line size"),
    Field("base_align_bits", number, "MEM_BASE_ADDR_ALIGN", "Alignment of base address",
          "Alignment (bits) of base address"),
    Field("local_mem_bytes", size, "LOCAL_MEM_SIZE", "Local memory size", SAME),
    Field("local_mem_dedicated", _dedicated, "LOCAL_MEM_TYPE", "Local memory type", SAME),
    Field("local_mem_banks", number, "LOCAL_MEM_BANKS_AMD", "Local memory banks (AMD)"),
    Field("constant_mem_bytes", size, "MAX_CONSTANT_BUFFER_SIZE", "Max constant buffer size",
          "Constant buffer size"),
    Field("images", flag, "IMAGE_SUPPORT", "Image support", SAME),
    Field("compiler", flag, "COMPILER_AVAILABLE", "Compiler Available", "Compiler available"),
    Field("out_of_order", _out_of_order, "QUEUE_PROPERTIES|QUEUE_ON_HOST_PROPERTIES",
          "Out-of-order execution", "Out-of-Order"),
    Field("timer_resolution_ns", number, "PROFILING_TIMER_RESOLUTION",
          "Profiling timer resolution", SAME),
    Field("extensions", _extensions, "EXTENSIONS", "Device Extensions", "Extensions"),
    Field("platform_count", number, "#PLATFORMS", "Number of platforms", SAME),
    Field("device_count", number, "#DEVICES", "Number of devices", SAME),
    # The misspelling is clinfo's.
    Field("offline_count", number, "#OFFDEVICES",
          "Number of offine devices (AMD)|Number of offline devices (AMD)"),
    # Known only so that they end the value before them, or are not taken for a shorter label.
    Field("", text, "", "Platform Vendor|Device Profile|Device Topology|Device UUID"
          "|Device Numeric Version|Device Extensions with Version|Device OpenCL C all versions"
          "|Device OpenCL C Numeric Version|Max work group size (AMD)|Local memory size per CU"),
)
# fmt: on


def _by_label(labels: Callable[[Field], str]) -> dict[str, Field]:
    return {label: field for field in FIELDS for label in labels(field).split("|") if label}


HUMAN = _by_label(lambda field: field.human)
AMD = _by_label(lambda field: field.human if field.amd == SAME else field.amd)
RAW = {
    label if label.startswith(("CL_", "#")) else f"CL_DEVICE_{label}": field
    for label, field in _by_label(lambda field: field.raw).items()
}


def make_report(values: dict[str, Any]) -> DeviceReport:
    """A report from parsed fields, joining those that a dialect gives in pieces."""
    whole = dict(values)
    axes = [values.get(f"items_{axis}") for axis in range(3)]
    if None not in axes:
        whole["max_work_item_sizes"] = tuple(axes)
    major, minor = values.get("capability_major"), values.get("capability_minor")
    if major is not None and minor is not None:
        whole["compute_capability"] = f"{major}.{minor}"
    return DeviceReport(**{f.name: whole.get(f.name) for f in dataclasses.fields(DeviceReport)})


def report_from_raw(written: dict[str, str]) -> DeviceReport:
    """A report from values as `--raw` prints them, by label. A field's first label counts most."""
    parsed = [(f.name, f.parse(written.get(label, "").strip())) for label, f in RAW.items()]
    return make_report({name: value for name, value in reversed(parsed) if value is not None})
