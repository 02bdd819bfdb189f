"""The host's half of each streaming pattern: which kernel runs next, and over what range."""

from __future__ import annotations

from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.lbm.generation.generator import SCALES, Tile
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.lattice import Lattice, force_in_space
from clawkit.measure.sizing import Slicer
from clawkit.runtime.ranges import group_size, round_up
from clawkit.runtime.resets import require_alive


def physics(problem: Problem, storage: str) -> np.ndarray:
    """The kernels' `physics` structure."""
    even, odd = problem.omega, problem.omega_odd
    gains = [3 * odd * weight for weight in sorted(set(problem.stencil.weights[1:]), reverse=True)]
    lags = [(1 - odd) / (2 * gain) for gain in gains]
    force = [SCALES[storage] * component for component in force_in_space(problem)]
    values = [even, 1 - even, *gains, *lags, 1 - even / 2, (1 - odd / 2) / odd, *force]
    return np.array(values, np.float32)


class Stepper:
    """Enqueues steps. Arguments are set once, so that a step costs the host one call."""

    def __init__(self, lattice: Lattice, program: cl.Program) -> None:
        self.lattice, self.program = lattice, program
        self.queue, self.layout = lattice.queue, lattice.layout
        self.variant = lattice.layout.variant
        self.setting = (
            lattice.words,
            lattice.pushes,
            physics(lattice.problem, self.variant.storage),
            np.int32(self.layout.nz),
        )
        self.slicer = Slicer(self.queue)
        self.kernels = self.make_kernels()

    def make_kernels(self) -> list[cl.Kernel]:
        """The kernels for an even and an odd lattice; the first does most of the work."""
        raise NotImplementedError

    def enqueue(self, steps: int) -> cl.Event:
        return self.launch_cells(self.kernels, steps)

    def kernel(self, name: str, parts: list[cl.Buffer], *more: object) -> cl.Kernel:
        kernel = cl.Kernel(self.program, name)
        kernel.set_args(*parts, *self.setting, *more)
        return kernel

    def there_and_back(self, name: str, *more: object) -> list[cl.Kernel]:
        first, second = self.lattice.copies
        return [self.kernel(name, first + second, *more), self.kernel(name, second + first, *more)]

    def launch_cells(self, kernels: list[cl.Kernel], count: int) -> cl.Event:
        return self.launch(kernels, count, *self.cell_range(kernels))

    def cell_range(self, kernels: list[cl.Kernel]) -> tuple[tuple[int, ...], int]:
        """A work-item for each cell, in the largest legal groups up to the variant's."""
        layout = self.layout
        wanted = min(self.variant.group, max(32, 2 * layout.nx - 1))
        group = min(group_size(kernel, self.queue.device, wanted) for kernel in kernels)
        return (round_up(layout.nx, group), layout.ny, layout.nz), group

    def launch(
        self, kernels: list[cl.Kernel], count: int, size: tuple[int, ...], group: int
    ) -> cl.Event:
        lattice, cells = self.lattice, self.lattice.problem.size
        for _ in range(count):
            event = self.slicer.launch(kernels[lattice.odd], size, (group, 1, 1), cells)
            lattice.odd = not lattice.odd
        return event


class Pull(Stepper):
    def make_kernels(self) -> list[cl.Kernel]:
        return self.there_and_back("pull")


class InPlace(Stepper):
    def make_kernels(self) -> list[cl.Kernel]:
        return [self.kernel(name, self.lattice.copies[0]) for name in ("exchange", "turn")]


