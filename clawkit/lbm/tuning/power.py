"""A GPU's power draw and throttling, from its vendor's tool. OpenCL has no such query."""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import pyopencl as cl

from clawkit.devices.discovery import device_kind

# The bits of nvidia-smi's throttle reasons that mean a clock held below what the work asks for.
_NVIDIA_REASONS = {0x4: "power cap", 0x8: "hardware", 0x60: "temperature", 0x80: "power brake"}


@dataclass(frozen=True)
class Reading:
    """`throttling` names the reasons: "none" if there are none, None if the tool does not say."""

    watts: float | None = None
    throttling: str | None = None


def under_load(device: cl.Device, work: Callable[[], object], seconds: float = 1.6) -> Reading:
    """Repeat `work`, and read the card once its average over the last second has settled."""
    if read(device).watts is None:
        return Reading()

    def sample() -> list[Reading]:
        time.sleep(0.75 * seconds)
        end, readings = time.perf_counter() + 0.25 * seconds, [read(device)]
        while time.perf_counter() < end:
            readings.append(read(device))
        return readings

    with ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sample)
        while not sampling.done():
            work()
    watts = [reading.watts for reading in sampling.result() if reading.watts is not None]
    said = [reading.throttling for reading in sampling.result() if reading.throttling]
    throttling = next((reason for reason in said if reason != "none"), "none" if said else None)
    return Reading(statistics.median(watts) if watts else None, throttling)


def read(device: cl.Device) -> Reading:
    """One reading; empty where there is no tool, or the card cannot be told from others."""
    vendor = device.vendor.lower() if device_kind(device) == "gpu" else ""
    if "nvidia" in vendor:
        query = "--query-gpu=pci.bus,power.draw,clocks_throttle_reasons.active"
        text = _output("nvidia-smi", query, "--format=csv,noheader,nounits")
        return parse_nvidia(text, _bus(lambda: device.pci_bus_id_nv))
    if "amd" in vendor or "advanced micro" in vendor:
        asked = "rocm-smi", "--showbus", "--showpower", "--json"
        text = _output(*asked, "--showmetrics") or _output(*asked)
        return parse_rocm(text, _bus(lambda: device.topology_amd.bus))
    return Reading()


def parse_nvidia(text: str, bus: int | None) -> Reading:
    rows = [[field.strip() for field in line.split(",")] for line in text.strip().splitlines()]
    with suppress(ValueError):
        ((_, watts, flags),) = [row for row in rows if len(rows) == 1 or int(row[0], 16) == bus]
        if not flags.startswith("0x"):
            return Reading(float(watts))
        reasons = [reason for bits, reason in _NVIDIA_REASONS.items() if int(flags, 16) & bits]
        return Reading(float(watts), ", ".join(reasons) or "none")
    return Reading()


def parse_rocm(text: str, bus: int | None) -> Reading:
    with suppress(ValueError, LookupError, AttributeError):
        cards = [card for name, card in json.loads(text).items() if name.startswith("card")]
        (card,) = [
            c for c in cards if len(cards) == 1 or int(c["PCI Bus"].split(":")[1], 16) == bus
        ]
        watts = [value for key, value in card.items() if key.endswith("Package Power (W)")]
        status = str(card.get("throttle_status", ""))
        throttling = ("none" if status == "0" else f"status {status}") if status.isdigit() else None
        return Reading(float(watts[0]), throttling)
    return Reading()


def _bus(query: Callable[[], int]) -> int | None:
    with suppress(cl.Error, AttributeError):
        return query() & 0xFF
    return None


def _output(tool: str, *arguments: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if path := shutil.which(tool):
            command = [path, *arguments]
            done = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
            return done.stdout
    return ""
