"""Reads clpeak's text log, both of its XML formats, and its JSON, each as (label, value) facts."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from clawkit.devices.reports.clinfo_fields import number
from clawkit.devices.reports.pasted import clean_text, read_report
from clawkit.errors import ClawkitError

__all__ = ["PeakResult", "parse_clpeak", "read_clpeak"]

_HEADINGS = ("backend", "platform", "device")
_PROPERTIES = {
    "driver": "driver", "driver version": "driver",
    "compute units": "compute_units", "clock frequency": "clock_mhz",
}  # fmt: skip
_RATES = {"global memory bandwidth": "gb_per_s", "single precision compute": "gflop_per_s"}
_HEADING = re.compile(
    r"(?:=== )?(?:(\w+) )?(backend|platform|device)(?: \d+)?(?: ?:(.*)| ===)", re.I
)
_SECTION = re.compile(r"\([GT]?(?:BPS|FLOPS|I?OPS|us|ns)\)\W*$", re.I)
_TERA = re.compile(r"\bT(?:BPS|FLOPS)\W*$", re.I)
_WIDTH = re.compile(r"float\d*( [SM]T)?")
_TRANSLATION_LAYERS = ("clvk", "openclon12")
_Facts = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class PeakResult:
    """One device in a clpeak log, with the best figure over all vector widths, or None."""

    device: str
    platform: str = ""
    backend: str = "OpenCL"
    driver: str = ""
    compute_units: int | None = None
    clock_mhz: int | None = None
    gb_per_s: float | None = None
    gflop_per_s: float | None = None

    def __str__(self) -> str:
        return f"{self.device} [{self.platform or self.backend}]"


def parse_clpeak(content: str | bytes) -> list[PeakResult]:
    """Every device of every back end in a clpeak log, in order. Other text is refused."""
    text = clean_text(content)
    if (start := text.find("<clpeak")) >= 0:
        results = _gather(_from_xml(text[start:]))
    elif '"entries"' in text:
        results = _gather(_from_json(text[text.find("{") :]))
    else:
        results = _gather(_from_log(text))
    if not any(result.gb_per_s or result.gflop_per_s for result in results):
        raise ClawkitError(
            "The text holds no clpeak result for memory bandwidth or single-precision compute.",
            "Pass the whole output of `clpeak`, or its XML or JSON file. "
            "A clinfo report goes to `clawkit clinfo`.",
        )
    return results


def read_clpeak(path: str | Path) -> list[PeakResult]:
    """`parse_clpeak` for a file of up to 8 MiB."""
    return parse_clpeak(read_report(path))


def choose_result(results: list[PeakResult], name: str | None = None) -> PeakResult:
    """The result to draw a roofline from, among those whose device or platform contains `name`.

    OpenCL comes before other back ends, a native driver before a translation layer, then the
    model with the most FLOP/s. Of identical cards, the first is taken.
    """
    named = [result for result in results if (name or "").casefold() in str(result).casefold()]
    if not named:
        listing = "".join(f"\n  {label}" for label in dict.fromkeys(map(str, results)))
        raise ClawkitError(f"The log has no device {name!r}.", f"Use part of one of:{listing}")
    whole = [result for result in named if result.gb_per_s and result.gflop_per_s]
    if not whole:
        lacking = "single-precision compute" if named[0].gb_per_s else "global memory bandwidth"
        raise ClawkitError(
            f"The log has no {lacking} for {named[0]}: it is cut short, or the test failed.",
            "A roofline needs both: run `clpeak --global-bandwidth --compute-sp`.",
        )

    def merit(result: PeakResult) -> tuple[bool, bool, float]:
        native = result.platform.lower() not in _TRANSLATION_LAYERS
        return result.backend.lower() == "opencl", native, result.gflop_per_s or 0

    best = max(whole, key=merit)
    return next(r for r in whole if (str(r), r.backend) == (str(best), best.backend))


def _gather(facts: _Facts) -> list[PeakResult]:
    """Each heading starts a new run, so no figure is credited to the device before it."""
    runs: list[dict[str, Any]] = [{}]
    rate, scale = "", 1.0
    for label, written in facts:
        run, value = runs[-1], written.strip()
        if label in _HEADINGS:
            outer = _HEADINGS[: _HEADINGS.index(label)]
            runs.append({key: run.get(key) for key in outer} | {label: value or None})
            rate = ""
        elif label == "section":
            rate, scale = _rate_of(value), 1e3 if _TERA.search(value) else 1.0
        elif name := _PROPERTIES.get(_words(label)):
            run[name] = value if name == "driver" else number(value)
        elif rate and _WIDTH.fullmatch(label) and run.get(rate, 0) < _figure(value) * scale < inf:
            run[rate] = _figure(value) * scale
    known = ({key: value for key, value in run.items() if value is not None} for run in runs)
    devices = (run for run in known if run.keys() & {"device", *_RATES.values()})
    return [PeakResult(**{"device": "unnamed device", **run}) for run in devices]


def _words(label: str) -> str:
    return " ".join(re.findall("[a-z]+", label.lower()))


def _rate_of(section: str) -> str:
    return next((rate for test, rate in _RATES.items() if test in _words(section)), "")


def _figure(written: str) -> float:
    """clpeak prints two decimals, so a comma before the last two digits is a locale's point."""
    digits = written.partition(" ")[0]
    if re.search(r",\d\d$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    try:
        return float(digits.replace(",", ""))
    except ValueError:
        return 0.0


def _from_log(text: str) -> _Facts:
    lines = [" ".join(line.split()) for line in text.split("\n")]
    if not re.search(r"[.,]\d\d$", lines[-1]):
        lines.pop()  # Cut inside a number.
    seen: set[str] = set()
    for line in (line for line in lines if len(line) < 500):
        label, _, value = line.partition(":")
        if heading := _HEADING.fullmatch(line):
            seen.clear()
            yield heading[2].lower(), heading[3] or heading[1] or ""
            continue
        if label in seen:  # A device has this once, so a Device line has been trimmed away.
            seen.clear()
            yield "device", ""
        if _rate_of(label) or _words(label) in _PROPERTIES:
            seen.add(label)
        yield ("section", line) if _SECTION.search(line) else (label.strip(), value)


def _from_xml(text: str) -> _Facts:
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    with suppress(ElementTree.ParseError):  # What stands before the damage still counts.
        parser.feed(text)
        for event, node in parser.read_events():
            name = node.get("name", node.tag)
            if event == "start" and node.tag in ("run", *_HEADINGS):
                yield from _device_facts({node.tag: node.get("name", ""), **node.attrib})
            elif event == "start" and node.get("unit"):
                yield "section", f"{name} {node.get('unit')}"
            elif event == "end" and node.tag not in _HEADINGS:
                yield name, node.get("value") or node.text or ""


def _device_facts(attributes: dict[str, Any]) -> _Facts:
    labels = [*_HEADINGS, *(label for label in attributes if _words(label) in _PROPERTIES)]
    return ((label, str(attributes[label])) for label in labels if label in attributes)


def _from_json(text: str) -> _Facts:
    runs: dict[tuple[tuple[str, str], ...], list[tuple[str, str]]] = {}
    try:
        document = json.JSONDecoder().raw_decode(text)[0]
        for entry in [*document.get("devices", []), *document["entries"]]:
            names = {key: entry.get(key, "") for key in (*_HEADINGS, "driver")}
            facts = runs.setdefault(tuple(_device_facts(names)), [])
            facts += [(str(prop["k"]), str(prop["v"])) for prop in entry.get("props", [])]
            facts.append(("section", f"{entry.get('test')} {entry.get('unit')}"))
            facts.append((str(entry.get("metric")), str(entry.get("value"))))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ClawkitError(
            f"The text is not a whole clpeak JSON file ({error!r}).",
            "Save it again, or pass clpeak's text output.",
        ) from error
    return (fact for names, facts in runs.items() for fact in (*names, *facts))
