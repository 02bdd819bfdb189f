"""`clinfo --json`, which is often not JSON: cut short, or with a driver's warnings inside."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from clawkit.devices.reports.clinfo_fields import report_from_raw
from clawkit.devices.reports.device_report import DeviceReport

_START = re.compile(r'"(?:platforms|devices|online)"\s*:\s*\[|"CL_(?:DEVICE|PLATFORM)_\w+"\s*:')
_EMPTY = re.compile(r'\{\s*"?platforms"?\s*:\s*\[\s*\]\s*[,}]')
# A number counts only with the comma or bracket after it: without, it may have been cut.
_TOKEN = re.compile(
    r'"((?:[^"\\]|\\.)*+)("?)(\s*:)?|([{}\[\]])|(?<![\w.])(\d++|true|false)(?=\s*[,}\]])', re.DOTALL
)
_LISTED = re.compile(r"\{\d+\.\d+: ([^\n]+)\n")
_DEEPEST = 32
_Path = tuple[str | int, ...]


def read_json_report(text: str) -> list[DeviceReport] | None:
    """The devices, or None if `text` holds no report in this format."""
    if _EMPTY.search(text):
        return []
    start = _START.search(text)
    if not start:
        return None
    # With -l, some versions print a bare name in place of a device's properties.
    text = _LISTED.sub(lambda m: f'{{"CL_DEVICE_NAME": {json.dumps(m[1])}', text[start.start() :])
    owners: dict[_Path, dict[str, str]] = {}
    for path, value in _scalars(text):
        at = next((at for at, key in enumerate(path) if str(key).startswith("CL_")), None)
        if at is not None and not {"raw", "offline"} & set(path):
            raw, label = owners.setdefault(path[:at], {}), str(path[at])
            raw[label] = "" if value is None else f"{raw.get(label, '')} {value}"
    platforms = {path[1:]: raw for path, raw in owners.items() if path[:1] == ("platforms",)}
    devices = [
        report_from_raw(platforms.get(path[1:2], {}) | raw)
        for path, raw in owners.items()
        if any(label.startswith("CL_DEVICE_") for label in raw)
    ]
    return devices if devices or platforms else None


def _scalars(text: str) -> Iterator[tuple[_Path, str | None]]:
    """Each value with the keys and indices that lead to it, then None for a list that is cut."""
    path: list[str | int] = [""]  # The opening brace is behind us.
    for token in _TOKEN.finditer(text):
        string, closed, colon, bracket, word = token.groups()
        if (string is not None and not closed) or not 0 < len(path) <= _DEEPEST:
            break
        if colon:
            path[-1] = _unescape(string).strip()
        elif bracket in ("{", "["):
            path.append(0 if bracket == "[" else "")
        else:
            if bracket:
                path.pop()
            else:
                yield tuple(path), word or _unescape(string)
            path[-1:] = [key + 1 if isinstance(key, int) else "" for key in path[-1:]]
    if path and isinstance(path[-1], int):
        yield tuple(path), None


def _unescape(string: str) -> str:
    string = string.replace("\n", "")  # A console wraps the one long line wherever it must.
    try:
        return str(json.loads(f'"{string}"', strict=False))
    except ValueError:
        return string
