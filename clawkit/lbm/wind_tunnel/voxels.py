"""From a surface, or a finer mask, to the solid cells of a body."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.lbm.physics.curves import Curves
from clawkit.lbm.physics.masks import flood
from clawkit.lbm.physics.stencil import D2Q9, D3Q19
from clawkit.lbm.wind_tunnel.meshes import patches

MARGIN = 2
MOST_PATCHED = 0.12  # Of the surface. A cube that lacks a triangle passes, and a cup does not.
_SHADOW_PIXELS = 1000
_NUDGE = np.array([1.1e-4, 1.7e-4, 2.3e-4])  # Keeps cell centres off a box's faces and edges.


@dataclass(frozen=True)
class Body:
    """`solid[(z,) y, x]`, with MARGIN cells round it, and its frontal `area` for a length of 1."""

    solid: np.ndarray
    area: float
    curves: Curves


def body_of_mesh(triangles: np.ndarray, size: int) -> Body:
    """A `placed` mesh, `size` cells long.

    A cell is solid if the outside cannot reach its centre without crossing a triangle. So flipped
    faces, overlapping parts and inner walls do not matter. Parts thinner than a cell become one.
    """
    caps = patches(triangles)
    extent = np.ptp(triangles, axis=(0, 1))
    sides = np.maximum(1, np.rint(extent * size)).astype(int) + 2 * MARGIN
    centre = (sides - 1) / 2 + _NUDGE
    surface, lids = (_cuts(part * size + centre, sides) for part in (triangles, caps))
    solid = _enclosed(surface[0])
    if (closed := _enclosed(surface[0] | lids[0])).sum() > 1.01 * solid.sum():
        share = (lids[0] & ~surface[0]).sum() / (lids[0] | surface[0]).sum()
        if share > MOST_PATCHED:
            raise ClawkitError(
                f"The mesh is open: holes make up {share:.0%} of its surface, so it is unclear "
                "whether it is a solid or a hollow shell.",
                "Close the holes in a mesh editor, or give the shell's wall a thickness.",
            )
        warnings.warn(
            f"The mesh has holes, {share:.1%} of its surface. They were closed.",
            ClawkitWarning,
            stacklevel=2,
        )
        solid, triangles = closed, np.concatenate([triangles, caps])
    for axis, (cut, nearer) in enumerate(zip(*surface, strict=True)):
        thin = cut & ~solid & ~np.roll(solid, 1, axis)
        surface[0, axis] = thin & nearer | np.roll(thin & ~nearer, -1, axis)
    solid = _sealed(solid | surface[0].any(0))

    pixels = _SHADOW_PIXELS / np.maximum(extent, 1 / size)
    shadow = _shadow((triangles * pixels + (_SHADOW_PIXELS + 1) / 2 + _NUDGE)[..., 1:])
    curves = Curves.of(D3Q19, solid, _reach(triangles * size + centre, sides))
    return Body(solid, float(shadow / pixels[1] / pixels[2]), curves)


def body_of_mask(mask: np.ndarray, size: int) -> Body:
    """A `cropped` mask, `size` cells long. An outline is filled."""
    area, length = mask.any(-1).sum() / mask.shape[-1] ** (mask.ndim - 1), mask.shape[-1]
    padded = np.pad(mask, 1)
    share = cropped(_enclosed(np.array([padded | np.roll(padded, 1, k) for k in range(mask.ndim)])))
    for axis, old in enumerate(mask.shape):
        new = max(1, round(old * size / length))
        starts = np.arange(new) * old // new
        counts = np.maximum(1, np.diff(starts, append=old)).reshape(
            -1, *[1] * (mask.ndim - axis - 1)
        )
        share = np.add.reduceat(share, starts, axis, np.float32) / counts
    # A thin line fills no cell by half, so where nothing near is solid, a touch is enough.
    share = np.pad(share, MARGIN)
    near = solid = share >= 0.5
    for axis in range(mask.ndim):
        near = near | np.roll(near, 1, axis) | np.roll(near, -1, axis)
    solid, stencil = _sealed(solid | (share > 0) & ~near), D2Q9 if mask.ndim == 2 else D3Q19
    # The surface is where the filled share passes a half.
    axes = tuple(range(mask.ndim))
    ahead = np.stack([np.roll(share, np.negative(c[::-1]), axes) for c in stencil.velocities])
    reach = ((0.5 - share) / (ahead - share).clip(1e-3)).clip(0, 1)
    return Body(solid, float(area), Curves.of(stencil, solid, reach))


def cropped(mask: np.ndarray) -> np.ndarray:
    """The smallest box that holds every true cell."""
    if not mask.any():
        raise ClawkitError("The mask holds no body.", "Mark it as true, non-zero or dark.")
    axes = range(mask.ndim)
    used = (np.flatnonzero(mask.any(tuple(k for k in axes if k != axis))) for axis in axes)
    return mask[tuple(slice(along[0], along[-1] + 1) for along in used)]


def _cuts(triangles: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Two masks for each axis: a triangle lies between a cell and the one before; and nearer it."""
    found = np.zeros((2, 3, *sides[::-1]), bool)
    for axis in range(3):
        order = [k for k in (2, 1, 0) if k != 2 - axis] + [2 - axis]
        cut, nearer = (np.moveaxis(mask, axis, -1) for mask in found[:, axis])
        for u, v, depth in _crossings(triangles[..., order]):
            cell = np.ceil(depth).astype(int)
            cut[u, v, cell] = True
            nearer[u, v, cell] = cell - depth < 0.5
    return found


