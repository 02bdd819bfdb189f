"""Splitting a box, with threads for ranks: these tests need no MPI."""

import pickle
import queue as queues
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.lbm.parallel import halo, ranks
from clawkit.lbm.parallel.ranks import Ranks
from clawkit.lbm.parallel.scaling import Link
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.parallel.slabs import halo_depth, slab_sizes
from clawkit.lbm.physics import cases
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning import shared_search
from clawkit.measure.timing import Timing
from clawkit.measure.tuning import Candidate
from clawkit.runtime.queues import make_queue

DONE = SimpleNamespace(Test=lambda: True)


class ThreadComm:
    def __init__(self, rank, size, mail, log):
        self.rank, self.size, self.mail, self.log = rank, size, mail, log

    def Ibarrier(self):
        return DONE

    def Split(self, colour, key):
        assert len(set(self.allgather(colour))) == 1
        return self

    def allgather(self, value):
        self.log.append("allgather")
        for other in range(self.size):
            self.mail[self.rank, other, "all"].put(pickle.dumps(value))
        boxes = (self.mail[other, self.rank, "all"] for other in range(self.size))
        return [pickle.loads(box.get(timeout=120)) for box in boxes]

    def Isend(self, array, to, tag):
        self.log.append("send")
        self.mail[self.rank, to, tag].put(array.copy())
        return DONE

    def Irecv(self, array, source, tag):
        def test():
            array[...] = self.mail[source, self.rank, tag].get(timeout=120)
            return True

        return SimpleNamespace(Test=test)


def on_ranks(size, work):
    mail = defaultdict(queues.SimpleQueue)
    with ThreadPoolExecutor(size) as pool:
        return list(pool.map(work, [Ranks(ThreadComm(k, size, mail, [])) for k in range(size)]))


@given(st.integers(16, 2000), st.lists(st.floats(0.01, 100), min_size=2, max_size=8))
def test_slabs_cover_the_box_in_proportion(planes, shares):
    sizes, ideal = slab_sizes(planes, shares), planes * np.divide(shares, sum(shares))
    assert sum(sizes) == planes and min(sizes) >= 2
    assert ideal.min() < 2 or np.abs(sizes - ideal).max() < 1


@pytest.mark.parametrize("planes, shares", [(7, [1] * 4), (9, [1, 0]), (9, [1, np.nan]), (9, [])])
def test_impossible_splits_are_refused(planes, shares):
    with pytest.raises(ClawkitError):
        slab_sizes(planes, shares)


@given(st.integers(2, 999), st.integers(1, 2**20), st.sampled_from([1, 2, 8, 12]))
def test_a_halo_fits_its_slab_and_keeps_steps_in_pairs(thinnest, plane_cells, steps_per_pass):
    depth = halo_depth(thinnest, plane_cells, steps_per_pass)
    assert 1 <= depth <= thinnest // 2 and (depth % 2 == 0 or thinnest < 4)


@pytest.mark.parametrize("depth", [1, 4])
def test_a_second_queue_for_the_copies_changes_no_bit(queue, monkeypatch, depth):
    monkeypatch.setattr(halo, "device_kind", lambda device: "gpu")
    problem = cases.taylor_green(2, 10, 32).problem
    whole = Solver(queue, problem)
    whole.step(21)

    def work(place):
        own = make_queue(queue.context)
        simulation = Simulation(own, problem, ranks=place, shares=[1, 2, 1], depth=depth)
        simulation.step(21)
        return simulation.fields()[1]

    assert np.array_equal(on_ranks(3, work)[0], whole.fields()[1])


def test_the_slab_is_enqueued_before_the_exchange_starts(queue):
    def work(place):
        problem = cases.taylor_green(2, 10, 32).problem
        simulation = Simulation(make_queue(queue.context), problem, ranks=place, depth=2)
        log, enqueue = place.comm.log, simulation.solver.enqueue_steps
        simulation.solver.enqueue_steps = lambda n: log.append("slab") or enqueue(n)
        log.clear()
        simulation.step(4)
        return log

    assert on_ranks(2, work) == [["slab", "send", "send"] * 2] * 2


