"""What to simulate, in lattice units: a periodic box, a fluid, and a byte for each cell.

Arrays are indexed `[y, x]` or `[z, y, x]`, and vectors are `(x, y[, z])`. A *plane* is one index
of the first axis. Every boundary rule needs only a cell's own populations and its neighbours'
bytes, so that any streaming pattern can apply it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clawkit.errors import ClawkitError
from clawkit.lbm.physics.curves import Curves
from clawkit.lbm.physics.far_field import FarField
from clawkit.lbm.physics.stencil import D2Q9, D3Q19, Stencil

__all__ = ["FLUID", "WALL", "Problem"]

FLUID = 0
"""A fluid cell with no solid neighbour."""
NEAR_WALL = 1
"""A fluid cell that may have one. `Problem` marks these itself."""
OUTFLOW = 2
"""A fluid cell held at density 1: an exit towards +x, or part of a far field."""
WALL = 3
"""A solid cell at rest. Higher bytes are solid too: a body, or a wall with a velocity."""

SOUND_SPEED = 1 / math.sqrt(3)
COLLISIONS = ("bgk", "trt", "regularised", "smagorinsky")

Vector = tuple[float, ...]
Initial = Callable[..., tuple[Any, Any]]


@dataclass(frozen=True, eq=False)
class Problem:
    """A flow. The `with_` methods return a copy with one more boundary.

    `tau` is the relaxation time, and `force` acts on each fluid cell. `collision` is "bgk", "trt",
    "regularised", or "smagorinsky", which adds a turbulence model with the constant of that name.

    `cells` holds a byte a cell (None: all fluid), and `wall_velocities` the velocity of
    each solid byte that moves. `initial(x, y[, z])` takes broadcastable cell indices and returns
    `density, (ux, uy[, uz])`; None is a fluid at rest. `magic` is TRT's free parameter: at 3/16
    a straight wall lies exactly half-way between cells, whatever the viscosity. `dither` makes
    FP16 storage round at random, so that small changes add up. `far_field` and `curves`
    are the wind tunnel's boundaries.
    """

    shape: tuple[int, ...]
    tau: float
    collision: str = "bgk"
    force: Vector | None = None
    cells: np.ndarray | None = field(default=None, repr=False)
    wall_velocities: Mapping[int, Vector] = field(default_factory=dict, repr=False)
    initial: Initial | None = field(default=None, repr=False)
    magic: float = field(default=3 / 16, repr=False)
    smagorinsky: float = field(default=0.15, repr=False)
    dither: bool = field(default=False, repr=False)
    far_field: FarField | None = field(default=None, repr=False)
    curves: Curves | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        def settle(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        settle("shape", checked_shape(self.shape))
        settle("tau", float(self.tau))
        if not 0.5 < self.tau < math.inf:
            raise ClawkitError(
                f"The relaxation time tau = {self.tau:g} is unstable: the viscosity, "
                "(tau - 1/2) / 3, must be positive and finite.",
                "Choose tau above 0.5 (0.51 to 1 is usual). For a higher Reynolds number, use "
                "more cells.",
            )
        if self.collision not in COLLISIONS:
            raise ClawkitError(
                f"There is no collision {self.collision!r}.", f"Use {', '.join(COLLISIONS)}."
            )
        if not 0 <= self.smagorinsky <= 1:
            raise ClawkitError(f"smagorinsky = {self.smagorinsky}.", "Use about 0.1 to 0.2.")
        if not 0 < self.magic < math.inf:
            raise ClawkitError(
                f"magic = {self.magic} is unstable.", "Use 3/16, or another above 0."
            )
        if self.force is not None:
            force = self._vector(self.force, "The force")
            settle("force", force if any(force) else None)
        speeds = {int(k): self._wall_velocity(k, u) for k, u in self.wall_velocities.items()}
        settle("wall_velocities", speeds)
        if speeds and (self.curves or self.far_field):
            raise ClawkitError(
                "A wall cannot move in a flow that has a far field or curved walls.",
                "Use `with_inflow`, `with_outflow` and a mask instead.",
            )
        if self.cells is not None:
            settle("cells", _marked(self._shaped(self.cells, "The cell array")))

    @property
    def dim(self) -> int:
        """2 or 3."""
        return len(self.shape)

    @property
    def stencil(self) -> Stencil:
        """D2Q9 in a plane, D3Q19 in space."""
        return D2Q9 if self.dim == 2 else D3Q19

    @property
    def size(self) -> int:
        """The number of cells, solid ones included."""
        return math.prod(self.shape)

    @property
    def viscosity(self) -> float:
        """Kinematic viscosity, in cells² a step."""
        return (self.tau - 0.5) / 3

    @property
    def omega(self) -> float:
        """The relaxation rate of the part that opposite populations share."""
        return 1 / self.tau

    @property
    def omega_odd(self) -> float:
        """The relaxation rate of the part in which they differ."""
        if self.regularised:
            return 1.0
        return self.omega if self.collision == "bgk" else 1 / (0.5 + self.magic / (self.tau - 0.5))

    @property
    def regularised(self) -> bool:
        """Whether a collision keeps only the density, the momentum and the stress."""
        return self.collision in ("regularised", "smagorinsky")

    @property
    def eddy_constant(self) -> float:
        """k in the modelled relaxation time, (tau + sqrt(tau² + k |stress| / density)) / 2."""
        return 18 * math.sqrt(2) * self.smagorinsky**2 if self.collision == "smagorinsky" else 0.0

    @cached_property
    def wall_table(self) -> np.ndarray:
        """The velocity of each byte, as float64 of shape (256, 3)."""
        table = np.zeros((256, 3))
        for byte, velocity in self.wall_velocities.items():
            table[byte, : self.dim] = velocity
        return table

    @cached_property
    def has_walls(self) -> bool:
        """Whether any cell is solid."""
        return self.cells is not None and int(self.cells.max()) >= WALL

    @property
    def has_moving_walls(self) -> bool:
        """Whether any byte has a velocity."""
        return bool(self.wall_table.any())

    @cached_property
    def has_outflow(self) -> bool:
        """Whether any cell is an outflow."""
        return self.cells is not None and any((plane == OUTFLOW).any() for plane in self.cells)

    @property
    def solid(self) -> np.ndarray:
        """A boolean array, true in walls and bodies."""
        return np.zeros(self.shape, bool) if self.cells is None else self.cells >= WALL

    def initial_fields(self, start: int = 0, stop: int | None = None) -> tuple[np.ndarray, ...]:
        """Density and velocity `[..., component]` at step 0 in those planes, as float32."""
        shape = ((self.shape[0] if stop is None else stop) - start, *self.shape[1:])
        density, velocity = np.ones(shape, np.float32), np.zeros((*shape, self.dim), np.float32)
        if self.initial is not None:
            first, *others = np.ogrid[tuple(slice(0.0, n) for n in shape)]
            given = self.initial(*others[::-1], first + start)
            try:
                density[...], components = given
                for axis, component in zip(range(self.dim), components, strict=True):
                    velocity[..., axis] = component
            except (TypeError, ValueError) as error:
                raise ClawkitError(
                    f"The initial fields do not fit the box {self.shape}: {error}.",
                    f"Return a density and {self.dim} velocity components, computed from the "
                    "coordinates that the function is given.",
                ) from error
        return density, velocity

    def with_walls(self, axes: str) -> Problem:
        """Walls at rest in the first and last layer along each of `axes`, such as "xy"."""
        cells = self._editable()
        for axis in axes:
            cells[self._face(f"-{axis}")] = cells[self._face(f"+{axis}")] = WALL
        return replace(self, cells=cells)

    def with_obstacle(self, mask: ArrayLike, byte: int = WALL + 1) -> Problem:
        """A body at rest where `mask` is true. Forces are reported by `byte`."""
        if not WALL <= byte <= 255 or byte in self.wall_velocities:
            raise ClawkitError(
                f"The byte {byte} cannot label a body.",
                f"Use {WALL} to 255; moving walls take theirs from 255 downwards.",
            )
        cells = self._editable()
        cells[self._shaped(mask, "The mask") != 0] = byte
        return replace(self, cells=cells)

    def with_moving_wall(self, where: str | ArrayLike, velocity: Vector) -> Problem:
        """A wall with `velocity`: a face of the box such as "+y", or the true cells of a mask."""
        cells, byte = self._editable(), self._free_bytes()[0]
        inside = self._face(where) if isinstance(where, str) else self._shaped(where, "The mask")
        cells[inside if isinstance(inside, tuple) else inside != 0] = byte
        return replace(self, cells=cells, wall_velocities={**self.wall_velocities, byte: velocity})

    def with_inflow(self, speed: ArrayLike) -> Problem:
        """Inflow through the first layer in x, where that is not solid already.

        `speed` is a number or a profile indexed `[y]` or `[z, y]`. Each distinct speed takes a
        byte, so a profile with more than about 240 of them is rounded to that many levels.
        """
        cells = self._editable()
        face = cells[..., 0]
        try:
            speeds = np.broadcast_to(np.asarray(speed, float), face.shape)[face < WALL]
        except (TypeError, ValueError) as error:
            raise ClawkitError(
                f"The inflow profile does not fit the face {face.shape}.",
                "Give one speed, or one for each cell of the face.",
            ) from error
        free = self._free_bytes()[:240]
        levels, level_of = np.unique(speeds.round(12), return_inverse=True)
        if len(levels) > len(free) and np.isfinite(levels).all():
            levels = np.linspace(levels[0], levels[-1], len(free))
            level_of = np.searchsorted((levels[1:] + levels[:-1]) / 2, speeds)
        moving = {b: (u, *[0.0] * (self.dim - 1)) for b, u in zip(free, levels, strict=False)}
        face[face < WALL] = np.take(free, level_of, mode="clip")
        return replace(self, cells=cells, wall_velocities={**self.wall_velocities, **moving})

    def with_outflow(self) -> Problem:
        """Outflow at constant pressure through the last layer in x, where that is not solid."""
        cells = self._editable()
        face = cells[..., -1]
        face[face < WALL] = OUTFLOW
        return replace(self, cells=cells)

    def with_far_field(self, velocity: Vector) -> Problem:
        """Open every face of the box, where it is not solid, to a stream with this velocity."""
        cells = self._editable()
        for name in (sign + axis for axis in "xyz"[: self.dim] for sign in "-+"):
            face = cells[self._face(name)]
            face[face < WALL] = OUTFLOW
        # Slower than sound can cross the box, or the sides would reflect it.
        far_field = FarField(self._subsonic(velocity, "The stream"), 0.25 / max(self.shape[:-1]))
        return replace(self, cells=cells, far_field=far_field)

    def _editable(self) -> np.ndarray:
        return np.zeros(self.shape, np.uint8) if self.cells is None else self.cells.copy()

    def _free_bytes(self) -> list[int]:
        taken = set(self.wall_velocities)
        for plane in [] if self.cells is None else self.cells:
            taken.update(np.unique(plane[plane > WALL]).tolist())
        if free := [byte for byte in range(255, WALL + 1, -1) if byte not in taken]:
            return free
        raise ClawkitError("All 256 cell bytes are in use.", "Use fewer distinct wall velocities.")

    def _face(self, name: str) -> tuple[Any, ...]:
        faces = [sign + axis for axis in "xyz"[: self.dim] for sign in "-+"]
        if name not in faces:
            raise ClawkitError(f"The box has no face {name!r}.", f"Use {', '.join(faces)}.")
        return (..., 0 if name[0] == "-" else -1, *[slice(None)] * "xyz".index(name[1]))

    def _shaped(self, values: ArrayLike, what: str) -> np.ndarray:
        array = np.asarray(values)
        if array.shape != self.shape or array.dtype.kind not in "biu":
            raise ClawkitError(
                f"{what} is {array.dtype} of shape {array.shape}, and the box is {self.shape}.",
                "Give booleans or integers in the box's shape, indexed [y, x] or [z, y, x].",
            )
        return array

    def _vector(self, values: Any, what: str) -> Vector:
        vector = np.atleast_1d(np.asarray(values, float))
        if vector.shape != (self.dim,) or not np.isfinite(vector).all():
            raise ClawkitError(
                f"{what} is {values!r}.", f"Give {self.dim} finite components, x first."
            )
        return tuple(vector.tolist())

    def _wall_velocity(self, byte: int, values: Any) -> Vector:
        if not WALL < byte <= 255:
            raise ClawkitError(f"The byte {byte} cannot move.", f"Use {WALL + 1} to 255.")
        return self._subsonic(values, "A wall")

    def _subsonic(self, values: Any, what: str) -> Vector:
        velocity = self._vector(values, f"{what}'s velocity")
        if math.hypot(*velocity) >= SOUND_SPEED:
            raise ClawkitError(
                f"{what} moves at {math.hypot(*velocity):.3g} cells a step, and sound at 0.577.",
                "Keep speeds to about 0.1 in lattice units; `Units` converts from physical ones.",
            )
        return velocity


def part_of(problem: Problem, *spans: np.ndarray) -> Problem:
    """A box at rest, made of those indices along the first axes. They may wrap round."""
    at = np.ix_(*(span % n for span, n in zip(spans, problem.shape, strict=False)))
    return replace(
        problem,
        shape=(*map(len, spans), *problem.shape[len(spans) :]),
        cells=None if problem.cells is None else problem.cells[at],
        curves=problem.curves and replace(problem.curves, rows=problem.curves.rows[at]),
        initial=None,
    )


def checked_shape(shape: Any) -> tuple[int, ...]:
    sides = tuple(shape) if np.iterable(shape) else ()
    if len(sides) not in (2, 3) or not all(isinstance(n, Integral) and int(n) > 0 for n in sides):
        raise ClawkitError(
            f"{shape!r} is not the shape of a lattice.",
            "Give (ny, nx) or (nz, ny, nx), as positive whole numbers.",
        )
    return tuple(int(n) for n in sides)


def _marked(given: np.ndarray) -> np.ndarray:
    """A read-only copy in which every plain fluid cell that touches a solid is NEAR_WALL."""
    if given.dtype == bool or given.min() < 0 or given.max() > 255:
        raise ClawkitError(
            "The cell array does not hold bytes.",
            "Use 0 for fluid and 3 to 255 for solids, or pass a mask to `with_obstacle`.",
        )
    cells = given.astype(np.uint8, order="C")
    chunk = max(1, 2**20 // cells[0].size)  # Keeps the temporaries small beside a huge box.
    for start in range(0, len(cells), chunk):
        part = cells[start : start + chunk]
        near = cells[np.arange(start - 1, start + len(part) + 1) % len(cells)] >= WALL
        if not near.any() and not (part == NEAR_WALL).any():
            continue
        near = near[:-2] | near[1:-1] | near[2:]
        for axis in range(1, cells.ndim):
            near = near | np.roll(near, 1, axis) | np.roll(near, -1, axis)
        np.copyto(part, near, where=part <= NEAR_WALL)
    cells.flags.writeable = False
    return cells
