"""Running a case: for a given time or until it is steady, with a history of what it watches."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from clawkit.errors import ClawkitWarning
from clawkit.lbm.parallel.simulation import Simulation, blown_up
from clawkit.lbm.physics.cases import Case
from clawkit.lbm.running.checkpoint import load_checkpoint, save_checkpoint
from clawkit.lbm.running.observables import Dynamometer, EnergyMeter
from clawkit.runtime.ranges import round_up

__all__ = ["Run"]

COLUMNS = {
    "change": ("change",),
    "force": ("drag", "lift"),
    "forces": ("drag", "lift", "side_force"),
    "energy": ("energy",),
}
STEADY_TOLERANCE = 1e-4
# The most change that rounding alone may keep up, as a share of the flow's speed.
ROUNDING = {"fp32": 2e-5, "fp16": 5e-3}
FP16_STALLS = (
    "FP16 storage rounds small changes away, so a slowly changing flow can stall far from its true "
    "state, at half its speed or less, and still look steady. Give the problem dither=True."
)
FP16_NOISE = (
    "FP16 storage adds noise, up to about 0.5% of the speed. Check small effects against FP32."
)
_PROBES_A_SIDE = 64


class Run:
    """`case` on a `Simulation` of its problem. Under MPI, every rank makes the same calls.

    Samples fall on fixed steps, so the history does not depend on how a run was interrupted.
    """

    def __init__(self, case: Case, simulation: Simulation) -> None:
        self.case, self.simulation = case, simulation
        self.caveat = ""
        if simulation.storage == "fp16":
            self.caveat = FP16_NOISE if case.problem.dither else FP16_STALLS
        if self.caveat == FP16_STALLS:
            warnings.warn(self.caveat, ClawkitWarning, stacklevel=2)
        # A confined flow forgets its start in about Re / 50 crossings.
        self._memory = case.units.reynolds / 50
        period = {"change": min(1.0, self._memory), "force": 0.05}.get(case.watch, 0.1)
        grain = 2
        if case.duration:
            period = case.duration / 480
            # Samples then lie whole passes apart, of 2, 3 or 4 steps, or of 8 in a plane.
            grains = (12, 24) if case.problem.dim == 2 else (12,)
            grain = max((n for n in grains if period / case.units.dt >= 2 * n), default=2)
        self.interval = grain * max(1, round(period / case.units.dt / grain))
        self.stepping_seconds, self.steps_taken = 0.0, 0
        self._rows: list[list[float]] = []
        self._probe = np.zeros(0, np.float32)
        self._pass = max(simulation.ranks.everyones(simulation.solver.variant.steps_per_pass))
        self._batch = 2
        if case.watch.startswith("force"):
            self._dynamometer = Dynamometer(simulation)
        elif case.watch == "energy":
            self._energy = EnergyMeter(simulation)

    @property
    def time(self) -> float:
        """The time simulated, in the case's units."""
        return self.simulation.steps * self.case.units.dt

    @property
    def steady(self) -> bool:
        """Whether the velocity is within about 1e-4 of its end, or only rounding changes it."""
        if self.case.watch != "change" or len(self._rows) < 2:
            return False
        allowed = STEADY_TOLERANCE * self.interval * self.case.units.dt / self._memory
        window = max(3, round(self._memory))
        changes = [row[1] for row in self._rows[-2 * window :]]
        stalled = len(changes) == 2 * window and sum(changes[window:]) > 0.9 * sum(changes[:window])
        return changes[-1] < (
            max(allowed, ROUNDING[self.simulation.storage]) if stalled else allowed
        )

    def advance(self, until: float | None = None) -> Run:
        """Run to `until` or the case's duration; else until steady, or for 2 Re crossings."""
        until = self.case.duration if until is None else until
        for _ in self.batches(None if until is None else self.case.units.steps(until)):
            pass
        return self

    def batches(self, last_step: int | None = None) -> Iterator[bool]:
        """Like `advance`, to a step. It yields a few times a second, true after a sample."""
        simulation, limit = self.simulation, last_step
        if limit is None:
            limit = self.case.units.steps(min(2 * self.case.units.reynolds, 2000))
        if not self._rows:
            self._sample()
            yield True
        while simulation.steps < limit and not (last_step is None and self.steady):
            to_sample = self.interval - simulation.steps % self.interval
            steps = min(to_sample, limit - simulation.steps, self._batch)
            start = time.perf_counter()
            simulation.step(steps)
            seconds = max(simulation.ranks.everyones(time.perf_counter() - start))
            if self._batch > 2:  # The very first batch waits for the compiler.
                self.stepping_seconds += seconds
                self.steps_taken += steps
            wanted = max(8, min(4 * self._batch, 8 * round(0.25 * steps / seconds / 8)))
            self._batch = round_up(wanted, self._pass)
            if steps == to_sample:
                self._sample()
            yield steps == to_sample

    def history(self) -> dict[str, np.ndarray]:
        """`time`, with `change`, or the force coefficients, or `energy` and `dissipation`."""
        names = ("time", *COLUMNS[self.case.watch])
        columns = dict(zip(names, np.reshape(self._rows, (-1, len(names))).T, strict=True))
        if "energy" in columns:
            t, energy = columns["time"], columns["energy"]
            columns["dissipation"] = -np.gradient(energy, t) if len(t) > 1 else t * np.nan
        return columns

    def fields(self) -> dict[str, np.ndarray]:
        """`velocity`, `pressure`, `density` and `solid` over the fluid's box, in the case's units.

        Under MPI they are gathered on rank 0, and the other ranks get an empty dict.
        """
        case, units = self.case, self.case.units
        density, velocity = self.simulation.fields()
        if self.simulation.ranks.rank:
            return {}
        self._require_sane(velocity)
        velocity *= np.float32(units.velocity_scale)
        pressure = density[case.fluid] - 1
        pressure *= np.float32(units.pressure_scale / 3)
        return {
            "velocity": velocity[case.fluid],
            "pressure": pressure,
            "density": density[case.fluid],
            "solid": case.problem.solid[case.fluid],
        }

    def section(self) -> np.ndarray:
        """The x and y velocity `[y, x, 2]` half-way along z, on every rank."""
        simulation, problem = self.simulation, self.case.problem
        middle = problem.shape[0] // 2 - simulation.start
        if problem.dim == 2:
            velocity = simulation.solver.fields()[1]
        elif 0 <= middle < simulation.stop - simulation.start:
            velocity = simulation.solver.fields(middle, middle + 1)[1][0, ..., :2]
        else:
            velocity = np.zeros((0, problem.shape[2], 2), np.float32)
        whole = np.concatenate(simulation.ranks.everyones(velocity))
        return np.asarray(whole[self.case.fluid[-2:]] * self.case.units.velocity_scale)

    def save(self, path: str | Path, settings: Mapping[str, Any] | None = None) -> None:
        """Write a checkpoint that holds the history too."""
        notes = {"history": np.array(self._rows), "probe": self._probe}
        save_checkpoint(self.simulation, path, settings, notes)

    def resume(self, path: str | Path) -> None:
        """Continue from what `save` wrote."""
        notes = load_checkpoint(self.simulation, path)
        self._rows = notes["history"].tolist() if "history" in notes else []
        self._probe = notes.get("probe", self._probe)

    def _sample(self) -> None:
        speed = self.case.units.lattice_speed
        if self.case.watch.startswith("force"):
            cells, (planes, *others) = self.case.units.cells, self.case.problem.shape
            in_channel = cells * (planes - 2 if len(others) == 2 else 1)
            area = self.case.area * cells ** len(others) if self.case.area else in_channel
            force = [*self._dynamometer.force(), 0.0][: len(COLUMNS[self.case.watch])]
            values = list(np.divide(force, speed**2 / 2 * area))
        elif self.case.watch == "energy":
            values = [self._energy.mean() / speed**2]
            self._require_sane(np.sqrt(values) * speed)
        else:
            values = [self._change() / speed]
        if not all(map(math.isfinite, values)):
            raise blown_up(self.simulation)
        self._rows.append([self.time, *map(float, values)])

    def _change(self) -> float:
        """The largest change of velocity since the last sample, on a coarse grid of probes."""
        simulation = self.simulation
        first, *others = (math.ceil(n / _PROBES_A_SIDE) for n in self.case.problem.shape)
        grid = (slice(-simulation.start % first, None, first), *(np.s_[::n] for n in others))
        probe = np.concatenate(simulation.ranks.everyones(simulation.solver.fields()[1][grid]))
        self._require_sane(probe)
        before, self._probe = self._probe, probe
        if before.shape != probe.shape:
            return self.case.units.lattice_speed
        return float(np.abs(probe - before).max())

    def _require_sane(self, velocity: np.ndarray) -> None:
        """Nothing on the lattice moves more than a cell a step. NaN fails the test too."""
        if not -1 < velocity.min() <= velocity.max() < 1:
            raise blown_up(self.simulation)