class March(Stepper):
    def make_kernels(self) -> list[cl.Kernel]:
        self.tile = Tile(self.layout)
        self.single = self.there_and_back("pull")
        return self.there_and_back(self.tile.kernel, np.int32(self.variant.depth))

    def enqueue(self, steps: int) -> cl.Event:
        passes, left = divmod(steps, self.variant.steps_per_pass)
        if passes:
            event = self.launch_tiles(self.kernels, passes)
        return self.remainder(left) if left else event

    def remainder(self, steps: int) -> cl.Event:
        return self.launch_cells(self.single, steps)

    def launch_tiles(self, kernels: list[cl.Kernel], count: int) -> cl.Event:
        (across, *others), items = self.tile.groups, self.tile.items
        try:
            return self.launch(kernels, count, (across * items, *others), items)
        except cl.Error as error:
            require_alive(self.queue)
            raise ClawkitError(
                f"{self.queue.device.name} cannot run this tile's work-groups of {items} "
                f"({error}).",
                "Use a smaller width or height.",
            ) from error


class Moments(March):
    """The lattice stays packed from one call to the next, until an odd step or a write."""

    def make_kernels(self) -> list[cl.Kernel]:
        self.packers, self.unpackers = map(self.there_and_back, ("pack", "unpack"))
        return super().make_kernels()

    def enqueue(self, steps: int) -> cl.Event:
        if not self.lattice.packed:
            if steps < 3:
                return self.remainder(steps)
            if steps % 2 == 0:
                self.remainder(1)
            self.launch_cells(self.packers, 1)
            self.lattice.packed, steps = True, (steps - 1) // 2 * 2
        return super().enqueue(steps)

    def launch_tiles(self, kernels: list[cl.Kernel], count: int) -> cl.Event:
        event = super().launch_tiles(kernels, count)
        kernel, cells = self.unpackers[self.lattice.odd], self.lattice.problem.size
        size, group = self.cell_range(self.unpackers)
        self.lattice.unpack = partial(self.slicer.launch, kernel, size, (group, 1, 1), cells)
        return event

    def remainder(self, steps: int) -> cl.Event:
        self.lattice.stop_packing()
        return super().remainder(steps)


class Patch(March):
    def make_kernels(self) -> list[cl.Kernel]:
        self.tile = Tile(self.layout)
        return self.there_and_back(self.tile.kernel, np.int32(self.variant.steps))

    def remainder(self, steps: int) -> cl.Event:
        return self.launch_tiles(self.there_and_back(self.tile.kernel, np.int32(steps)), 1)


class Blocked(Stepper):
    def make_kernels(self) -> list[cl.Kernel]:
        if self.lattice.problem.cells is not None:
            rows = self.layout.ny * self.layout.nz
            cl.Kernel(self.program, "take_notes")(self.queue, (rows,), (1,), self.lattice.words)
        return [self.kernel("blocked", self.lattice.copies[0], *np.zeros(3, np.int32))]

    def enqueue(self, steps: int) -> cl.Event:
        (kernel,), lattice, layout = self.kernels, self.lattice, self.layout
        rows = layout.ny if layout.blocks_cut_y else layout.nz
        parity = kernel.num_args - 3
        cores = self.queue.device.max_compute_units
        wanted = round_up(-(-rows // self.variant.depth), cores)
        # A block must be thick enough to keep the valleys at its two ends apart.
        longest = min(self.variant.steps, max(2, (rows // cores - 2) // 2), max(1, rows // 2))
        while steps:
            now = min(steps, longest)
            blocks = max(1, min(wanted, rows // (2 * now + 2)))
            if blocks > cores:
                blocks -= blocks % cores  # No core waits while another does a last block.
            kernel.set_arg(parity, np.int32(lattice.odd))
            kernel.set_arg(parity + 1, np.int32(now))
            for valleys in (0, 1):
                kernel.set_arg(parity + 2, np.int32(valleys))
                event = cl.enqueue_nd_range_kernel(self.queue, kernel, (blocks,), (1,))
            lattice.odd ^= now % 2 == 1
            steps -= now
        return event


STEPPERS = {
    "pull": Pull,
    "in-place": InPlace,
    "blocked": Blocked,
    "two-step": March,
    "three-step": March,
    "moments": Moments,
    "patch": Patch,
}
