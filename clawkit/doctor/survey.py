"""What OpenCL offers, asked in a child process: a broken driver can crash even the listing."""

from __future__ import annotations

import ctypes
import faulthandler
import json
import subprocess
import sys
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from clawkit import paths
from clawkit.doctor import driver_files
from clawkit.errors import ClawkitError, ClawkitWarning

LISTING_DEADLINE_SECONDS = 90
_MARK = "clawkit-survey:"


@dataclass(frozen=True)
class Survey:
    """`failure` is "", or the step that failed: "import" or "listing", with its `detail`."""

    failure: str = ""
    detail: str = ""
    devices: list[dict[str, Any]] = field(default_factory=list)
    empty_platforms: list[str] = field(default_factory=list)
    unloadable: dict[str, str] = field(default_factory=dict)
    chosen: str | None = None
    refusal: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    foreign_loader: str = ""


def survey(
    *, probing: bool, device: str | None = None, variables: Mapping[str, str] | None = None
) -> Survey:
    """List the devices; with `probing`, also try each and make the course's choice."""
    child = subprocess.run(
        [sys.executable, "-m", "clawkit.doctor.survey", json.dumps([probing, device])],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env=paths.child_environment() | dict(variables or {}),
    )
    for line in child.stdout.splitlines():
        if line.startswith(_MARK):
            return Survey(**json.loads(line.removeprefix(_MARK)))
    last_words = child.stderr.strip()[-600:]
    if last_words.startswith("Timeout"):
        return Survey("listing", f"no answer within {LISTING_DEADLINE_SECONDS} s")
    return Survey("listing", f"exit status {child.returncode} {last_words}".strip())


def _survey_here(probing: bool, wanted: str | None) -> Survey:
    faulthandler.dump_traceback_later(LISTING_DEADLINE_SECONDS, exit=True)
    try:
        import pyopencl as cl
    except (ImportError, OSError) as error:
        return Survey("import", str(error))
    from clawkit.devices.discovery import device_key, device_kind, list_devices
    from clawkit.devices.origin import Origin
    from clawkit.devices.probe import probe
    from clawkit.devices.selection import choose_device

    listed = list_devices()
    try:
        platforms = {platform.name for platform in cl.get_platforms()}
    except cl.Error:
        platforms = set()
    empty = sorted(platforms - {device.platform.name for device in listed})
    devices: list[dict[str, Any]] = [
        {
            "key": device_key(device),
            "name": origin.device,
            "platform": origin.platform,
            "kind": device_kind(device),
            "driver": origin.driver,
        }
        for device, origin in zip(listed, map(Origin.of, listed), strict=True)
    ]
    faulthandler.cancel_dump_traceback_later()  # Each probe has a deadline of its own.
    if not probing:
        return Survey(devices=devices)
    for device, entry in zip(listed, devices, strict=True):
        outcome = probe(device, fresh=True)
        entry.update(asdict(outcome), works=outcome.works)
    chosen, refusal = None, []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ClawkitWarning)
        try:
            if any(entry["works"] for entry in devices):
                chosen = device_key(choose_device(wanted))
        except ClawkitError as error:
            refusal = [error.cause, error.remedy]
    notes = [str(note.message) for note in caught if note.category is ClawkitWarning]
    loader = driver_files.foreign_loader()
    return Survey("", "", devices, empty, _unloadable(), chosen, refusal, notes, loader)


def _unloadable() -> dict[str, str]:
    """Why each library that the loader was told of does not open. The loader itself is silent."""
    reasons = {}
    for entry in driver_files.registrations() if sys.platform == "linux" else []:
        try:
            if entry.read and entry.library:
                ctypes.CDLL(entry.library)
            elif entry.read:
                reasons[entry.source] = "the file is empty or cannot be read"
        except OSError as error:
            reasons[entry.source] = str(error).replace("\r", r"\r")
    return reasons


if __name__ == "__main__":
    print(f"\n{_MARK}{json.dumps(asdict(_survey_here(*json.loads(sys.argv[1]))))}", flush=True)
