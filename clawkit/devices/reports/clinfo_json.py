"""`clinfo --json`, which is often not JSON: cut short, or with a driver's warnings inside."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from clawkit.devices.reports.clinfo_fields import RAW, make_report
from clawkit.devices.reports.device_report import DeviceReport

_START = re.compile(r'"(?:platforms|devices|online)"\s*:\s*\[|"CL_(?:DEVICE|PLATFORM)_\w+"\s*:')
_EMPTY = re.compile(r'\{\s*"?platforms"?\s*:\s*\[\s*\]\s*[,}]')
# A number counts only with the comma or bracket after it: without, it may have been cut.
_TOKEN = re.compile(
    r'"((?:[^"\\]|\\.)*+)("?)(\s*:)?|([{}\[\]])|(?<![\w.])(\d++|true|false)(?=\s*[,}\]])', re.DOTALL
)
_LISTED = re.compile(r"\{\d+\.\d+: ([^\n]+)\n")
_DEEPEST = 32


def read_json_report(text: str) -> list[DeviceReport] | None:
    """The devices, or None if `text` holds no report in this format."""
    if _EMPTY.search(text):
        return []
    start = _START.search(text)
    if not start:
        return None
    # With -l, some versions print a bare name in place of a device's properties.
    root = _salvage(_LISTED.sub(_as_property, text[start.start() :]))
    names = [_property(entry, "CL_PLATFORM_NAME") for entry in _items(root.get("platforms"))]
    groups = _items(root.get("devices")) or [root]
    devices = [
        _report(entry, names[index] if index < len(names) else None)
        for index, group in enumerate(groups)
        for entry in _devices_in(group)
    ]
    return devices if devices or any(names) else None


def _as_property(listed: re.Match[str]) -> str:
    return f'{{"CL_DEVICE_NAME": {json.dumps(listed[1])}'


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _property(entry: Any, label: str) -> Any:
    if not isinstance(entry, dict) or label not in entry:
        return None
    return RAW[label].parse(_flat(entry[label]).strip())


def _devices_in(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and any(key.startswith("CL_DEVICE_") for key in node):
        yield node
    elif isinstance(node, dict):
        yield from _devices_in(node.get("online"))
    else:
        for item in _items(node):
            yield from _devices_in(item)


def _report(entry: dict[str, Any], platform: str | None) -> DeviceReport:
    values: dict[str, Any] = {"platform": platform}
    for label, known in RAW.items():
        if values.get(known.name) is None:
            values[known.name] = _property(entry, label)
    return make_report(values)


def _flat(value: Any) -> str:
    """A value as `--raw` would print it."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key.strip() != "raw"]
    return " ".join(map(_flat, value)) if isinstance(value, list) else str(value)


def _salvage(text: str) -> dict[str, Any]:
    """The members of an object whose opening brace is behind us, as far as they can be read."""
    root: dict[str, Any] = {}
    stack: list[Any] = [root]
    key = None
    for token in _TOKEN.finditer(text):
        string, closed, colon, bracket, word = token.groups()
        if string is not None and not closed:
            break
        if colon:
            key = _unescape(string)
        elif bracket in ("}", "]"):
            stack.pop()
        else:
            value: Any = {"{": dict, "[": list}[bracket]() if bracket else word or _unescape(string)
            if isinstance(stack[-1], list):
                stack[-1].append(value)
            elif key is not None:
                stack[-1][key], key = value, None
            if bracket:
                stack.append(value)
        if not 0 < len(stack) <= _DEEPEST:
            break
    return root


def _unescape(string: str) -> str:
    string = string.replace("\n", "")  # A console wraps the one long line wherever it must.
    try:
        return str(json.loads(f'"{string}"', strict=False))
    except ValueError:
        return string
