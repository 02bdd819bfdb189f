"""What many ranks cost: measured on the ranks at hand, and modelled for a larger machine."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyopencl as cl

from clawkit import paths
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lbm.parallel.ranks import Ranks
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.measure.results import Measurement
from clawkit.measure.turns import take_turns

__all__ = ["Link", "Scaling", "measure_scaling", "recorded_scaling"]

MESSAGE_BYTES = tuple(8 * 4**k for k in range(11))
AGREEMENT_BYTES = 16_384


@dataclass(frozen=True)
class Link:
    """The model of a message: a fixed latency, then a constant rate."""

    latency_seconds: float
    gb_per_s: float

    @classmethod
    def fit(cls, sizes_bytes: tuple[int, ...], seconds: tuple[float, ...]) -> Link:
        """The latency of the quickest message, and the rate that explains the largest."""
        latency = min(seconds)
        return cls(latency, sizes_bytes[-1] / max(seconds[-1] - latency, 1e-9) / 1e9)

    def seconds(self, nbytes: float) -> float:
        """One message."""
        return self.latency_seconds + nbytes / (self.gb_per_s * 1e9)

    def allgather_seconds(self, ranks: int, nbytes: float) -> float:
        """Every rank learning every other's `nbytes`, in rounds that double what each knows."""
        rounds = math.ceil(math.log2(ranks))
        return rounds * self.latency_seconds + (ranks - 1) * nbytes / (self.gb_per_s * 1e9)


@dataclass(frozen=True)
class Scaling(Measurement):
    """Messages between ranks 0 and 1, and D3Q19 with a slab of `shape` on every rank.

    The speeds are those of one rank: with the others idle, with all running but not talking,
    and with all on one flow. `agreement_seconds` is one exchange of 16 KiB among all ranks.
    """

    ranks: int
    message_bytes: tuple[int, ...]
    message_seconds: tuple[float, ...]
    agreement_seconds: float
    shape: tuple[int, ...]
    depth: int
    alone_mlups: float
    apart_mlups: float
    together_mlups: float

    @property
    def efficiency(self) -> float:
        """Weak-scaling efficiency: a rank's speed in the shared flow over its speed alone."""
        return self.together_mlups / self.alone_mlups

    @property
    def link(self) -> Link:
        """The model that fits the messages."""
        return Link.fit(self.message_bytes, self.message_seconds)


def measure_scaling(
    queue: cl.CommandQueue,
    ranks: Ranks,
    shape: tuple[int, int, int] = (1024, 48, 48),
    repeats: int = 15,
    seconds: float = 0.25,
) -> Scaling:
    """Every rank calls this, and gets the result. Each speed is the median of `repeats` turns."""
    if ranks.size < 2:
        raise ClawkitError(
            "Scaling needs two ranks or more.", "Start it as `mpiexec -n 2 clawkit lbm scaling`."
        )
    messages = tuple(_one_way_seconds(ranks, size) for size in MESSAGE_BYTES)
    agreement = statistics.median(
        _slowest(ranks, lambda: ranks.everyones(bytes(AGREEMENT_BYTES))) for _ in range(21)
    )
    lone = Solver(queue, Problem(shape, 0.6))
    whole = Problem((shape[0] * ranks.size, *shape[1:]), 0.6)
    shared = Simulation(queue, whole, ranks=ranks, shares=[1.0] * ranks.size)
    for solver in (lone, shared.solver):
        solver.scramble()
    lone.step(8)
    shared.step(8)
    steps = 8 * math.ceil(seconds / _slowest(ranks, lambda: lone.step(8)))
    ways: list[Callable[[], object]] = [
        lambda: lone.step(0 if ranks.rank else steps),
        lambda: lone.step(steps),
        lambda: shared.step(steps),
    ]
    times = take_turns(ways, lambda way: _slowest(ranks, way), repeats).values()
    speeds = [math.prod(shape) * steps / statistics.median(spent) / 1e6 for spent in times]
    found = ranks.size, MESSAGE_BYTES, messages, agreement, shape, shared.depth
    return ranks.everyones(Scaling(Origin.of(queue.device), *found, *speeds))[0]


def recorded_scaling() -> Scaling:
    """What two single-threaded ranks measured on a two-core machine."""
    return Scaling.load(paths.DATA / "cfd" / "scaling-two-cores.json")


def _slowest(ranks: Ranks, work: Callable[[], object]) -> float:
    ranks.everyones(None)
    start = time.perf_counter()
    work()
    return max(ranks.everyones(time.perf_counter() - start))


def _one_way_seconds(ranks: Ranks, nbytes: int) -> float:
    """Half the quickest round trip between ranks 0 and 1."""
    comm, message, trips = ranks.comm, np.ones(nbytes, np.uint8), [math.inf]
    ranks.everyones(None)
    for _ in range(12 if ranks.rank < 2 else 0):
        start = time.perf_counter()
        for act in (comm.Send, comm.Recv)[:: -1 if ranks.rank else 1]:
            act(message, 1 - ranks.rank)
        trips.append(time.perf_counter() - start)
    return ranks.everyones(min(trips) / 2)[0]
