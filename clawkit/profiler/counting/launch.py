"""Counts a whole launch, from as many of its groups as a fixed amount of work allows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from clawkit.profiler.counting.counter import Counting
from clawkit.profiler.counting.sampling import sample
from clawkit.profiler.counting.tally import Tally, summed
from clawkit.profiler.gpus import Gpu
from clawkit.profiler.occupancy import Shape
from clawkit.profiler.running.machine import MOST_STEPS
from clawkit.profiler.running.program import Program

_PILOT_ITEMS, _MOST_ITEMS, _MOST_GROUPS = 2048, 2**16, 2**14
_MOST_BYTES = 80e6
_WORK = 30e6  # Instructions of single work-items: about half a second.


def count(
    program: Program, shape: Shape, arguments: Sequence[Any], gpu: Gpu, effort: float = 1
) -> Counting:
    """A few groups show what one costs, and then more run. No clock decides, so results repeat."""
    group_size = math.prod(shape.group)

    def run(groups: float) -> Counting:
        chosen = sample(shape.grid, shape.group, int(groups))
        machine = Counting(program, shape, arguments, chosen, gpu)
        machine.run(MOST_STEPS)
        return machine

    pilot = run(_PILOT_ITEMS / group_size)
    items = min(_MOST_ITEMS * effort, _MOST_BYTES / (program.bytes_per_item + 64))
    groups = min(items / group_size, len(pilot.groups) * _WORK * effort / pilot.work, _MOST_GROUPS)
    enough = min(groups, shape.groups) <= len(pilot.groups) or groups < 2 * len(pilot.groups)
    return pilot if enough else run(groups)


def totals(machine: Counting) -> Tally:
    """All that the time is predicted from."""
    streams, weights = machine.traffic.streams.values(), machine.sample.weights
    total = summed([*machine.lines.values(), *(stream.tally for stream in streams)])
    total["l2_reads"] = sum(s.tally["l2_bytes"] for s in streams if s.kind == "load")
    total["atomics"] = sum(s.tally["requests"] for s in streams if s.tally["turns"])
    chains = machine.chains.reshape(len(weights), -1, 2)
    total["all_waits"] = weights @ chains[..., 1].sum(axis=1)
    for name, slowest in zip(("cycles", "waits"), chains.max(axis=1).T, strict=True):
        total[f"usual_{name}"], total[f"longest_{name}"] = (
            weights @ slowest / weights.sum(),
            slowest.max(),
        )
    return total
