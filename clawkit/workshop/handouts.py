"""Preparing a room: the student copy, and a device for each seat."""

from __future__ import annotations

from pathlib import Path

from clawkit import storage
from clawkit.errors import ClawkitError
from clawkit.learn import workcopy
from clawkit.workshop.syllabus import Syllabus

_HANDING_IN = """
## Starting

In the course's checkout, run `python start.py lab FOLDER`, where FOLDER is this folder; if clawkit
is installed, run `clawkit lab` in this folder.

## Handing in

In a JupyterLab terminal, with your own name in place of NAME:

    clawkit doctor --json > NAME-doctor.json
    clawkit progress --out NAME-progress.json
"""
_NO_LOCK = """
This copy does not offer the exercises' solutions. That is a courtesy and no exam lock: they are
in the clawkit package, where anyone can read them.
"""


def export(
    syllabus: Syllabus, folder: Path, *, solutions: bool = False, recording: Path | None = None
) -> workcopy.Changes:
    """Write a working copy of the syllabus's lessons, with its timetable."""
    text = syllabus.timetable() + _HANDING_IN + ("" if solutions else _NO_LOCK)
    extras = {"SYLLABUS.md": text.encode()}
    if recording:
        files = sorted(recording.glob("*.json"))
        if not files:
            raise ClawkitError(
                f"{recording} holds no recording.", "Make one with `clawkit record --out FOLDER`."
            )
        for file in files:
            storage.read_json(file, "measurement", 1)
            extras[f"recording/{file.name}"] = file.read_bytes()
    selection = {"lessons": syllabus.lessons, "hide_solutions": not solutions}
    return workcopy.update(folder, selection, extras)


def take_seat(number: int, among: str | None = None) -> str:
    """Save the device of seat `number` as this learner's pick, and return its key."""
    from clawkit.devices.discovery import device_key, list_devices
    from clawkit.devices.selection import choose_device, save_pick

    best = choose_device(among)
    # One driver's devices of one type: another driver may offer the same cards again.
    peers = [d for d in list_devices() if (d.platform, d.type) == (best.platform, best.type)]
    if among:
        peers = [d for d in peers if among.casefold() in device_key(d).casefold()] or peers
    device = choose_device(device_key(peers[(number - 1) % len(peers)]))
    save_pick(device)
    return device_key(device)
