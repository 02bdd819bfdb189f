"""Reads clpeak's results: the text log, both of its XML formats, and its JSON."""

from __future__ import annotations

import dataclasses
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from clawkit.devices.reports.clinfo_fields import number
from clawkit.devices.reports.pasted import clean_text, read_report
from clawkit.errors import ClawkitError

__all__ = ["PeakResult", "parse_clpeak", "read_clpeak"]

_PROPERTIES = {"driver version": "driver", "compute units": "units", "clock frequency": "clock"}
_TESTS = {"global memory bandwidth": "gb_per_s", "single precision compute": "gflop_per_s"}
_HEADING = re.compile(
    r"(?:=== )?(?:(\w+) )?(backend|platform|device)(?: \d+)?(?: ?:(.*)| ===)", re.I
)
_SECTION = re.compile(r"(.*)\(([GT])?(?:BPS|FLOPS|I?OPS|us|ns)\)\W*$", re.IGNORECASE)
_TRANSLATION_LAYERS = ("clvk", "openclon12")
_Run = dict[str, Any]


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
        runs = _from_xml(text[start:])
    elif '"entries"' in text:
        runs = _from_json(text[text.find("{") :])
    else:
        runs = _from_log(text)
    if not any(name in run for run in runs for name in _TESTS.values()):
        raise ClawkitError(
            "The text holds no clpeak result for memory bandwidth or single-precision compute.",
            "Pass the whole output of `clpeak`, or its XML or JSON file. "
            "A clinfo report goes to `clawkit clinfo`.",
        )
    return [_result(run) for run in runs]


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


def _result(run: _Run) -> PeakResult:
    known = {f.name: run[f.name] for f in dataclasses.fields(PeakResult) if run.get(f.name)}
    known.setdefault("device", "unnamed device")
    return PeakResult(
        **known,
        compute_units=number(run.get("units", "")),
        clock_mhz=number(run.get("clock", "")),
    )


def _words(label: str) -> str:
    return " ".join(re.findall("[a-z]+", label.lower()))


def _note_property(run: _Run, label: str, value: str) -> None:
    if name := _PROPERTIES.get(_words(label)):
        run[name] = value.strip()


def _note_figure(run: _Run, test: str, metric: str, value: str, scale: float = 1.0) -> None:
    """Keep the best `float`, `float2`... figure of the two tests that make a roofline."""
    name = next((name for key, name in _TESTS.items() if key in _words(test)), None)
    if name and re.fullmatch(r"float\d*( [SM]T)?", metric.strip()):
        figure = _figure(value) * scale
        if math.isfinite(figure) and figure > run.get(name, 0):
            run[name] = figure


def _figure(written: str) -> float:
    """clpeak prints two decimals, so a comma before the last two digits is a locale's point."""
    found = re.match(r"\s*(\d[\d,.]*(?:e[-+]?\d+)?)(?:\s|$)", written)
    digits = found[1] if found else "nan"
    if re.search(r",\d\d$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    try:
        return float(digits.replace(",", ""))
    except ValueError:
        return math.nan


def _from_log(text: str) -> list[_Run]:
    runs: list[_Run] = []
    context: _Run = {}
    test, scale = "", 1.0
    lines = [line.strip() for line in text.split("\n")]
    if not re.search(r"[.,]\d\d$", lines[-1]):
        lines.pop()  # Cut inside a number.
    for line in (line for line in lines if len(line) < 500):
        if heading := _HEADING.fullmatch(line):
            prefix, kind, value = heading[1], heading[2].lower(), (heading[3] or "").strip()
            test = ""
            if kind == "backend":
                context = {"backend": value or prefix}
            elif kind == "platform":
                context["platform"] = value
            else:
                runs.append(context | {"device": value})
        elif section := _SECTION.match(line):
            test, scale = section[1], 1e3 if (section[2] or "").upper() == "T" else 1.0
            runs = runs or [dict(context)]
        elif runs and ":" in line:
            label, _, value = line.partition(":")
            _note_property(runs[-1], label, value)
            _note_figure(runs[-1], test, label, value, scale)
    return runs


def _from_xml(text: str) -> list[_Run]:
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    runs: list[_Run] = []
    platform, test, scale = "", "", 1.0
    with suppress(ElementTree.ParseError):  # What stands before the damage still counts.
        parser.feed(text)
        for event, node in parser.read_events():
            if event == "end":
                if runs:
                    _note_figure(runs[-1], test, node.get("name", node.tag), node.text or "", scale)
            elif node.tag == "platform":
                platform = node.get("name", "")
            elif node.tag in ("run", "device"):
                names = {key: node.get(key, "").strip() for key in ("backend", "driver")}
                device = node.get("device") or node.get("name", "")
                platform = node.get("platform", platform)
                runs.append(names | {"device": device.strip(), "platform": platform.strip()})
                for label, value in node.items():
                    _note_property(runs[-1], label, value)
            elif node.tag == "prop" and runs:
                _note_property(runs[-1], node.get("name", ""), node.get("value", ""))
            elif node.get("unit"):
                test, scale = node.get("name", node.tag), _scale(node.get("unit"))
    return runs


def _scale(unit: str) -> float:
    return 1e3 if unit.lower() == "tflops" else 1.0


def _from_json(text: str) -> list[_Run]:
    keys = ("backend", "platform", "device", "driver")
    runs: dict[tuple[str, ...], _Run] = {}

    def run_of(entry: dict[str, Any]) -> _Run:
        names = tuple(str(entry.get(key, "")).strip() for key in keys)
        return runs.setdefault(names, dict(zip(keys, names, strict=True)))

    try:
        document = json.JSONDecoder().raw_decode(text)[0]
        for entry in document.get("devices", []):
            for prop in entry.get("props", []):
                _note_property(run_of(entry), prop["k"], prop["v"])
        for entry in document["entries"]:
            figure, scale = str(entry.get("value")), _scale(entry.get("unit", ""))
            _note_figure(run_of(entry), entry["test"], entry["metric"], figure, scale)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ClawkitError(
            f"The text is not a whole clpeak JSON file ({error!r}).",
            "Save it again, or pass clpeak's text output.",
        ) from error
    return list(runs.values())
