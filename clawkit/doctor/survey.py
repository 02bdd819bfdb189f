"""What OpenCL offers, asked in a child process: a broken driver can crash even the listing."""

from __future__ import annotations

import ctypes
import sys
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from clawkit import paths
from clawkit.child import Channel, Child, ChildDied, ChildSilent
from clawkit.doctor import driver_files
from clawkit.errors import ClawkitError, ClawkitWarning

LISTING_DEADLINE_SECONDS = 90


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
    environment = paths.child_environment() | dict(variables or {})
    with Child(_answer, probing, device, environment=environment) as child:
        try:
            listed = child.receive(LISTING_DEADLINE_SECONDS)
            # Each probe has a deadline of its own.
            return child.receive() if probing and not listed.failure else listed
        except ChildSilent:
            return Survey("listing", f"no answer within {LISTING_DEADLINE_SECONDS} s")
        except ChildDied as died:
            return Survey("listing", f"{died.cause} {child.last_words()}".strip())


def _answer(channel: Channel, probing: bool, wanted: str | None) -> None:
    """Sends the listing, and then with `probing` the whole survey."""
    sys.path.insert(0, "")  # As in a notebook, a file in this folder can hide a package.
    try:
        import pyopencl as cl
        import pyopencl.version  # A folder of .icd files alone would pass for the package.
    except (ImportError, OSError) as error:
        channel.send(Survey("import", str(error)))
        return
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
    channel.send(Survey(devices=devices))
    if not probing:
        return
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
    channel.send(Survey("", "", devices, empty, _unloadable(), chosen, refusal, notes, loader))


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
