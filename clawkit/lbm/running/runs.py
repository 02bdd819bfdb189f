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

__all__ = ["Run"]

COLUMNS = {"change": ("change",), "force": ("drag", "lift"), "energy": ("energy",)}
STEADY_TOLERANCE = 1e-4
# The most change that rounding alone may keep up, as a share of the flow's speed.
ROUNDING = {"fp32": 2e-5, "fp16": 5e-3}
FP16_CAVEAT = (
    "FP16 storage rounds small changes away, so a slowly changing flow can stall far from its true "
    "state, at half its speed or less, and still look steady. Check the result against FP32."
)
_PROBES_A_SIDE = 64


class Run:
    """`case` on a `Simulation` of its problem. Under MPI, every rank makes the same calls.

    Samples fall on fixed steps, so the history does not depend on how a run was interrupted.
    """

    def __init__(self, case: Case, simulation: Simulation) -> None:
        self.case, self.simulation = case, simulation
        if simulation.storage == "fp16":
            warnings.warn(FP16_CAVEAT, ClawkitWarning, stacklevel=2)
        # A confined flow forgets its start in about Re / 50 crossings.
        self._memory = case.units.reynolds / 50
        period = {"change": min(1.0, self._memory), "force": 0.05, "energy": 0.1}[case.watch]
        self.interval = 2 * max(1, round(period / case.units.dt / 2))
        self.stepping_seconds, self.steps_taken = 0.0, 0
        self._rows: list[list[float]] = []
        self._probe = np.zeros(0, np.float32)
        self._batch = 2
        if case.watch == "force":
            self._dynamometer = Dynamometer(simulation)
        elif case.watch == "energy":
            self._energy = EnergyMeter(simulation)

    @property
    def time(self) -> float:
        """The time simulated, in the case's units."""
        return self.simulation.steps * self.case.units.dt

    @property
    def steady(self) -> bool:
        """Whether the velocity is within about 1e-4 of its end, or has stopped changing.

        In FP16 it can stop far from the true steady state.
        """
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
        """Run to the time `until`; or to a steady state, giving up after 2 Re crossings."""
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
            self._batch = max(8, min(4 * self._batch, 8 * round(0.25 * steps / seconds / 8)))
            if steps == to_sample:
                self._sample()
            yield steps == to_sample

    def history(self) -> dict[str, np.ndarray]:
        """`time`, with `change`, or `drag` and `lift`, or `energy` and `dissipation`."""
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
        density, velocity = density[case.fluid], velocity[case.fluid]
        velocity *= np.float32(units.velocity_scale)
        return {
            "velocity": velocity,
            "pressure": (density - 1) * np.float32(units.pressure_scale / 3),
            "density": density,
            "solid": case.problem.solid[case.fluid],
        }

    def section(self) -> np.ndarray:
        """The x and y velocity `[y, x, 2]` half-way along z, on every rank."""
        simulation, problem = self.simulation, self.case.problem
        velocity = simulation.solver.fields()[1][..., :2]
        if problem.dim == 3:
            planes = np.arange(simulation.start, simulation.stop)
            velocity = velocity[planes == problem.shape[0] // 2].reshape(-1, problem.shape[2], 2)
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
        if self.case.watch == "force":
            depth = self.case.problem.shape[0] - 2 if self.case.problem.dim == 3 else 1
            scale = speed**2 / 2 * self.case.units.cells * depth
            values = list(self._dynamometer.force()[:2] / scale)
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


def peak_dissipation(history: Mapping[str, np.ndarray]) -> float:
    """The most after time 1. Before that, a coarse grid rings from its start at equilibrium."""
    settled = history["dissipation"][history["time"] >= 1]
    return float(settled.max()) if len(settled) else math.nan


def strouhal_number(time: np.ndarray, lift: np.ndarray) -> float:
    """The frequency of the lift over the last 40% of a history; NaN if it does not swing."""
    late = time >= 0.6 * time[-1]
    t, swing = time[late], lift[late] - lift[late].mean()
    rising = np.flatnonzero((swing[:-1] < 0) & (swing[1:] >= 0))
    if len(rising) < 3 or np.ptp(swing) < 0.05:
        return math.nan
    crossings = t[rising] - swing[rising] * np.diff(t)[rising] / np.diff(swing)[rising]
    return float(1 / np.diff(crossings).mean())