def _reach(triangles: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """`[i, z, y, x]`: the share of each link that lies before the first triangle on it."""
    reach = np.ones((D3Q19.q, *sides[::-1]), np.float32)
    for i in range(1, D3Q19.q, 2):
        c = np.array(D3Q19.velocities[i])
        basis = np.vstack([np.delete(np.eye(3, dtype=int), np.flatnonzero(c)[0], 0), c])
        for u, v, depth in _crossings(triangles @ np.linalg.inv(basis)):
            behind = np.stack([u, v, np.floor(depth).astype(int)], 1) @ basis
            np.minimum.at(reach[i], tuple(behind.T[::-1]), depth % 1)
            np.minimum.at(reach[i + 1], tuple((behind + c).T[::-1]), 1 - depth % 1)
    return reach


def _shadow(triangles: np.ndarray) -> int:
    """The number of pixels that triangles `[k, corner, (u, v)]` cover."""
    edges = np.zeros((_SHADOW_PIXELS + 3,) * 2, np.int64)
    for u, low, high in _spans(triangles):
        first, counts = _first_and_count(low[:, 1], high[:, 1])
        np.add.at(edges, (u, first), 1)
        np.add.at(edges, (u, first + counts), -1)
    return int(np.count_nonzero(edges.cumsum(1)))


def _crossings(triangles: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Where lines through whole (u, v) meet triangles `[k, corner, (u, v, depth)]`, in batches."""
    for u, low, high in _spans(triangles):
        for row, v in _whole_numbers(low[:, 1], high[:, 1]):
            yield u[row], v, _between(low[row], high[row], 1, v)[:, 2]


def _spans(triangles: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Each whole u within each triangle, with the points of least and most v there, in batches."""
    triangles = np.take_along_axis(triangles, triangles[..., :1].argsort(1), 1)
    for which, u in _whole_numbers(triangles[:, 0, 0], triangles[:, 2, 0]):
        first, middle, last = triangles[which].transpose(1, 0, 2)
        short_side = np.where((u < middle[:, 0])[:, None], first, last)
        one, other = _between(first, last, 0, u), _between(middle, short_side, 0, u)
        in_order = one[:, 1:2] <= other[:, 1:2]
        yield u, np.where(in_order, one, other), np.where(in_order, other, one)


def _between(a: np.ndarray, b: np.ndarray, axis: int, value: np.ndarray) -> np.ndarray:
    span = b[:, axis] - a[:, axis]
    share = (value - a[:, axis]) / np.where(span, span, 1)
    return np.asarray(a + share.clip(0, 1)[:, None] * (b - a))


def _first_and_count(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the whole numbers in each interval."""
    first = np.ceil(low - 1e-9).astype(int)
    return first, np.floor(high + 1e-9).astype(int) - first + 1


def _whole_numbers(low: np.ndarray, high: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each whole number in each interval, with the interval's index; a million at a time."""
    first, counts = _first_and_count(low, high)
    ends = np.cumsum(counts)
    for start in range(0, counts.sum(), 2**20):
        at = np.arange(start, min(start + 2**20, ends[-1]))
        which = np.searchsorted(ends, at, "right")
        yield which, first[which] + at - (ends - counts)[which]


def _enclosed(cuts: np.ndarray) -> np.ndarray:
    outside = np.zeros(cuts.shape[1:], bool)
    outside.flat[0] = True
    flood(outside, list(cuts))
    return ~outside


def _sealed(solid: np.ndarray) -> np.ndarray:
    """Where two solid cells touch only along an edge, a diagonal link would leak between them."""
    for axes in combinations(range(solid.ndim), 2):
        for step in (1, -1):
            beside, above = np.roll(solid, 1, axes[0]), np.roll(solid, step, axes[1])
            solid = solid | beside & above & ~np.roll(solid, (1, step), axes)
    return solid
