"""Fields for ParaView: legacy `.vtk`, and `.vti` through pyevtk."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from clawkit import storage
from clawkit.errors import ClawkitError

__all__ = ["write_vtk"]


def require_writer(path: Path) -> None:
    if path.suffix.lower() == ".vti" and not find_spec("pyevtk"):
        raise ClawkitError(
            f"{path.name} needs pyevtk, which is not installed.",
            "End the name in .vtk, which needs nothing, or install clawkit[vtk].",
        )


def write_vtk(
    path: str | Path, velocity: np.ndarray, scalars: Mapping[str, np.ndarray], dx: float = 1.0
) -> None:
    """Write `velocity[..., component]` and named scalar fields, as points at the cell centres."""
    path, dim = Path(path), velocity.shape[-1]
    require_writer(path)
    shape = (1, *velocity.shape[:-1])[-3:]
    vectors = np.zeros((*shape, 3), np.float32)
    vectors[..., :dim] = velocity
    fields = {name: np.reshape(field, shape).astype(np.float32) for name, field in scalars.items()}
    origin = (dx / 2, dx / 2, dx / 2 if dim == 3 else 0.0)
    with storage.replacing(path) as scratch:
        write = _xml if path.suffix.lower() == ".vti" else _legacy
        write(scratch, vectors, fields, origin, dx)


def _legacy(
    path: Path,
    vectors: np.ndarray,
    fields: Mapping[str, np.ndarray],
    origin: tuple[float, ...],
    dx: float,
) -> None:
    nz, ny, nx, _ = vectors.shape
    sections = {
        "# vtk DataFile Version 3.0\nclawkit flow\nBINARY\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {nx} {ny} {nz}\nORIGIN {' '.join(map(str, origin))}\nSPACING {dx} {dx} {dx}\n"
        f"POINT_DATA {nx * ny * nz}\nVECTORS velocity float\n": vectors,
        **{f"SCALARS {name} float 1\nLOOKUP_TABLE default\n": fields[name] for name in fields},
    }
    with path.open("wb") as file:
        for header, values in sections.items():
            file.write(header.encode())
            values.astype(">f4").tofile(file)
            file.write(b"\n")


def _xml(
    path: Path,
    vectors: np.ndarray,
    fields: Mapping[str, np.ndarray],
    origin: tuple[float, ...],
    dx: float,
) -> None:
    from pyevtk.hl import imageToVTK

    components = tuple(np.ascontiguousarray(vectors[..., k]).T for k in range(3))
    points = {"velocity": components, **{name: field.T for name, field in fields.items()}}
    written = imageToVTK(str(path.with_suffix("")), origin, (dx,) * 3, pointData=points)
    Path(written).replace(path)  # pyevtk chooses the suffix's case.
