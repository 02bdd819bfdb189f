"""The choices that make one kernel differ from another. None of them changes the physics."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from clawkit.errors import ClawkitError

__all__ = ["BASELINE", "Variant"]

MARCHES = {"two-step": 2, "three-step": 3, "moments": 2}
TILED = (*MARCHES, "patch")
PATTERNS = ("pull", "in-place", "blocked", *TILED)
_CHOICES: dict[str, tuple[object, ...]] = {
    "pattern": PATTERNS,
    "layout": ("aos", "soa", "rows"),
    "storage": ("fp32", "fp16"),
    "lanes": (4, 8, 16),
    "double_buffer": (False, True),
    "fetch_early": (False, True),
    "fast_math": (False, True),
    "few_walls": (False, True),
}


@dataclass(frozen=True)
class Variant:
    """One way to run a step.

    `pattern` is how populations stream:

    - "pull": from one lattice into a second, a cell for each work-item, in groups of `group`.
    - "in-place": the same with one lattice (the AA pattern).
    - "blocked": in place, `lanes` cells at a time; a work-item takes about `depth` rows through
      `steps` steps while they are in its cache. For CPUs.
    - "two-step": a work-group marches a tile of `width` by `height` cells through `depth` planes,
      and does two steps on the way. Rows of the tile are padded for `banks` banks (0: not padded).
      `double_buffer` spends twice the local memory to save a barrier, and `fetch_early` spends
      registers to start the next plane's loads sooner. For GPUs.
    - "three-step": the same with three steps, for a wider halo and more registers. The `late` last
      loads for the next plane start only when this one is done, which frees a register each.
    - "moments": the same with two steps, where memory holds a cell's ten moments (six in 2D) in
      place of its populations. Only for the regularised collisions, and only in FP32.
    - With `few_walls`, those three spend two barriers so that cells away from walls do less work.
    - "patch": a work-group takes `width` by `height` cells of a 2D box through `steps` steps in
      local memory. For GPUs, on boxes so small that a launch takes longer than a step.

    `layout` orders memory as `[cell][direction]` ("aos"), `[direction][cell]` ("soa") or
    `[row][direction][x]` ("rows"). `storage` is what memory holds; arithmetic is always FP32.
    Variants of one storage give the same bits on one device, unless they have `fast_math`.
    """

    pattern: str = "pull"
    layout: str = "soa"
    storage: str = "fp32"
    group: int = 64
    lanes: int = 8
    steps: int = 8
    width: int = 32
    height: int = 8
    depth: int = 32
    banks: int = 0
    double_buffer: bool = False
    fetch_early: bool = False
    fast_math: bool = False
    late: int = 0
    few_walls: bool = False

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            least = 0 if name in ("banks", "late") else 1
            if name in _CHOICES:
                known, legal = value in _CHOICES[name], ", ".join(map(repr, _CHOICES[name]))
            else:
                known = type(value) is int and least <= value <= 4096
                legal = f"a whole number from {least} to 4096"
            if not known:
                raise ClawkitError(f"A variant cannot have {name}={value!r}.", f"Use {legal}.")
        if self.pattern == "blocked" and self.layout == "aos":
            raise ClawkitError(
                "Lanes need a direction's cells side by side, and the aos layout has them apart.",
                'Use layout="rows" or "soa".',
            )

    @property
    def lattices(self) -> int:
        """How many copies of the populations the device holds."""
        return 1 if self.pattern in ("in-place", "blocked") else 2

    @property
    def steps_per_pass(self) -> int:
        """Steps for each trip of the populations through main memory, at most."""
        return {"pull": 1, "in-place": 1, **MARCHES}.get(self.pattern, self.steps)

    @property
    def itemsize(self) -> int:
        """Bytes for one population."""
        return 4 if self.storage == "fp32" else 2

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values."""
        return asdict(self)

    @classmethod
    def from_dict(cls, config: Mapping[str, Any]) -> Variant:
        """The inverse of `to_dict`."""
        names = [field.name for field in fields(cls)]
        if unknown := [key for key in config if key not in names]:
            raise ClawkitError(f"A variant has no {unknown[0]!r}.", f"It has {', '.join(names)}.")
        return cls(**config)

    def __str__(self) -> str:
        tile = (
            f"tile {self.width}x{self.height}x{self.depth}"
            + (f" padded for {self.banks} banks" if self.banks else "")
            + (", double buffer" if self.double_buffer else "")
            + (", early fetch" if self.fetch_early else "")
            + (", few walls" if self.few_walls else "")
            + (f", {self.late} loads late" if self.late else "")
        )
        detail = {
            "blocked": f"{self.lanes} lanes, {self.steps} steps on {self.depth} rows",
            **dict.fromkeys(MARCHES, tile),
            "patch": f"{self.steps} steps on {self.width}x{self.height} cells",
        }.get(self.pattern, f"groups of {self.group}")
        fast = ", fast math" if self.fast_math else ""
        return f"{self.pattern}, {self.layout}, {self.storage}, {detail}{fast}"


BASELINE = Variant()
"""The untuned kernel: two lattices, a cell for each work-item."""
