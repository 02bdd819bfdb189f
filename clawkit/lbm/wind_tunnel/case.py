"""A body in an open stream, as a case."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from clawkit.errors import ClawkitError
from clawkit.lbm.physics.cases import Case, case_units
from clawkit.lbm.physics.masks import MAX_CELLS
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.physics.units import ModelledUnits, Units, require_positive
from clawkit.lbm.wind_tunnel import meshes, voxels
from clawkit.runtime.ranges import round_up

__all__ = ["Tunnel", "tunnel"]

AIR = 1.204  # kg/m³, at 20 °C and sea level.
# U dx / nu above which the turbulence model is on. Below, it would only add to the drag.
MODEL_ABOVE = 32
# For 2D and 3D: cells along the body, the blockage, and the room before and behind it in widths.
USUAL = {2: (40, 0.08, 9, 11), 3: (24, 0.03, 3, 4.5)}


@dataclass(frozen=True, eq=False)
class Tunnel(Case):
    """A case whose unit of length is the body's extent along x.

    In that unit, `area` is what the coefficients refer to, and `width` is the diameter of a disc
    with the body's frontal area. `blockage` is that area's share of the tunnel's cross-section.
    `physical` holds the length, speed, viscosity and density in SI, if they were given.
    """

    width: float = 1.0
    blockage: float = 0.0
    physical: Units | None = None


def tunnel(
    body: str | Path | np.ndarray,
    length: float | None = None,
    speed: float | None = None,
    viscosity: float | None = None,
    size: int | None = None,
    *,
    re: float | None = None,
    density: float = AIR,
    rotate: Sequence[float] = (0, 0, 0),
    area: float | None = None,
    blockage: float | None = None,
    collision: str | None = None,
    lattice_speed: float | None = None,
    most_cells: int = MAX_CELLS,
) -> Tunnel:
    """`body` in a wind along +x: an STL or OBJ file, triangles `[k, 3, 3]`, or a boolean mask.

    It is turned by `rotate` degrees about x, y and z. Its extent along x is then `length` metres
    and `size` cells. `re` may stand for the length, the speed and the kinematic viscosity.
    `area`, in m² or else in lengths squared, replaces the frontal area in the coefficients.
    """
    re = _reynolds(re, {"length": length, "speed": speed, "viscosity": viscosity})
    shape = meshes.read_mesh(body) if isinstance(body, str | Path) else np.asarray(body)
    body_of: Callable[[np.ndarray, int], voxels.Body]
    if shape.dtype.kind == "f" and shape.shape[1:] == (3, 3) and len(shape):
        shape = meshes.placed(shape, rotate)
        extent, body_of = np.ptp(shape, axis=(0, 1))[::-1], voxels.body_of_mesh
    elif shape.dtype.kind in "biu" and shape.ndim in (2, 3) and not any(rotate):
        shape = voxels.cropped(shape != 0)
        extent, body_of = np.divide(shape.shape, shape.shape[-1]), voxels.body_of_mask
    else:
        raise ClawkitError(
            f"The body is {shape.dtype} of shape {shape.shape}, to be rotated by {tuple(rotate)}.",
            "Give a mesh; or a 2D or 3D array of booleans, which cannot be rotated.",
        )
    dim = len(extent)
    size, blockage = (
        USUAL[dim][0] if size is None else size,
        USUAL[dim][1] if blockage is None else blockage,
    )
    for name, value in (
        ("size", size),
        ("blockage", blockage),
        ("area", 1 if area is None else area),
    ):
        require_positive(name, value)
    if blockage > 0.25:
        raise ClawkitError(f"The blockage is {blockage:g}.", "Give a share, such as 0.02 for 2%.")

    def require_room(cells: float) -> None:
        if cells > most_cells:
            raise ClawkitError(
                f"The tunnel does not fit: it needs {cells:.2g} cells or more, and there is room "
                f"for {most_cells:.2g}. The body is {extent[:-1].max():.3g} times as wide as long.",
                "Use a smaller size or a larger blockage, and check that its length lies along x.",
            )

    require_room(20 * math.prod(extent * size + 4))  # Before any work on the body's own cells.
    cells = body_of(shape, size)
    solid, curves = cells.solid, cells.curves
    frontal = cells.area or solid.any(-1).sum() / size ** (dim - 1)  # A sheet, edge on.
    width = frontal if dim == 2 else math.sqrt(4 * frontal / math.pi)
    margins = _margins(solid.shape, frontal * size ** (dim - 1) / blockage, width * size)
    require_room(math.prod(n + sum(ends) for n, ends in zip(solid.shape, margins, strict=True)))
    solid, curves = _padded(solid, margins), replace(curves, rows=_padded(curves.rows, margins))

    collision = collision or ("smagorinsky" if re / size > MODEL_ABOVE else "regularised")
    units = case_units(re, size, lattice_speed, 0.1, collision)
    wind = (units.lattice_speed, 0.0, 0.0)[:dim]
    behind = margins[-1][0] + voxels.MARGIN + size * (1 + width)

    def initial(x: np.ndarray, *others: np.ndarray) -> tuple[Any, Any]:
        # An eddy behind the body: a perfectly symmetric wake would take long to start swinging.
        dx, dy, *dz = (
            (at - centre) / (width * size)
            for at, centre in zip(
                (x, *others), (behind, *np.array(solid.shape[-2::-1]) / 2), strict=True
            )
        )
        # It is a product of one factor for each axis, so only the last product fills the box.
        spin = 0.6 * wind[0] * np.exp(-(dx**2)) * np.exp(-(dy**2))
        fade = np.exp(-sum(d**2 for d in dz)).astype(np.float32)
        ux, uy = (u.astype(np.float32) * fade for u in (-dy * spin, dx * spin))
        ux += np.float32(wind[0])
        return 1.0, (ux, uy, 0.0)[:dim]

    problem = Problem(
        solid.shape, units.tau, collision, initial=initial, dither=True, curves=curves
    )
    physical = None
    if length and speed and viscosity:
        physical = ModelledUnits(length, speed, viscosity, size, units.lattice_speed, density)
    return Tunnel(
        "tunnel",
        problem.with_obstacle(solid).with_far_field(wind),
        units,
        (slice(1, -1),) * dim,
        "forces",
        duration=round(8 + (100, 40)[dim == 3] * width),
        area=frontal if area is None else area / (length or 1) ** (dim - 1),
        width=width,
        blockage=frontal * size ** (dim - 1) / math.prod(n - 2 for n in solid.shape[:-1]),
        physical=physical,
    )


def _reynolds(re: float | None, given: dict[str, float | None]) -> float:
    values = {name: value for name, value in given.items() if value is not None}
    if len(values) != (3 if re is None else 0):
        found = ", ".join([*values, *(["re"] if re is not None else [])]) or "none of them"
        raise ClawkitError(
            f"The tunnel needs length, speed and viscosity, or else re alone. It got {found}.",
            "Give metres, m/s and m^2/s (air has 1.5e-5), or the Reynolds number.",
        )
    for name, value in values.items():
        require_positive(name, value)
    return values["length"] * values["speed"] / values["viscosity"] if re is None else re


def _padded(body: np.ndarray, margins: list[tuple[int, int]]) -> np.ndarray:
    """Like `np.pad`, but the zeros are never written, so most of them take no memory."""
    sides = list(zip(body.shape, margins, strict=True))
    box = np.zeros([n + sum(ends) for n, ends in sides], body.dtype)
    box[tuple(slice(before, before + n) for n, (before, _) in sides)] = body
    return box


def _margins(body: tuple[int, ...], section: float, width: float) -> list[tuple[int, int]]:
    """Cells on each side of the body: equal all round it, for a cross-section of `section`."""
    *across, length = body
    if len(across) == 1:
        gap = section - across[0]
    else:
        gap = math.sqrt(section + (across[0] - across[1]) ** 2 / 4) - sum(across) / 2
    side = math.ceil(max(gap / 2, length / 3, width)) + 1
    before, behind = (math.ceil(max(k * width, k * length / 5, 4)) for k in USUAL[len(body)][2:])
    total = round_up(before + length + behind, 32)  # Whole tiles on a GPU, whole vectors on a CPU.
    return [*[(side, side)] * len(across), (before, total - before - length)]
