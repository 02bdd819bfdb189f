"""The catalogue of real devices, and where one more device stands among them."""

from __future__ import annotations

import math
import re
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path

import yaml

from clawkit import paths, storage
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.peak import estimate_peak
from clawkit.errors import ClawkitError
from clawkit.rounding import format_number

__all__ = ["Entry", "Placement", "load_catalogue", "place"]

CATALOGUE = paths.DATA / "device_fingerprint.yaml"
FORMAT_VERSION = 1
BASES = {
    "clpeak": "measured by clpeak",
    "opencl-benchmark": "measured by OpenCL-Benchmark",
    "clawkit": "measured by clawkit",
    "datasheet": "datasheet",
}
_NOISE = re.compile(
    r"^(pthread|cpu)-([a-z0-9_]+-(avx512-)?)?|\(.*?\)|\[.*?\]|@.*|\d+-cores?|\d+th gen"
    r"|\b(nvidia|amd|intel|mesa|geforce|tesla|radeon|graphics|gpu|cpu|processor|series|le)\b"
)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One device. `basis` says how its two rates were found; None is a value that no source gave.

    `source` is where the rates, driver and compute units come from; `limits_source` and
    `pci_source` are those of the limits and the PCI IDs where they differ.
    """

    name: str
    vendor: str
    kind: str
    basis: str
    gb_per_s: float
    gflop_per_s: float
    reported_name: str | None = None
    platform: str | None = None
    driver: str | None = None
    compute_units: int | None = None
    max_work_group_size: int | None = None
    cache_line_bytes: int | None = None
    local_mem_banks: int | None = None
    pci_ids: tuple[str, ...] | None = None
    source: str
    limits_source: str | None = None
    pci_source: str | None = None

    def to_yaml(self) -> str:
        """This entry as an item of the catalogue's `devices` list."""
        known = {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items() if v}
        return yaml.safe_dump([known], sort_keys=False, allow_unicode=True, width=1000)


@dataclass(frozen=True)
class Placement:
    """Rates among the catalogue's: `slower_*` count the devices below, out of `total`."""

    basis: str
    gflop_per_s: float
    gb_per_s: float | None
    slower_compute: int
    slower_memory: int | None
    total: int
    neighbours: tuple[str, ...]

    def __str__(self) -> str:
        text = f"{format_number(self.gflop_per_s)} GFLOP/s"
        text += f" is more than {self.slower_compute} of {self.total}"
        text += " catalogued devices"
        if self.gb_per_s is not None:
            text += f", and {format_number(self.gb_per_s)} GB/s more than {self.slower_memory}"
        return f"{text} ({self.basis}). Nearest: {', '.join(self.neighbours)}."


@cache
def load_catalogue(path: str | Path = CATALOGUE) -> tuple[Entry, ...]:
    """Every entry of data/device_fingerprint.yaml, or of another file of its format."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    row = None
    try:
        document = yaml.load(storage.read_text(path), loader)
        if document["version"] > FORMAT_VERSION:
            raise ValueError(f"format {document['version']} is newer than this clawkit")
        entries = []
        for row in document["devices"]:
            entry = Entry(**row | {"pci_ids": tuple(row.get("pci_ids") or ()) or None})
            if not (
                entry.source and entry.basis in BASES and entry.gb_per_s > 0 < entry.gflop_per_s
            ):
                raise ValueError("it needs a source, a known basis and two positive rates")
            entries.append(entry)
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
        where = f" at {str(row)[:60]}" if row else ""
        raise ClawkitError(
            f"Cannot read the catalogue {path}{where}: {error}.",
            "Restore the file, or mend the entry; `clawkit fingerprint` prints a valid one.",
        ) from error
    return tuple(entries)


@lru_cache(maxsize=2048)
def _model(name: str) -> str:
    """A name without what drivers add to it, so that two spellings of one model are equal."""
    name = name.lower().replace(" laptop gpu", "m")
    return "".join(re.findall("[a-z0-9]+", _NOISE.sub(" ", name)))


def find_entry(report: DeviceReport) -> Entry | None:
    """The catalogue's entry for this model, if there is exactly one that fits."""
    if report.type == "CPU" and report.compute_units is None:
        return None  # A virtual machine gives the name of a CPU and only some of its cores.
    fitting = [
        entry
        for entry in load_catalogue()
        if None in (entry.compute_units, report.compute_units)
        or entry.compute_units == report.compute_units
    ]
    model = _model(report.board_name or report.name or "")
    found = [entry for entry in fitting if model and _model(entry.name) == model]
    if not found and not report.board_name and report.compute_units:
        found = [entry for entry in fitting if report.name == entry.reported_name]
    return found[0] if len(found) == 1 else None


def place(gflop_per_s: float, gb_per_s: float | None = None, basis: str = "measured") -> Placement:
    """Rank a device by its rates, and name the three entries nearest to it in ratio."""
    if not (gflop_per_s > 0 and (gb_per_s is None or gb_per_s > 0)):
        raise ClawkitError("A device is placed by rates above zero.", "Use measure_roofs(queue).")
    entries = load_catalogue()

    def distance(entry: Entry) -> float:
        memory = math.log(entry.gb_per_s / gb_per_s) if gb_per_s else 0
        return math.hypot(math.log(entry.gflop_per_s / gflop_per_s), memory)

    others = [entry for entry in entries if distance(entry) > 0]
    return Placement(
        basis,
        gflop_per_s,
        gb_per_s,
        sum(entry.gflop_per_s < gflop_per_s for entry in entries),
        sum(entry.gb_per_s < gb_per_s for entry in entries) if gb_per_s else None,
        len(entries),
        tuple(entry.name for entry in sorted(others, key=distance)[:3]),
    )


def place_report(report: DeviceReport) -> Placement | None:
    """Place a device that was not measured: by its model's entry, or else by its peak on paper."""
    if entry := find_entry(report):
        basis = f"the catalogue's {entry.name}, {BASES[entry.basis]}"
        return place(entry.gflop_per_s, entry.gb_per_s, basis)
    estimate = estimate_peak(report)
    return place(estimate.gflop_per_s, basis="estimated on paper") if estimate else None
