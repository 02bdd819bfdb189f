"""What to try first on each vendor's devices. A profile is a prior: measurement decides."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.layout import Layout
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.tuning.tiles import ranked_tiles

__all__ = ["PROFILES", "Profile", "profile_for"]

# Below this many cells a lattice lies in a GPU's cache, or cannot fill it with tiles.
TWO_STEP_CELLS = 2**21


@dataclass(frozen=True)
class Profile:
    """A vendor's habits.

    `wave` work-items run in lockstep, `groups` are the sizes to try for one-step kernels, and a
    compute unit's registers hold about `tile_items` work-items of the two-step kernel. `guess` is
    the variant to expect on a large box, and `reason` says why.
    """

    name: str
    wave: int
    groups: tuple[int, ...]
    tile_items: int
    guess: Variant
    reason: str

    def variant(self, device: cl.Device, shape: tuple[int, ...], storage: str = "fp32") -> Variant:
        """`guess`, made legal for any device and fitted to the box."""
        guess = replace(self.guess, storage=storage)
        if guess.pattern == "blocked":
            return _cache_fitted(device, shape, guess)
        return device_fit.shrunk(device, shape, next(iter(self.tiles(device, shape, guess)), guess))

    def tiles(self, device: cl.Device, shape: tuple[int, ...], like: Variant) -> list[Variant]:
        """The legal two-step variants that differ from `like` in their tile, likeliest first."""
        return ranked_tiles(device, shape, like, self.wave, self.tile_items)


def _two_step(width: int, height: int, group: int, banks: int) -> Variant:
    return Variant("two-step", "rows", group=group, width=width, height=height, banks=banks)


PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            "nvidia", 32, (128, 256, 64), 672, _two_step(64, 8, 128, 32),
            "Warps of 32 and 32 banks. One large tile fills a multiprocessor's registers.",
        ),
        Profile(
            "amd", 64, (256, 64, 128), 512, _two_step(32, 5, 256, 32),
            "Waves of 64 or 32, and 32 banks. Drivers often limit a group to 256.",
        ),
        Profile(
            "intel", 16, (64, 128, 32), 336, _two_step(16, 8, 64, 16),
            "Sub-groups of 8 to 32 with few registers each, and usually 16 banks.",
        ),
        Profile(
            "apple", 32, (64, 256, 128), 256, _two_step(32, 4, 64, 0),
            "SIMD groups of 32, and OpenCL groups up to 256. No bank count is assumed.",
        ),
        Profile(
            "generic", 32, (64, 128, 256), 256, _two_step(16, 4, 64, 0),
            "Any other GPU or accelerator: small groups, and no assumptions.",
        ),
        Profile(
            "cpu", 1, (64,), 256, Variant("blocked", "soa"),
            "Explicit vectors, and several steps while a block of rows is in the cache.",
        ),
    )
}  # fmt: skip
"""The profiles by name. Only "nvidia" and "cpu" have been shaped by measurements."""


def profile_for(device: cl.Device, name: str | None = None) -> Profile:
    """The profile called `name`, which may be forced on any device, or else the device's own."""
    if name is None:
        vendor = f"{device.vendor} {device.name}".lower().replace("advanced micro", "amd")
        name = next((known for known in PROFILES if known in vendor), "generic")
        name = "cpu" if device_kind(device) == "cpu" else name
    if name not in PROFILES:
        raise ClawkitError(f"There is no profile {name!r}.", f"Use {', '.join(PROFILES)}.")
    return PROFILES[name]


def default_variant(device: cl.Device, shape: tuple[int, ...], storage: str = "fp32") -> Variant:
    """A good variant with no tuning. Two steps per pass are risked only where they are proven."""
    profile = profile_for(device)
    large = np.prod(shape, dtype=float) >= TWO_STEP_CELLS
    if profile.name == "cpu" or (profile.name == "nvidia" and large):
        return profile.variant(device, shape, storage)
    return Variant("in-place", "rows", storage, group=profile.groups[0])


def _cache_fitted(device: cl.Device, shape: tuple[int, ...], guess: Variant) -> Variant:
    """The most steps for which a core's block stays within half its share of the cache."""
    lanes = device.native_vector_width_float
    guess = replace(guess, layout="rows", lanes=lanes if lanes in (4, 8, 16) else 4)
    if guess.lanes == 16 and Layout.plan(shape, guess).pitch > 1.23 * shape[-1]:
        guess = replace(guess, lanes=8)  # Short rows: the padding would pass 100 bytes a cell.
    row_bytes = shape[-1] * guess.itemsize * (9 if len(shape) == 2 else 19)
    share = max(2**21, device.global_mem_cache_size // (2 * device.max_compute_units))

    def footprint(steps: int) -> int:
        """A block tapers from 2 * steps + 2 rows. In 3D, each step has a layer in the cache."""
        return row_bytes * (2 * steps + 2 if len(shape) == 2 else (steps + 2) ** 2)

    steps = next((steps for steps in (14, 12, 8, 6, 4) if footprint(steps) <= share), 2)
    return replace(guess, steps=steps, depth=2 * steps + 4)
