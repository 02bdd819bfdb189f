"""Choosing the device: one rule for every notebook and command."""

from __future__ import annotations

import os
import warnings
from contextlib import suppress
from pathlib import Path

import pyopencl as cl

from clawkit import paths, storage
from clawkit.devices.discovery import device_from_key, device_key, device_kind, list_devices
from clawkit.devices.probe import probe
from clawkit.devices.requirements import Requirements, shares_host_memory
from clawkit.errors import ClawkitError, ClawkitWarning

__all__ = ["choose_device", "forget_pick", "save_pick"]


def choose_device(
    name: str | cl.Device | None = None, requirements: Requirements | None = None
) -> cl.Device:
    """The device to use.

    The first of these decides: `name` (part of a device's or its platform's name),
    `CLAWKIT_DEVICE`, `PYOPENCL_CTX`, the saved pick, the best working device. `requirements`
    are an explicit argument too: they pass over a variable or a pick that does not meet them.
    """
    if isinstance(name, cl.Device):
        return name if requirements is None else _best([name], requirements)
    devices = list_devices()
    if not devices:
        raise ClawkitError(
            "No OpenCL device was found.",
            "Run `clawkit doctor`: it finds out why, and says how to get one.",
        )
    needs = requirements or Requirements()
    if name:
        return _best(_named(devices, name, "The name"), needs)
    if not needs.fastest:
        standing = _standing_choice(devices)
        if standing and (requirements is None or any(not needs.unmet(d) for d in standing)):
            return _best(standing, needs)
    return _best(devices, needs)


def save_pick(device: cl.Device) -> None:
    """Make `device` the choice of every later notebook and command."""
    storage.write_json(_pick_path(), "pick", 1, {"device": device_key(device)})


def forget_pick() -> None:
    """Go back to the best working device."""
    _pick_path().unlink(missing_ok=True)


def saved_pick() -> str | None:
    """The key of the saved device; None if there is none, or its file cannot be read."""
    with suppress(ClawkitError):
        return _read_pick()
    return None


def _read_pick() -> str:
    return str(storage.read_json(_pick_path(), "pick", 1).get("device"))


def _pick_path() -> Path:
    return paths.home() / "device.json"


def _standing_choice(devices: list[cl.Device]) -> list[cl.Device]:
    if name := os.environ.get("CLAWKIT_DEVICE", "").strip():
        return _named(devices, name, "CLAWKIT_DEVICE")
    if answers := os.environ.get("PYOPENCL_CTX", "").strip():
        try:
            return list(cl.choose_devices(interactive=False, answers=answers.split(":")))[:1]
        except (cl.Error, RuntimeError, IndexError) as error:
            raise ClawkitError(
                f"PYOPENCL_CTX={answers!r} matches no device ({error}).",
                f"Unset it, or set CLAWKIT_DEVICE to part of one of these:{_listing(devices)}",
            ) from error
    try:
        return [device_from_key(_read_pick())] if _pick_path().exists() else []
    except ClawkitError as error:
        problem = f"{error.cause} Using the best working device; pick again in lesson 00."
        warnings.warn(problem, ClawkitWarning, stacklevel=3)
        return []


def _named(devices: list[cl.Device], name: str, source: str) -> list[cl.Device]:
    wanted = name.strip().casefold()
    keyed = [(device_key(device).casefold(), device) for device in devices]
    for matches in (
        [d for key, d in keyed if key == wanted or (wanted[:1] == "#" and key.endswith(wanted))],
        [d for _, d in keyed if wanted == device_kind(d)],
        [d for key, d in keyed if wanted in key],
        [d for _, d in keyed if wanted in f"{d.vendor} {d.platform.version}".casefold()],
    ):
        if matches:
            return matches
    raise ClawkitError(
        f"{source} {name!r} matches no device.", f"Use part of one of these:{_listing(devices)}"
    )


def _listing(devices: list[cl.Device]) -> str:
    return "".join(f"\n  {device_key(device)}" for device in devices)


def _tier(device: cl.Device) -> int:
    kind = device_kind(device)
    if kind == "gpu":
        return 1 if shares_host_memory(device) else 0
    return {"accelerator": 2, "cpu": 3, "simulator": 4}[kind]


def _best(devices: list[cl.Device], needs: Requirements) -> cl.Device:
    """Discrete GPUs, then integrated ones, then CPUs; measured bandwidth decides within a tier."""
    refusals = {device: needs.unmet(device) for device in devices}
    tiers: dict[int, list[cl.Device]] = {}
    for device in devices:
        if not refusals[device]:
            tiers.setdefault(0 if needs.fastest else _tier(device), []).append(device)
    for _, members in sorted(tiers.items()):
        probes = {device: probe(device) for device in members}
        if working := [device for device in members if probes[device].works]:
            return max(working, key=lambda device: probes[device].gb_per_s)
        for device, outcome in probes.items():
            refusals[device] = [f"fails at the {outcome.stage} stage: {outcome.detail[:200]}"]
    reasons = "".join(f"\n  {device_key(d)} {', '.join(why)}" for d, why in refusals.items())
    raise ClawkitError(
        f"No device will do:{reasons}",
        "Ask for less or name another device; `clawkit doctor` says how to mend one that fails.",
    )
