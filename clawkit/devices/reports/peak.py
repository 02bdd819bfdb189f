"""Peak FP32 rate on paper: compute units × lanes × 2 FLOPs a multiply-add × clock."""

from __future__ import annotations

import re
from dataclasses import dataclass

from clawkit.devices.reports.device_report import DeviceReport

__all__ = ["PeakEstimate", "estimate_peak"]

# FP32 results a clock in one multiprocessor, by compute capability or by its major number.
_NVIDIA_LANES = {
    "1": 8, "2.0": 32, "2.1": 48, "3": 192, "5": 128, "6.0": 64, "6": 128, "7": 64, "8.0": 64,
    "8": 128, "9": 128, "10": 128, "11": 128, "12": 128,
}  # fmt: skip
_BEFORE_GCN = "cedar|redwood|juniper|cypress|barts|turks|caicos|loveland|beavercreek|rv7|sumo|palm"
_IN_PAIRS = "; a lane can also do two multiply-adds at once, so a published peak may be double"
_SLOWEST_REAL_MHZ = 50  # Mobile drivers report 1 or 5 MHz, and Intel's CPU runtime often 0.


@dataclass(frozen=True)
class PeakEstimate:
    """The peak by a report's figures. OpenCL has no query for `lanes`; `why` gives its origin."""

    compute_units: int
    lanes: int
    clock_mhz: int
    why: str

    @property
    def gflop_per_s(self) -> float:
        return self.compute_units * self.lanes * 2 * self.clock_mhz / 1000

    def __str__(self) -> str:
        return (
            f"{self.compute_units} units × {self.lanes} lanes × 2 × {self.clock_mhz} MHz = "
            f"{self.gflop_per_s:,.0f} GFLOP/s ({self.why})"
        )


def estimate_peak(report: DeviceReport) -> PeakEstimate | None:
    """The estimate, or None where the report lacks a figure or the design is unknown to us."""
    if not report.compute_units or (report.clock_mhz or 0) < _SLOWEST_REAL_MHZ:
        return None
    lanes, why = _lanes(report)
    return PeakEstimate(report.compute_units, lanes, report.clock_mhz or 0, why) if lanes else None


def _lanes(report: DeviceReport) -> tuple[int | None, str]:
    name = (report.name or "").lower()
    maker = f"{report.vendor} {report.board_name} {name}".lower()
    if report.type == "CPU":
        why = "two vector pipes a unit; half that if units are hyper-threads"
        return 2 * (report.native_float_width or 0), why
    if report.type != "GPU":
        return None, ""
    if capability := report.compute_capability:
        lanes = _NVIDIA_LANES.get(capability) or _NVIDIA_LANES.get(capability.partition(".")[0])
        return lanes, f"compute capability {capability}"
    if re.search("amd|advanced micro|radeon", maker):
        return _amd_lanes(report, name)
    if "intel" in maker:
        lanes = 16 if min(report.sub_group_sizes or [8]) == 16 else 8
        return lanes, "a unit is one Intel execution unit"
    if name.startswith("apple m"):
        return 128, "a unit is one Apple GPU core; the driver always reports 1000 MHz"
    return None, ""


def _amd_lanes(report: DeviceReport, name: str) -> tuple[int | None, str]:
    twice = _IN_PAIRS if re.search(r"gfx(1[1-9]\d\d|90a|94|95)", name) else ""
    if report.simd_per_unit and report.simd_width and not re.search(_BEFORE_GCN, name):
        lanes = report.simd_per_unit * report.simd_width
        return lanes, f"{report.simd_per_unit} SIMDs of {report.simd_width}{twice}"
    if re.match(r"gfx1\d{3}", name):
        return 128, f"a unit is an RDNA pair of compute units{twice}"
    if not name or re.search(_BEFORE_GCN, name):
        return None, ""
    return 64, f"a unit is one AMD compute unit{twice}"
