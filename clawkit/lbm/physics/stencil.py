"""The two velocity sets, as plain data."""

from __future__ import annotations

from dataclasses import dataclass

__all__ = ["D2Q9", "D3Q19", "Stencil"]


@dataclass(frozen=True)
class Stencil:
    """Lattice velocities `(cx, cy[, cz])` and their weights: rest first, then opposite pairs."""

    name: str
    velocities: tuple[tuple[int, ...], ...]
    weights: tuple[float, ...]

    @property
    def dim(self) -> int:
        """The number of space dimensions."""
        return len(self.velocities[0])

    @property
    def q(self) -> int:
        """The number of populations in a cell."""
        return len(self.velocities)

    @property
    def opposite(self) -> tuple[int, ...]:
        """For each direction, the index of the one that points the other way."""
        return tuple(self.velocities.index(tuple(-k for k in c)) for c in self.velocities)


def _paired(*halves: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    rest = (0,) * len(halves[0])
    return (rest, *(tuple(sign * k for k in c) for c in halves for sign in (1, -1)))


D2Q9 = Stencil(
    "D2Q9",
    _paired((1, 0), (0, 1), (1, 1), (1, -1)),
    (4 / 9, *[1 / 9] * 4, *[1 / 36] * 4),
)
"""Nine velocities in a plane."""

D3Q19 = Stencil(
    "D3Q19",
    _paired(
        *[(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        *[(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)],
    ),
    (1 / 3, *[1 / 18] * 6, *[1 / 36] * 12),
)
"""Nineteen velocities in space: a cube's centre, faces and edges."""
