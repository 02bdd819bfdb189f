"""A small wind tunnel on lesson 17's kernel, whose fluid and obstacle can change while it runs."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.lbm.physics import reference
from clawkit.lbm.physics.masks import require_way_through
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.physics.stencil import D2Q9
from clawkit.lbm.physics.units import require_positive
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel

__all__ = ["WindTunnel"]

SHAPE, BODY_CELLS, SPEED = (80, 256), 16, 0.08
OBSTACLES = ("cylinder", "square", "plate", "wing", "two cylinders")
"""The shapes that `WindTunnel.place` knows by name."""


class WindTunnel:
    """256 × 80 cells, periodic in y, with a uniform inflow. `reynolds` may be set at any time."""

    def __init__(
        self, queue: cl.CommandQueue, reynolds: float = 100, obstacle: str | np.ndarray = "cylinder"
    ) -> None:
        self.queue, self.reynolds = queue, reynolds
        self._kernel = build_kernel(queue, "numpy_to_kernel/lbm_step.cl", "walled_step")
        self._empty = Problem(SHAPE, 1.0).with_inflow(SPEED).with_outflow()
        self._wall_u = to_device(queue, self._empty.wall_table.astype(np.float32))
        self.solid = self._empty.solid
        self.reset()
        self.place(obstacle)

    def reset(self) -> None:
        """Start again from a uniform stream, with a gust that breaks the wake's symmetry."""
        x = np.arange(SHAPE[1])
        velocity = np.zeros((*SHAPE, 2))
        velocity[..., 0], velocity[..., 1] = SPEED, SPEED / 3 * np.exp(-(((x - 75) / 20) ** 2))
        self._load(reference.equilibrium(D2Q9, np.ones(SHAPE), velocity))
        self.steps = 0

    def place(self, obstacle: str | np.ndarray) -> None:
        """Swap the obstacle for one of `OBSTACLES`, or for a mask of shape (80, 256)."""
        problem = self._empty.with_obstacle(
            _mask(obstacle) if isinstance(obstacle, str) else obstacle
        )
        assert problem.cells is not None
        require_way_through(problem.solid[:, 1:])  # The first column is the inflow.
        f = self._populations()
        f[:, self.solid & ~problem.solid] = np.array(D2Q9.weights)[:, None]  # Uncovered: at rest.
        self._load(f)
        self.solid, self._types = problem.solid, to_device(self.queue, problem.cells)

    def advance(self, steps: int) -> np.ndarray:
        """Take `steps` steps; returns the velocity `[y, x, component]` in units of the inflow."""
        require_positive("Reynolds number", self.reynolds)
        omega = np.float32(1 / (0.5 + 3 * SPEED * BODY_CELLS / self.reynolds))
        for _ in range(steps):
            self._kernel(
                self.queue, SHAPE[::-1], None, *self._lattices, omega, self._types, self._wall_u
            )
            self._lattices.reverse()
        self.steps += steps
        f = self._populations()
        with np.errstate(all="ignore"):
            momentum = np.tensordot(f, np.array(D2Q9.velocities, np.float32), (0, 0))
            velocity = np.where(self.solid[..., None], 0, momentum / f.sum(0)[..., None])
        if not np.abs(velocity).max() < 1:
            self.reset()
            raise ClawkitError(
                f"The flow blew up at Reynolds number {self.reynolds:g}: tau = {1 / omega:.4f} is "
                "too close to 0.5 for this grid. It has been reset.",
                "Lower the Reynolds number and play again.",
            )
        return velocity / np.float32(SPEED)

    def _populations(self) -> np.ndarray:
        return from_device(self.queue, self._lattices[0], (D2Q9.q, *SHAPE))

    def _load(self, f: np.ndarray) -> None:
        self._lattices = [to_device(self.queue, f.astype(np.float32)) for _ in range(2)]


def _mask(name: str) -> np.ndarray:
    y, x = np.mgrid[: SHAPE[0], : SHAPE[1]].astype(float)
    x, y = (x - 55.5) / BODY_CELLS, (y - 39.5) / BODY_CELLS
    chord, above = (0.94 * x - 0.34 * y) / 2.8 + 0.4, 0.34 * x + 0.94 * y
    shapes = {
        "cylinder": np.hypot(x, y) < 0.5,
        "square": np.maximum(abs(x), abs(y)) < 0.5,
        "plate": (abs(x) < 0.12) & (abs(y) < 0.5),
        "wing": abs(above) < 0.6 * np.sqrt(chord.clip(0, 1)) * (1 - chord),
        "two cylinders": (np.hypot(x + 1, y - 0.3) < 0.5) | (np.hypot(x - 2.5, y + 0.4) < 0.5),
    }
    if name not in shapes:
        raise ClawkitError(f"There is no obstacle {name!r}.", f"Use {', '.join(OBSTACLES)}.")
    return shapes[name]