def test_unlike_devices_get_slabs_by_measured_speed(queue, monkeypatch):
    local, enqueue = threading.local(), Solver.enqueue_steps

    def slowed(solver, n):
        threading.Event().wait(2.0 * local.rank * (n == 8))
        return enqueue(solver, n)

    monkeypatch.setattr(Solver, "enqueue_steps", slowed)
    monkeypatch.setattr(Origin, "identity", property(lambda self: f"kind {local.rank}"))

    def work(place):
        local.rank = place.rank
        problem = cases.taylor_green(2, 10, 32).problem
        return Simulation(make_queue(queue.context), problem, ranks=place).slab_sizes

    first, second = on_ranks(2, work)
    assert first == second and first[0] > 2 * first[1]


def test_twins_share_a_search_and_then_need_one_collective(queue, tmp_path, monkeypatch):
    local = threading.local()
    monkeypatch.setattr("clawkit.paths.home", lambda: tmp_path / local.home)

    def stages(trials):
        yield [{"n": n} for n in (10, 20, 30, 40, 50, 60)]
        best = min(trials, key=lambda trial: trial.cost).config["n"]
        yield [{"n": best + step} for step in (-3, 0, 3, 6)]

    def work(place, homes):
        local.home, tried = homes[place.rank], []

        def prepare(config):
            tried.append(config["n"])
            timing = Timing(Origin.of(queue.device), (1.0 + abs(config["n"] - 33),))
            return Candidate(lambda: config["n"] != 33, lambda: timing)

        found = shared_search.shared_tuning(queue, place, "toy", "source", stages, prepare)
        return found.best.config["n"], tried, place.comm.log.count("allgather")

    searched = on_ranks(3, lambda place: work(place, "abc"))
    assert [result[:2] for result in searched] == [
        (30, [10, 40, 27]),
        (30, [20, 50, 33]),
        (30, [30, 60, 36]),
    ]
    assert on_ranks(3, lambda place: work(place, "xby")) == [(30, [], 1)] * 3
    assert list((tmp_path / "x" / "tuning").glob("toy*.json"))


def test_ranks_spread_over_the_cards_of_a_machine(monkeypatch):
    def card(name, number, kind="gpu", shared=False):
        return SimpleNamespace(name=name, platform=name[0], number=number, kind=kind, shared=shared)

    cpu, built_in = card("cpu", 0, "cpu", True), card("iris", 0, shared=True)
    cards = [card("a100", 1), card("a100", 2), card("mi250", 1)]
    monkeypatch.setattr(ranks, "list_devices", lambda: [cpu, built_in, *cards])
    monkeypatch.setattr(ranks, "device_kind", lambda d: d.kind)
    monkeypatch.setattr(ranks, "shares_host_memory", lambda d: d.shared)
    monkeypatch.setattr(ranks, "device_key", lambda d: f"{d.name} #{d.number}")
    monkeypatch.setattr(ranks, "probe", lambda d: SimpleNamespace(works=True))
    assert ranks.candidates(cards[0], None) == cards
    assert ranks.candidates(cards[0], "A100") == cards[:2]
    assert ranks.candidates(cards[1], "#2") == cards[1:2]
    assert ranks.candidates(cpu, "cpu") == [cpu]


def test_the_link_model_recovers_its_two_numbers():
    true, sizes = Link(3e-6, 5.0), (8, 1024, 2**23)
    fitted = Link.fit(sizes, tuple(true.seconds(size) for size in sizes))
    assert (fitted.latency_seconds, fitted.gb_per_s) == pytest.approx((3e-6, 5.0), 1e-2)
    assert true.allgather_seconds(32, 1000) == pytest.approx(5 * 3e-6 + 31 * 2e-7)
