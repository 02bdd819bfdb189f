"""clinfo's line formats: human, `--raw`, `-l`, and that of AMD's tool of the same name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from clawkit.devices.reports.clinfo_fields import AMD, HUMAN, RAW, Field, make_report, number
from clawkit.devices.reports.device_report import DeviceReport


def _any_of(labels: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))


_RAW = re.compile(r"(\[[^\]\s]*/\s*(?:\d+|\*)\])?\s*(#[A-Z]+|CL_\w+)(?:\s*:|\s|$)(.*)")
_AMD = re.compile(rf"({_any_of(AMD)}) ?:(.*)")
_HUMAN = re.compile(rf"({_any_of(HUMAN)})(?:(:?\s+)(.*)|$)")
_LISTED = re.compile(r"[-`'‘’+|–—└├─\\ \t]*(Platform|Device) #\d+: *(.*)")
_RAW_LISTED = re.compile(r"(\d{1,3})(\.\d{1,3})?: +(\S.*)")
_JOINED = re.compile(rf" (?=(?:{_any_of([*HUMAN, 'clCreateContextFromType'])})[ (])")
_NO_PLATFORM = re.compile(r"(ERROR: )?clGetPlatformIDs ?\(-1001\)")
_OTHER_TOOL = re.compile(r"ROCk module|HSA (System Attributes|Agents)|Agent \d+$|=+NVSMI")
# A device has each of these once, so a repeat starts the next even in a report that grep thinned.
_IDENTIFYING = {"name", "board_name", "type", "compute_units", "global_mem_bytes"}
_OPENERS = {"human": "name", "amd": "type"}


@dataclass
class Reading:
    """The state of one pass over the lines. `recognised` says that they are a report at all."""

    recognised: bool = False
    announced: int | None = None
    platforms: int | None = None
    cut_field: str = ""
    _blocks: list[dict[str, Any]] = field(default_factory=list)
    _listed: list[DeviceReport] = field(default_factory=list)
    _open: dict[str, Any] | None = None
    _platform: str | None = None
    _headings: list[str | None] = field(default_factory=list)
    _listed_platform: tuple[str, str] | None = None
    _name_indent: int | None = None
    _echoes: bool = False
    _ignoring: bool = False
    _weak_signs: set[str] = field(default_factory=set)

    @property
    def devices(self) -> list[DeviceReport]:
        """Where `clinfo -l` and the full report were pasted together, each device counts once."""
        full = [make_report(block) for block in self._blocks if _IDENTIFYING & block.keys()]
        named = {(device.platform, device.name) for device in full}
        return [d for d in self._listed if (d.platform, d.name) not in named] + full

    def read(self, line: str, unfinished: bool) -> None:
        """Take one line. An `unfinished` one may have lost the end of its value."""
        indent, line = len(line) - len(line.lstrip()), line.strip()
        if not line:
            return
        # At its end clinfo names each device again, under every way of making a context.
        if self._echoes and line.startswith(("Platform Name", "Device Name")):
            return
        if line.startswith("clCreateContextFromType"):
            self._echoes = True
        elif line.startswith(("ICD loader", "Number of", "Device ")) or "clinfo" in line:
            self._echoes = False
        if found := _RAW.match(line):
            if known := RAW.get(found[2]):
                self.recognised |= bool(found[1])
                self._take(known, found[3], "raw", unfinished, found[1])
        elif found := _AMD.match(line):
            self._take_amd(AMD[found[1]], found[2], unfinished)
        elif found := _HUMAN.match(line):
            self._take_human(found, indent, unfinished)
        elif found := _LISTED.match(line):
            self._take_listed(found[1] == "Platform", "", found[2])
        elif found := _RAW_LISTED.match(line):
            self._take_listed(not found[2], found[1], found[3])
        elif _NO_PLATFORM.match(line):
            self.recognised, self.platforms = True, self.platforms or 0
        elif _OTHER_TOOL.match(line):
            self._open, self._ignoring = None, True

    def _take_amd(self, known: Field, value: str, unfinished: bool) -> None:
        # Labels such as "Name:" and "Device Type:" are common to many tools' output.
        if known.name == "type" and "CL_DEVICE_TYPE" not in value:
            return
        common = known.name in ("name", "vendor", "vendor_id", "opencl_version", "driver")
        stray = self._open is None or known.name in self._open
        if common and stray and not (known.name == "name" and self._names_only()):
            return
        self.recognised |= known.name == "type"
        self._take(known, value, "amd", unfinished)

    def _names_only(self) -> bool:
        """Whether the report is what `grep Name` leaves of one."""
        bare = all(block.keys() <= {"platform", "tag", "name"} for block in self._blocks[-2:])
        return bare and self.recognised and self._platform is not None

    def _take_human(self, found: re.Match[str], indent: int, unfinished: bool) -> None:
        known, gap = HUMAN[found[1]], found[2] or ""
        if known.name == "name":
            # The repeats are indented further, which still tells them apart after grep.
            if self._name_indent and indent == self._name_indent + 2:
                return
            self._name_indent = indent
        if ":" not in gap and len(gap.expandtabs()) > 7 and known.name in _IDENTIFYING:
            self.recognised = True  # Values in a column of their own are clinfo's layout.
        self._take(known, found[3] or "", "human", unfinished)

    def _take_listed(self, is_platform: bool, index: str, name: str) -> None:
        if is_platform:
            self._listed_platform = index, name.strip()
            self.recognised |= not index
        elif self._listed_platform and self._listed_platform[0] == index:
            self._listed.append(DeviceReport(self._listed_platform[1], name.strip() or None))
            self.recognised = True

    def _take(
        self, known: Field, written: str, dialect: str, unfinished: bool, tag: str | None = None
    ) -> None:
        name, written = known.name, written.strip()
        value = known.parse(written)
        if unfinished and value is not None and _may_be_cut(name, written):
            self.cut_field, value = name, None
        if value is not None and name:
            self._weak_signs.add(name)
            telling = self._weak_signs & {"compute_units", "max_work_group_size", "platform"}
            self.recognised |= len(self._weak_signs) >= 3 and bool(telling)
        if name in ("platform", "platform_count", "device_count", "offline_count"):
            self._take_heading(name, value)
        elif name and not self._ignoring:
            block = self._open
            if (
                block is None
                or block["tag"] != tag
                or name == _OPENERS.get(dialect)
                or (name in _IDENTIFYING and name in block)
            ):
                block = self._open = {"platform": self._owner(), "tag": tag}
                self._blocks.append(block)
            if block.get(name) is None:
                block[name] = value

    def _owner(self) -> str | None:
        """The last platform named, unless it only ends the opening list of all platforms."""
        if len(self._headings) > 1 and self._headings.count(self._platform) == 1:
            self._platform = None
        self._headings = []
        return self._platform

    def _take_heading(self, name: str, value: Any) -> None:
        if name != "platform" and value is None:
            return
        self._open, self._ignoring = None, name == "offline_count"
        self._headings = [*self._headings[-64:], value] if name == "platform" else []
        if name == "platform":
            self._platform = value
        elif name == "platform_count":
            self.recognised, self.platforms = True, value
            self._platform = self._name_indent = None
        elif name == "device_count":
            self.announced = (self.announced or 0) + value
            self.recognised |= self._platform is not None


def _may_be_cut(name: str, written: str) -> bool:
    """Whether a value at the very end of the text could be the start of a longer one."""
    if name in ("extensions", "max_work_item_sizes", "sub_group_sizes"):
        return True
    if not re.fullmatch(r"(0x)?[0-9a-f]+", written) or name.endswith("_count"):
        return False
    whole = {"max_work_group_size": 64, "local_mem_bytes": 1024, "global_mem_bytes": 2**20}
    return name not in whole or (number(written) or 1) % whole[name] != 0


def _lines(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if " Device Name " in line and " Device Vendor " in line:  # A web page joined the lines.
            yield from _JOINED.split(line)
        else:
            yield line


def read_lines(text: str) -> Reading:
    reading = Reading()
    *lines, last = _lines(text)
    for line in lines:
        reading.read(line, unfinished=False)
    reading.read(last, unfinished=last == last.rstrip())
    return reading
