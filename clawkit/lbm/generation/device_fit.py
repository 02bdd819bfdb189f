"""Whether a variant fits a device: its memory, and its limits on a work-group."""

from __future__ import annotations

import math
from dataclasses import replace

import psutil
import pyopencl as cl

from clawkit.devices.requirements import shares_host_memory
from clawkit.errors import ClawkitError
from clawkit.lbm.generation.generator import Tile
from clawkit.lbm.generation.layout import NO_RIM, Layout
from clawkit.lbm.generation.variant import TILED, Variant

__all__ = ["GridTooLarge"]

# The driver, the cell bytes while they are read, and planes on their way out need room too.
USABLE = 0.93


class GridTooLarge(ClawkitError):
    """The lattice does not fit the device's memory."""


def memory_bytes(device: cl.Device) -> int:
    """What a lattice may take."""
    memory = device.global_mem_size
    if shares_host_memory(device):
        memory = min(memory, psutil.virtual_memory().available)
    return int(USABLE * memory)


def plan(
    device: cl.Device, shape: tuple[int, ...], variant: Variant, rim: tuple[bool, ...] = NO_RIM
) -> Layout:
    return Layout.plan(shape, variant, device.max_mem_alloc_size, rim)


def has_room(device: cl.Device, shape: tuple[int, ...], variant: Variant) -> bool:
    layout = plan(device, shape, variant)
    return layout.part_bytes <= device.max_mem_alloc_size and _needed(layout) <= memory_bytes(
        device
    )


def require_room(device: cl.Device, shape: tuple[int, ...], variant: Variant) -> None:
    """Raise `GridTooLarge` unless a box of `shape` fits. It allocates nothing."""
    if has_room(device, shape, variant):
        return
    needed, room = _needed(plan(device, shape, variant)), memory_bytes(device)
    side = int((math.prod(shape) * room / needed) ** (1 / len(shape)) * 0.96)
    ways = [f"Use a smaller grid (about {side} cells a side fit)"]
    if variant.lattices == 2:
        ways.append("the in-place pattern (half the memory)")
    if variant.storage == "fp32":
        ways.append("fp16 storage (half the memory, and less accurate)")
    raise GridTooLarge(
        f"A grid of {' x '.join(map(str, shape[::-1]))} does not fit: it needs "
        f"{needed / 2**30:,.1f} GiB of memory, and {device.name} has {room / 2**30:,.1f} GiB free "
        f"({device.max_mem_alloc_size / 2**30:,.1f} GiB in one allocation).",
        ", or ".join(ways) + ".",
    )


def tile_problem(device: cl.Device, shape: tuple[int, ...], variant: Variant) -> str:
    """Why the variant's tile is illegal on `device`; empty if it is legal, or has no tile."""
    if variant.pattern not in TILED:
        return ""
    tile = Tile(Layout.plan(shape, variant))
    limit = min(device.max_work_group_size, device.max_work_item_sizes[0])
    if tile.items > limit:
        return f"The tile needs work-groups of {tile.items}, and {device.name} allows {limit}."
    if tile.bytes > device.local_mem_size:
        return (
            f"The tile needs {tile.bytes:,} bytes of local memory, and {device.name} has "
            f"{device.local_mem_size:,}."
        )
    return ""


def tile_items(shape: tuple[int, ...], variant: Variant) -> int:
    """The work-items in a group of the variant's tile; 0 if it has none."""
    return Tile(Layout.plan(shape, variant)).items if variant.pattern in TILED else 0


def shrunk(
    device: cl.Device, shape: tuple[int, ...], variant: Variant, most_items: float = math.inf
) -> Variant:
    """The nearest variant that is legal: a smaller tile, or one lattice if two do not fit."""
    while tile_problem(device, shape, variant) or tile_items(shape, variant) > most_items:
        if variant.height > max(1, variant.width // 4):
            variant = replace(variant, height=variant.height // 2)
        elif variant.width > 1:
            variant = replace(variant, width=variant.width // 2)
        else:
            variant = replace(variant, pattern="in-place")
    if variant.lattices == 2 and not has_room(device, shape, variant):
        return replace(variant, pattern="in-place")
    return variant


def _needed(layout: Layout) -> int:
    return layout.lattice_bytes + 4 * layout.padded_cells
