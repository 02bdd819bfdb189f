"""Which tiles are worth building: a rough model ranks them, and the tuner times a few."""

from __future__ import annotations

from dataclasses import replace

import pyopencl as cl

from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import Tile
from clawkit.lbm.generation.layout import NO_RIM, Layout
from clawkit.lbm.generation.variant import Variant
from clawkit.runtime.ranges import round_up

# Groups that start at different times drift apart on a long march, and then no longer find each
# other's halos in the cache.
LONGEST_STAGGERED_MARCH = 128


def ranked_tiles(
    device: cl.Device,
    shape: tuple[int, ...],
    like: Variant,
    wave: int,
    most_items: int,
    rim: tuple[bool, ...] = NO_RIM,
) -> list[Variant]:
    """Legal marches of up to `most_items`, each at its best depth, in rising order of cost."""
    flat = len(shape) == 2
    costs: dict[Variant, float] = {}
    for width in (32, 64, 128, 256) if flat else (8, 16, 32, 64, 96):
        for height in [1] if flat else range(2, 25):
            variant = replace(like, width=width, height=height, depth=1, double_buffer=False)
            tile = Tile(Layout.plan(shape, variant, rim=rim))
            if tile.items > most_items or device_fit.tile_problem(device, shape, variant):
                break
            saves_a_barrier = tile.halo == 1 or like.double_buffer
            double = saves_a_barrier and 2 * tile.bytes <= device.local_mem_size
            cost, depth = _best_march(device, tile, round_up(tile.items, wave), most_items)
            costs[replace(variant, depth=depth, double_buffer=double)] = cost
    return sorted(costs, key=costs.__getitem__)


def _best_march(device: cl.Device, tile: Tile, items: int, most_items: int) -> tuple[float, int]:
    """The least cost, and its depth. Groups run in rounds, and a part-empty round costs in full."""
    across, along, planes = tile.groups
    resident = max(1, most_items // items)
    # A plane's time has a fixed part. Narrow rows read more halo, and write parts of bursts.
    plane = 0.15 + 0.85 * resident * items / most_items
    plane *= (1 + 4 / tile.width) * (1 if tile.whole_bursts else 2)
    marches = []
    for depth in {min(-(-planes // cuts), 4096) for cuts in range(1, 33)} | {4, 8, 16, 32}:
        rounds = -(-across * along * -(-planes // depth) // (device.max_compute_units * resident))
        if rounds == 1 or depth <= LONGEST_STAGGERED_MARCH:
            marches.append((rounds * (depth + 2 * tile.halo + 1) * plane, depth))
    return min(marches)
