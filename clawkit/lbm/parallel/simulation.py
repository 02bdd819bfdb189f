"""One flow on one device, or spread over the devices of many ranks."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.parallel import slabs
from clawkit.lbm.parallel.halo import Halo
from clawkit.lbm.parallel.ranks import Ranks
from clawkit.lbm.physics.problem import Problem, part_of
from clawkit.lbm.stepping.solver import Diverged, Solver
from clawkit.lbm.tuning.profiles import default_variant
from clawkit.runtime.buffers import allocate, from_device, to_device

__all__ = ["Simulation"]

CHUNK_BYTES = 2**26
_TRIAL_CELLS, _TRIAL_SECONDS = 2**22, 0.3


class Simulation:
    """A `Solver` for this rank's planes, `start` to `stop`. Every rank makes the same calls.

    With no `ranks` it holds the whole box. `shares` sizes the slabs; by default they are equal
    among equal devices, and follow measured speed otherwise. `depth` is the halo's, in planes.
    """

    def __init__(
        self,
        queue: cl.CommandQueue,
        problem: Problem,
        storage: str = "fp32",
        variant: Variant | None = None,
        ranks: Ranks | None = None,
        shares: Sequence[float] | None = None,
        depth: int | None = None,
    ) -> None:
        self.queue, self.problem, self.storage = queue, problem, storage
        self.ranks = ranks = ranks or Ranks()
        shares = self._measured_shares(variant) if shares is None else shares
        if len(shares) != ranks.size:
            raise ClawkitError(
                f"There are {len(shares)} shares for {ranks.size} ranks.", "Give one for each rank."
            )
        self.slab_sizes = slabs.slab_sizes(problem.shape[0], shares)
        self._edges = [0, *accumulate(self.slab_sizes)]
        self.start, self.stop = self._edges[ranks.rank : ranks.rank + 2]
        own = slabs.slab(problem, self.start, self.stop)
        if ranks.size > 1:
            variant = variant or default_variant(queue.device, own, storage)
            if variant.pattern == "moments":  # Every round would have to unpack the whole slab.
                variant = replace(variant, pattern="three-step", fetch_early=False, few_walls=False)
            # It was tuned for an even split, and this slab may be more.
            variant = device_fit.shrunk(queue.device, own.shape, variant)
        self.solver = Solver(queue, own, variant, storage)
        if depth is None:
            per_pass = max(ranks.everyones(self.solver.variant.steps_per_pass))
            depth = slabs.halo_depth(min(self.slab_sizes), own.size // own.shape[0], per_pass)
        self.depth = depth
        if ranks.size > 1 and not 1 <= self.depth <= min(self.slab_sizes) // 2:
            raise ClawkitError(
                f"A halo cannot be {self.depth} planes deep.",
                f"Use 1 to {min(self.slab_sizes) // 2}: half of the thinnest slab.",
            )
        self._stepper: Solver | Halo = self.solver
        if ranks.size > 1:
            self._stepper = Halo(self.solver, problem, self.start, self.depth, ranks)

    @property
    def steps(self) -> int:
        """The steps so far."""
        return self.solver.steps

    @steps.setter
    def steps(self, count: int) -> None:
        self.solver.steps = count

    def step(self, n: int = 1) -> None:
        """Take `n` steps and wait for them."""
        self._stepper.step(n)

    def fields(self) -> tuple[np.ndarray, np.ndarray]:
        """Density and velocity in lattice units: the whole box on rank 0, own planes elsewhere."""
        density, velocity = self.solver.fields()
        return self._gathered(density), self._gathered(velocity)

    def planes_shape(self, planes: int) -> tuple[int, ...]:
        """The shape of that many planes of populations."""
        return (planes, self.problem.stencil.q, *self.problem.shape[1:])

    def chunks(self, rank: int | None = None) -> Iterator[tuple[int, int]]:
        """The planes of a rank (this one by default), in ranges small enough to copy at once."""
        rank = self.ranks.rank if rank is None else rank
        start, stop = self._edges[rank : rank + 2]
        count = max(1, CHUNK_BYTES // (4 * int(np.prod(self.planes_shape(1)))))
        return ((first, min(first + count, stop)) for first in range(start, stop, count))

    def read(self, start: int, stop: int) -> np.ndarray:
        """Own planes, numbered as in the whole box: populations less their weights, in float32."""
        shape = self.planes_shape(stop - start)
        buffer = allocate(self.queue, 4 * int(np.prod(shape)))
        self.solver.export_planes(start - self.start, stop - self.start, buffer)
        return from_device(self.queue, buffer, shape)

    def write(self, start: int, planes: np.ndarray) -> None:
        """The inverse of `read`."""
        buffer, first = to_device(self.queue, np.asarray(planes, np.float32)), start - self.start
        self.solver.import_planes(first, first + len(planes), buffer).wait()

    def _gathered(self, own: np.ndarray) -> np.ndarray:
        ranks, whole = self.ranks, own
        if ranks.rank:
            for start, stop in self.chunks():
                ranks.send(own[start - self.start : stop - self.start], 0)
        elif ranks.size > 1:
            whole = np.empty((self.problem.shape[0], *own.shape[1:]), own.dtype)
            whole[: self.stop] = own
            for owner in range(1, ranks.size):
                for start, stop in self.chunks(owner):
                    whole[start:stop] = ranks.receive(whole[start:stop].shape, owner)
        return whole

    def _measured_shares(self, variant: Variant | None) -> list[float]:
        device, problem = self.queue.device, self.problem
        kinds = self.ranks.everyones((Origin.of(device).identity, device.max_compute_units))
        if len(set(kinds)) == 1:
            return [1.0] * self.ranks.size
        share = problem.shape[0] // self.ranks.size
        planes = max(1, min(share, max(16, _TRIAL_CELLS * problem.shape[0] // problem.size)))
        middle = np.arange(planes) + (problem.shape[0] - planes) // 2
        trial = Solver(self.queue, part_of(problem, middle), variant, self.storage)
        trial.step(2)
        self.ranks.everyones(None)  # Start together: ranks may share a bus, or a memory system.
        began, steps = time.perf_counter(), 0
        while (seconds := time.perf_counter() - began) < _TRIAL_SECONDS:
            trial.enqueue_steps(8).wait()
            steps += 8
        return self.ranks.everyones(steps / seconds)


def blown_up(simulation: Simulation) -> Diverged:
    return Diverged(
        f"The run has gone to NaN, or is about to, by step {simulation.steps:,}: the flow is "
        f"unstable at the relaxation time tau = {simulation.problem.tau:.5g}.",
        "Use more cells or a lower Reynolds number, so that tau is further above 0.5.",
    )
