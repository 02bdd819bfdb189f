"""A body's surface as an array `[triangle, corner, (x, y, z)]`: from a file, turned and patched."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clawkit.errors import ClawkitError

__all__ = ["read_mesh"]

SUFFIXES = (".stl", ".obj")
MAX_BYTES = 2**29  # Ten million triangles of binary STL.
_REMEDY = "Export the body as STL (text or binary) or OBJ."


def read_mesh(path: str | Path) -> np.ndarray:
    """The triangles of an STL or OBJ file."""
    import trimesh

    kind = Path(path).suffix.lower()
    try:
        if kind not in SUFFIXES:
            raise ValueError("its name ends in neither .stl nor .obj")
        with open(path, "rb") as file:
            if file.seek(0, 2) > MAX_BYTES:
                raise ValueError(f"it is over {MAX_BYTES >> 20} MiB, so simplify it first")
            file.seek(0)
            mesh = trimesh.load_mesh(file, kind[1:], process=False, skip_materials=True)
        triangles = np.array(mesh.triangles, float)
        if not len(triangles):
            raise ValueError("it has no faces, is cut short, or is in another format")
    except Exception as error:  # Each decoder has its own exceptions for a damaged file.
        reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise ClawkitError(f"Cannot read the mesh {path}: {reason}.", _REMEDY) from error
    return triangles


def placed(triangles: np.ndarray, degrees: Sequence[float]) -> np.ndarray:
    """Turned about x, then y, then z; then scaled to a length of 1 along x, and centred."""
    if not np.isfinite(triangles).all():
        raise ClawkitError("The mesh has a corner at NaN or infinity.", "Export it again.")
    if len(degrees) != 3 or not np.isfinite(degrees).all():
        raise ClawkitError(f"Cannot rotate by {degrees}.", "Give degrees about x, y and z.")
    turn = np.eye(3)
    for axis, angle in enumerate(np.radians(degrees)):
        plane = [(axis + 1) % 3, (axis + 2) % 3]
        turn[plane] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]] @ turn[
            plane
        ]
    points = (triangles - triangles[0, 0]).reshape(-1, 3) @ turn.T
    low, high = points.min(0), points.max(0)
    if not high[0] - low[0] > 1e-6 * (high - low).max():
        raise ClawkitError(
            "The body has no length along x, the way that the wind blows.",
            "Rotate it, or give it a thickness.",
        )
    return np.asarray((points - (low + high) / 2) / (high[0] - low[0])).reshape(-1, 3, 3)


def patches(triangles: np.ndarray) -> np.ndarray:
    """A fan of triangles over each hole of a `placed` mesh. Which way a face looks is ignored."""
    points = triangles.reshape(-1, 3)
    _, first, corners = np.unique(
        _rows(np.rint(points * 1e6)), return_index=True, return_inverse=True
    )
    faces = np.sort(corners.reshape(-1, 3))
    faces = faces[np.unique(_rows(faces), return_index=True)[1]]  # A face listed twice counts once.
    faces = faces[np.diff(faces).all(1)]
    edges, uses = np.unique(
        faces[:, [0, 1, 0]] * len(first) + faces[:, [1, 2, 2]], return_counts=True
    )
    rims = np.stack(np.divmod(edges[uses == 1], len(first)), 1)

    hole = np.arange(len(first))  # Join the corners of a rim under its lowest number.
    while (hole[rims[:, 0]] != hole[rims[:, 1]]).any():
        np.minimum.at(hole, hole[rims], hole[rims].min(1, keepdims=True))
        while (hole != hole[hole]).any():
            hole = hole[hole]
    ends, owner = points[first[rims]], hole[rims[:, 0]]
    centres = np.zeros((len(first), 3))
    np.add.at(centres, owner, ends.mean(1) / np.bincount(owner)[owner, None])
    return np.concatenate([ends, centres[owner, None]], 1)


def _rows(numbers: np.ndarray) -> np.ndarray:
    """Each row as one item, which sorts far faster than `np.unique(axis=0)`."""
    return np.ascontiguousarray(numbers, np.int64).view("V24").ravel()
