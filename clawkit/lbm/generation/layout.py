"""Where each population lies in device memory.

Kernels see every box as three-dimensional: a 2D box `[y, x]` is one row deep, and its y is their z.
"""

from __future__ import annotations

from dataclasses import dataclass

from clawkit.lbm.generation.variant import MARCHES, Variant
from clawkit.lbm.physics.stencil import D2Q9, D3Q19, Stencil
from clawkit.runtime.ranges import round_up

INT_LIMIT = 2**31 - 1
# The arrays of "soa" lie whole pages and a gap apart, so that they fall into different cache sets.
SOA_PAGE, SOA_GAP = 1024, 64
# GPU memory is written in bursts. To write a part of one, it must be read first.
BURST_BYTES = 64
NO_RIM = (False, False, False)


@dataclass(frozen=True)
class Direction:
    """Population `i`: it moves by (x, y, z), and is array number `slot` of buffer `part`."""

    i: int
    opposite: int
    x: int
    y: int
    z: int
    weight: float
    part: int
    slot: int


@dataclass(frozen=True)
class Layout:
    """A lattice spread over buffers that hold `per_part` directions each.

    A march leaves out a solid `rim` on each axis, so 256 cells between walls fill whole tiles.
    """

    shape: tuple[int, ...]
    variant: Variant
    per_part: int
    rim: tuple[bool, ...] = NO_RIM

    @classmethod
    def plan(
        cls,
        shape: tuple[int, ...],
        variant: Variant,
        largest_bytes: int = 2**62,
        rim: tuple[bool, ...] = NO_RIM,
    ) -> Layout:
        """As few buffers as keep each within `largest_bytes`, and its indices within 32 bits."""
        rim = rim if variant.pattern in MARCHES else NO_RIM
        # Opposite directions stay together, and at most one array goes unused.
        counts = (9, 2) if len(shape) == 2 else (19, 10, 4, 2)
        options = [cls(shape, variant, n, rim) for n in counts]
        limit = min(largest_bytes, INT_LIMIT * variant.itemsize)
        return next((option for option in options if option.part_bytes <= limit), options[-1])

    @property
    def stencil(self) -> Stencil:
        return D2Q9 if len(self.shape) == 2 else D3Q19

    @property
    def nx(self) -> int:
        return self.shape[-1]

    @property
    def ny(self) -> int:
        return 1 if len(self.shape) == 2 else self.shape[1]

    @property
    def nz(self) -> int:
        return self.shape[0]

    @property
    def lanes(self) -> int:
        return self.variant.lanes if self.variant.pattern == "blocked" else 1

    @property
    def blocks_cut_y(self) -> bool:
        """Blocks cut along y keep long runs of memory together; a flat box is cut along z."""
        return self.ny >= 16

    @property
    def front(self) -> int:
        """Unused elements before the first row: for a vector at x = -1, or to align x = 1."""
        if self.rim[0]:
            return 128 // self.variant.itemsize - 1
        return self.lanes if self.lanes > 1 else 0

    @property
    def pitch(self) -> int:
        """A row's length in memory: aligned, where the padding is not too dear."""
        if self.lanes > 1:
            return round_up(self.nx, self.lanes) + self.lanes
        # In place, memory is the point: this keeps FP32 under 100 bytes a cell.
        longest = self.nx * (1.18 if self.variant.lattices == 1 else 1.5)
        itemsize = self.variant.itemsize
        aligned = (round_up(self.nx, nbytes // itemsize) for nbytes in (128, 64, 32, itemsize))
        return next(pitch for pitch in aligned if pitch <= longest)

    @property
    def strides(self) -> tuple[int, int, int, int]:
        """Elements from one direction, x, y and z to the next."""
        n, row, plane = self.per_part, self.pitch, self.pitch * self.ny
        return {
            "aos": (1, n, n * row, n * plane),
            "soa": (round_up(self.padded_cells, SOA_PAGE) + SOA_GAP, 1, row, plane),
            "rows": (row, 1, n * row, n * plane),
        }[self.variant.layout]

    @property
    def padded_cells(self) -> int:
        return self.pitch * self.ny * self.nz

    @property
    def parts(self) -> int:
        return -(-self.stencil.q // self.per_part)

    @property
    def part_bytes(self) -> int:
        array = self.strides[0] if self.variant.layout == "soa" else self.padded_cells
        return (self.front + self.per_part * array) * self.variant.itemsize

    @property
    def lattice_bytes(self) -> int:
        """For the populations of all lattices."""
        return self.variant.lattices * self.parts * self.part_bytes

    @property
    def index_type(self) -> str:
        return "int" if self.part_bytes <= INT_LIMIT * self.variant.itemsize else "long"

    @property
    def directions(self) -> list[Direction]:
        stencil, found = self.stencil, []
        for i, (c, weight) in enumerate(zip(stencil.velocities, stencil.weights, strict=True)):
            x, y, z = (c[0], 0, c[1]) if stencil.dim == 2 else c
            place = i if self.parts == 1 else (i - 1) % stencil.q
            part, slot = divmod(place, self.per_part)
            found.append(Direction(i, stencil.opposite[i], x, y, z, weight, part, slot))
        return found
