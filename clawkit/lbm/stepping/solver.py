"""The lattice Boltzmann solver: a problem, a variant, and the device that runs them."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import Tile, build_options, step_source
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.generation.walls import pushes, solid_rim
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.lattice import Lattice
from clawkit.lbm.stepping.steppers import STEPPERS
from clawkit.lbm.tuning.profiles import default_variant
from clawkit.runtime.building.programs import build
from clawkit.runtime.events import wait
from clawkit.runtime.ranges import tile_limit
from clawkit.runtime.resets import explaining_a_reset, require_alive

__all__ = ["Diverged", "Solver"]

BATCH_SECONDS = 0.1
_OUT_OF_MEMORY = (
    cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE,
    cl.status_code.OUT_OF_RESOURCES,
    cl.status_code.OUT_OF_HOST_MEMORY,
)


class Diverged(ClawkitError):
    """The run has gone to NaN."""


class Solver:
    """Steps `problem` on the device of an in-order `queue`.

    With no `variant` it takes a good untuned one for the device. `storage`, "fp32" or "fp16",
    overrides the variant's; in FP16 a slowly changing flow can stall far from its true state.
    `steps` counts the steps so far, and may be set. `source` is the generated OpenCL C and
    `program` its build. The bits of the result do not depend on how the steps are split into
    calls, nor on where in the box a cell lies. A tile that is too large for its compiled kernel
    is made smaller, and `variant` then says so.
    """

    def __init__(
        self,
        queue: cl.CommandQueue,
        problem: Problem,
        variant: Variant | None = None,
        storage: str | None = None,
    ) -> None:
        device = queue.device
        variant = variant or default_variant(device, problem, storage or "fp32")
        variant = replace(variant, storage=storage or variant.storage)
        if queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
            raise ClawkitError("The solver's steps must run in order.", "Use an in-order queue.")
        if reason := device_fit.tile_problem(device, problem.shape, variant):
            raise ClawkitError(reason, "Use a smaller width or height.")
        device_fit.require_room(device, problem.shape, variant)
        moving = pushes(problem)
        while True:
            layout = device_fit.plan(device, problem.shape, variant, solid_rim(problem))
            self.source = step_source(problem, layout, moving)
            self.program = build(queue, self.source, options=build_options(variant))
            items = device_fit.tile_items(problem.shape, variant)
            limit = items and tile_limit(cl.Kernel(self.program, Tile(layout).kernel), device)
            if items <= limit:
                break
            variant = device_fit.shrunk(device, problem.shape, variant, limit)
        self.queue, self.problem, self.variant = queue, problem, variant
        self.steps = 0
        try:
            self._lattice = Lattice(queue, problem, layout, moving)
            queue.finish()  # Drivers allocate on first use.
        except cl.Error as error:
            if error.code not in _OUT_OF_MEMORY:
                raise
            require_alive(queue)
            raise device_fit.GridTooLarge(
                f"The grid does not fit: {device.name} ran out of memory ({error}).",
                "Free what other programs or solvers hold, or use a smaller grid.",
            ) from error
        if problem.initial is not None or problem.force is not None:
            self._lattice.start()
        self._stepper = STEPPERS[variant.pattern](self._lattice, self.program)
        self._batch = 2 * variant.steps_per_pass

    @property
    def device_bytes(self) -> int:
        """The device memory that this solver holds."""
        return sum(buffer.size for buffer in self._lattice.buffers)

    @property
    def kernel(self) -> cl.Kernel:
        """The kernel that does most of the work, for queries."""
        return self._stepper.kernels[0]

    def step(self, n: int = 1, on_steps: Callable[[int], object] | None = None) -> None:
        """Do `n` steps and wait for them. Raises `Diverged` if the flow blows up.

        The steps go in batches of about 0.1 s, so Ctrl-C is heard, and leaves a state that can go
        on from `steps`. `on_steps(count)` is called after each batch, and suits `tqdm.update`.
        """
        left, checked = _count(n), time.perf_counter()
        while left:
            count, began = min(left, self._batch), time.perf_counter()
            with explaining_a_reset(self.queue):
                with _ctrl_c_held_back():
                    event = self.enqueue_steps(count)
                left -= count
                # A short batch is the last, so the check is queued straight behind it and does the
                # waiting. Polling would leave the device idle until it noticed the end.
                if count == self._batch:
                    wait(event)
                    if time.perf_counter() - began < BATCH_SECONDS / 2:
                        self._batch *= 2
                if not left or time.perf_counter() - checked > 10 * BATCH_SECONDS:
                    self.require_finite()
                    checked = time.perf_counter()
            if on_steps:
                on_steps(count)

    def enqueue_steps(self, n: int) -> cl.Event:
        """Enqueue `n` steps, with no wait and no check for NaN. Returns the last one's event."""
        if _count(n) == 0:
            return cl.enqueue_marker(self.queue)
        event = self._stepper.enqueue(int(n))
        self.steps += int(n)
        return event

    def fields(self, start: int = 0, stop: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Density and velocity `[..., component]` as float32, in those planes of the first axis."""
        return self._lattice.fields(start, self._stop(stop))

    def populations(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """The state of those planes as the NumPy reference has it: `f[i, ...]` in float64."""
        excess = np.moveaxis(self._lattice.read_planes(start, self._stop(stop)), 1, 0)
        return self._with_weights(excess)

    def window(self, corner: tuple[int, ...], shape: tuple[int, ...]) -> np.ndarray:
        """Like `populations`, for a small box from `corner`. It may wrap round the edges."""
        return self._with_weights(self._lattice.read_window(corner, shape))

    def export_planes(
        self, start: int, stop: int, buffer: cl.Buffer, offset_planes: int = 0
    ) -> cl.Event:
        """Enqueue an exact copy of those planes into `buffer`: float32 f - w, `[plane, i, ...]`."""
        return self._lattice.copy_planes("export_planes", start, stop, buffer, offset_planes)

    def import_planes(
        self, start: int, stop: int, buffer: cl.Buffer, offset_planes: int = 0
    ) -> cl.Event:
        """The inverse of `export_planes`, from any variant and after any number of steps."""
        return self._lattice.copy_planes("import_planes", start, stop, buffer, offset_planes)

    def scramble(self, seed: int = 0) -> None:
        """Replace the state with random populations near rest, for checks and timings."""
        self._lattice.scramble(seed % 2**32)

    def require_finite(self) -> None:
        """Wait for the steps so far, and raise `Diverged` if the flow has blown up."""
        if self._lattice.blown_up():
            raise Diverged(
                f"The run has gone to NaN, or is about to, by step {self.steps:,}: the flow is "
                f"unstable at the relaxation time tau = {self.problem.tau:.5g}.",
                "Use more cells or a lower Reynolds number, so that tau is further above 0.5, and "
                "keep speeds to about 0.1 in lattice units.",
            )

    def _with_weights(self, excess: np.ndarray) -> np.ndarray:
        return excess + np.reshape(self.problem.stencil.weights, (-1, *[1] * self.problem.dim))

    def _stop(self, stop: int | None) -> int:
        return self.problem.shape[0] if stop is None else stop


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A pass may take two launches, and stopping between them would leave no whole step."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    heard: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if heard:
        handler(signal.SIGINT, None)


def _count(n: int) -> int:
    if not isinstance(n, Integral) or n < 0:
        raise ClawkitError(f"Cannot do {n!r} steps.", "Give a whole number, 0 or more.")
    return int(n)
