"""Ranks tune together: they pool what they remember, and equal devices share out a search."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.parallel.ranks import Ranks
from clawkit.lbm.parallel.slabs import of_planes
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.tuning.tuner import BUDGET_SECONDS, Search
from clawkit.measure import tuning
from clawkit.measure.tuning import Candidate, Trial, Tuning

Config = dict[str, Any]
Stages = Callable[[list[Trial]], Iterable[list[Config]]]


def tune_together(
    queue: cl.CommandQueue,
    problem: Problem,
    storage: str,
    ranks: Ranks,
    search: bool = True,
    on_trial: Callable[[], object] | None = None,
) -> Variant | None:
    """This rank's variant for a slab of `problem`; None if `search` is off and none is remembered.

    It never has fast math, so that results and checkpoints do not depend on the tuning.
    """
    if ranks.size > 1:
        planes = -(-problem.shape[0] // ranks.size)
        problem = of_planes(problem, np.arange(planes) + (problem.shape[0] - planes) // 2)
    tuner = Search(queue, problem, storage)

    def prepare(config: Config) -> Candidate:
        if on_trial:
            on_trial()
        return tuner.prepare(config)

    found = shared_tuning(queue, ranks, tuner.name, tuner.source, tuner.stages, prepare, search)
    return replace(tuner.winner(found), fast_math=False) if found else None


def shared_tuning(
    queue: cl.CommandQueue,
    ranks: Ranks,
    name: str,
    source: str,
    stages: Stages,
    prepare: Callable[[Config], Candidate],
    search: bool = True,
    budget_seconds: float = BUDGET_SECONDS,
) -> Tuning | None:
    """Like `tune`, called by every rank; None if nothing is remembered and `search` is false.

    One collective exchanges what the ranks remember. `stages(trials)` yields a list of
    configurations at a time, and ranks with equal devices deal each list out among them.
    """
    origin, digest = Origin.of(queue.device), tuning.source_hash(source)
    kind, known = (origin.identity, name, digest), tuning.recall(queue.device, name, source)
    offers = ranks.everyones((kind, known))
    pooled = {key: offer for key, offer in reversed(offers) if offer}
    if kind in pooled and not known:
        tuning.remember(pooled[kind])
    kinds = [key for key, _ in offers]
    if not search or all(key in pooled for key in kinds):
        return pooled.get(kind)
    twins = ranks if ranks.size == 1 else Ranks(ranks.comm.Split(kinds.index(kind), ranks.rank))
    if kind in pooled:
        return pooled[kind]
    start = time.perf_counter()
    trials = _dealt_out(twins, stages, prepare, start + budget_seconds)
    if not any(trial.timing for trial in trials):
        reasons = "".join(f"\n  {trial.config}: {trial.rejected}" for trial in trials[:5])
        raise ClawkitError(
            f"No candidate for {name} works on {queue.device.name}.{reasons}",
            "Mend the first reason above, or run without tuning.",
        )
    result = Tuning(origin, name, digest, tuple(trials), time.perf_counter() - start)
    tuning.remember(result)
    return result


def _dealt_out(
    twins: Ranks, stages: Stages, prepare: Callable[[Config], Candidate], deadline: float
) -> list[Trial]:
    trials: list[Trial] = []
    for stage in stages(trials):
        stage = twins.everyones(stage)[0]  # Free memory, and so the list, may differ by rank.
        tried = [trial.config for trial in trials]
        fresh = [c for k, c in enumerate(stage) if c not in tried and c not in stage[:k]]
        mine: list[Trial] = []
        for config in fresh[twins.rank :: twins.size]:
            if time.perf_counter() < deadline or not any(t.timing for t in trials + mine):
                mine.append(tuning.try_candidate(config, prepare))
        trials += [trial for part in twins.everyones(mine) for trial in part]
    return trials
