"""Run by test_many_ranks.py under mpiexec: split flows against the same flow on one rank."""

import json
import sys

import numpy as np

from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.parallel.ranks import Ranks
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.running.observables import Dynamometer
from clawkit.runtime.queues import make_queue


def flow(dim, walls):
    shape = (41, 13) if dim == 2 else (37, 5, 7)

    def initial(x, *others):
        wave = np.sin(x + 0.37 * others[-1])
        return 1 + 0.01 * wave, (0.05 * wave, 0.03 * np.cos(others[-1] + x), 0.02 * wave)[:dim]

    problem = Problem(shape, 0.7, "trt", (1e-5, 2e-5, 3e-5)[:dim], initial=initial)
    problem = problem.with_obstacle(np.random.default_rng(7).random(shape) < 0.1)
    if walls:
        problem = problem.with_walls("xyz"[1:dim]).with_moving_wall("+y", (0.05, 0, 0)[:dim])
    return problem.with_inflow(0.03).with_outflow()


def compare(queue, ranks, dim, walls, variant, shares, depth):
    problem, storage = flow(dim, walls), variant.get("storage", "fp32")
    chosen = Variant(**variant) if variant else None
    split = Simulation(queue, problem, storage, chosen, ranks, shares[: ranks.size], depth)
    whole = Simulation(queue, problem, storage, chosen)
    for steps in (1, 8, 5, 9):
        split.step(steps)
    whole.step(23)
    own = split.start, split.stop
    assert np.abs(whole.read(*own)).max() > 1e-4
    return {
        "planes": split.slab_sizes,
        "same state": all(ranks.everyones(np.array_equal(split.read(*own), whole.read(*own)))),
        "same fields": np.array_equal(split.fields()[1], whole.fields()[1]),
        "same force": np.array_equal(Dynamometer(split).force(), Dynamometer(whole).force()),
    }


if __name__ == "__main__":
    world = Ranks.launched()
    with world.ending_together():
        queue, results = make_queue(world.device()), []
        for size in range(2, world.size + 1):
            comm = world.comm.Split(world.rank < size)
            if world.rank < size:
                results += [compare(queue, Ranks(comm), **job) for job in json.loads(sys.argv[1])]
            world.everyones(None)
        if world.rank == 0:
            print(json.dumps(results))
