"""What to try first on each vendor's devices. A profile is a prior: measurement decides."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import unsuited
from clawkit.lbm.generation.layout import Layout
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.generation.walls import solid_rim
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.tuning.tiles import ranked_tiles

__all__ = ["PROFILES", "Profile", "profile_for"]

# In 2D and 3D: a box with fewer cells cannot fill a GPU with marches.
MARCH_CELLS = {2: 2**21, 3: 2**17}
# For a plane of up to PATCH_CELLS, whose time goes to launches, and for a larger one.
PATCHES = (
    Variant("patch", "rows", steps=8, width=18, height=18),
    Variant("patch", "rows", steps=6, width=22, height=22),
)
PATCH_CELLS = 2**17


@dataclass(frozen=True)
class Profile:
    """A vendor's habits.

    `wave` work-items run in lockstep, `groups` are the sizes to try for one-step kernels, and a
    compute unit's registers hold about `tile_items` work-items of the plainest march. `guess` is
    the variant to expect on a large box, and `reason` says why.
    """

    name: str
    wave: int
    groups: tuple[int, ...]
    tile_items: int
    guess: Variant
    reason: str

    def variant(self, device: cl.Device, shape: tuple[int, ...], storage: str = "fp32") -> Variant:
        """`guess`, made legal for any device and fitted to a periodic box with BGK."""
        return fitted(self, device, Problem(shape, 0.6), storage)

    def tiles(self, device: cl.Device, shape: tuple[int, ...], like: Variant) -> list[Variant]:
        """The legal marches that differ from `like` in their tile, likeliest first."""
        return ranked_tiles(device, shape, like, self.wave, self.tile_items)


def _two_step(width: int, height: int, group: int, banks: int) -> Variant:
    return Variant("two-step", "rows", group=group, width=width, height=height, banks=banks)


PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            "nvidia", 32, (128, 256, 64), 768,
            replace(_two_step(32, 16, 128, 32), pattern="three-step"),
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


def default_variant(device: cl.Device, problem: Problem, storage: str = "fp32") -> Variant:
    """A good variant with no tuning. Several steps a pass are risked only where they are proven."""
    profile, large = profile_for(device), problem.size >= MARCH_CELLS[problem.dim]
    if profile.name == "cpu" or (profile.name == "nvidia" and large):
        return fitted(profile, device, problem, storage)
    if profile.name == "nvidia" and problem.dim == 2:
        patch = replace(PATCHES[problem.size > PATCH_CELLS], storage=storage)
        return device_fit.shrunk(device, problem.shape, patch)
    return Variant("in-place", "rows", storage, group=profile.groups[0])


def fitted(profile: Profile, device: cl.Device, problem: Problem, storage: str) -> Variant:
    """The profile's guess, made legal for any device and fitted to the problem."""
    guess = replace(profile.guess, storage=storage)
    if guess.pattern == "blocked":
        return _cache_fitted(device, problem.shape, guess)
    moments = replace(guess, pattern="moments")
    if guess.pattern == "three-step" and not unsuited(problem, moments):
        guess = moments
    return device_fit.shrunk(
        device, problem.shape, [*marches(profile, device, problem, guess), guess][0]
    )


def marches(profile: Profile, device: cl.Device, problem: Problem, like: Variant) -> list[Variant]:
    """The legal marches of `like`'s pattern, likeliest first.

    A spilled register is read through the queue in which the next plane's loads wait, and costs a
    third of the speed. So a kernel that needs more of them delays some loads, or has fewer items.
    """
    walls, half = problem.cells is not None, like.storage == "fp16"
    items, late = profile.tile_items, 0
    if problem.dim == 3 and like.pattern != "two-step":
        heavy = bool(problem.has_outflow or problem.curves or problem.force)
        if like.pattern == "three-step":
            heavy = heavy or not half and (walls or problem.collision != "bgk")
            late = 0 if heavy else 5 if half and not walls else 7
        items = items * 5 // 6 if heavy else items
    packed = like.pattern == "moments"
    few_walls = packed and problem.far_field is not None
    like = replace(like, late=late, double_buffer=walls, fetch_early=packed, few_walls=few_walls)
    return ranked_tiles(device, problem.shape, like, profile.wave, items, solid_rim(problem))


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
