"""The lesson's `iterate` kernel, for use outside the notebook."""

from __future__ import annotations

import pyopencl as cl

from clawkit.learn.recordings.cells import run_cells
from clawkit.measure.timing import Timing

__all__ = ["Iteration"]


class Iteration:
    """The kernel of roofline/iterate.cl, verified, with an array too large for the caches."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self._cells = run_cells("roofline.intensity_sweep", queue=queue, intensity_sweep=None)

    def time(self, rounds: int, launches: int = 1, nbytes: int | None = None) -> Timing:
        """Time `launches` launches of `rounds` each, on the whole array or its first `nbytes`."""
        return self._cells["time_rounds"](rounds, launches, nbytes or self._cells["largest"])
