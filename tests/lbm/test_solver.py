"""What checkpoints, halos and users rely on: exact state, bounded memory, and clear errors."""

import signal
import threading
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pyopencl as cl
import pytest

from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import generate
from clawkit.lbm.generation.layout import Layout
from clawkit.lbm.generation.variant import BASELINE, Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Diverged, Solver
from clawkit.lbm.tuning import speed
from clawkit.lbm.tuning.profiles import (
    PROFILES,
    _cache_fitted,
    default_variant,
    profile_for,
)
from clawkit.runtime.buffers import allocate
from tests.lbm.samples import sample_sources

VARIANTS = [
    Variant("in-place"),
    Variant("blocked", steps=4, depth=10),
    Variant("three-step", width=8, depth=5),
    Variant("patch", width=8, height=5, steps=4),
]
MASK = np.random.default_rng(1).random((29, 21)) < 0.1
PROBLEM = Problem(MASK.shape, 0.7).with_obstacle(MASK)


def card(name="NVIDIA Model", gib=80, group=1024, local=49152):
    return SimpleNamespace(
        name=name,
        vendor=name,
        type=4,
        platform=SimpleNamespace(name=name),
        host_unified_memory=False,
        global_mem_size=gib * 2**30,
        global_mem_cache_size=0,
        max_mem_alloc_size=gib * 2**28,
        max_work_group_size=group,
        max_work_item_sizes=[group] * 3,
        local_mem_size=local,
        max_compute_units=132,
        native_vector_width_float=1,
    )


@pytest.fixture
def ctrl_c():
    """A shell starts its background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def scrambled(queue, variant, problem=PROBLEM):
    solver = Solver(queue, problem, variant)
    solver.scramble(3)
    return solver


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.pattern)
def test_bits_depend_neither_on_the_split_of_steps_nor_on_a_cells_place(queue, variant):
    whole, pieces = scrambled(queue, variant), scrambled(queue, variant)
    whole.step(12)
    pieces.step(3)
    planes = allocate(queue, 4 * 9 * MASK.size)
    pieces.export_planes(0, 29, planes)

    moved = Solver(queue, Problem(MASK.shape, 0.7).with_obstacle(np.roll(MASK, 5, 0)), variant)
    moved.step(1)
    moved.import_planes(5, 29, planes)
    moved.import_planes(0, 5, planes, offset_planes=24)
    for count in 1, 0, 2, 6:
        pieces.step(count)
    moved.step(9)
    assert pieces.steps == 12 and whole.populations().std() > 0
    np.testing.assert_array_equal(pieces.populations(), whole.populations())
    np.testing.assert_array_equal(moved.populations(), np.roll(whole.populations(), 5, 1))


def test_the_window_check_catches_a_wrong_kernel(queue, monkeypatch):
    problem = Problem((64, 21), 0.7).with_walls("y")
    assert speed.check(Solver(queue, problem, VARIANTS[0])) < 1e-7
    broken = generate(problem, VARIANTS[0]).replace("? 0 : (k) + 1", "? (k) : (k) + 1")
    monkeypatch.setattr("clawkit.lbm.stepping.solver.step_source", lambda *_: broken)
    with pytest.raises(ClawkitError, match="wrong results"):
        speed.time_verified(Solver(queue, problem, VARIANTS[0]))


def test_the_window_check_finds_the_fluid_behind_thick_walls(queue):
    mask = np.ones((200, 21), bool)
    mask[90:110] = False
    solver = Solver(queue, Problem(mask.shape, 0.7).with_obstacle(mask), VARIANTS[0])
    assert 0 < speed.check(solver) < 1e-7


def test_in_place_holds_under_100_bytes_a_cell_and_none_on_the_host(queue):
    problem = Problem((64, 64, 64), 0.6).with_walls("xyz")
    variant = replace(default_variant(queue.device, problem), pattern="blocked", layout="soa")
    tracemalloc.start()
    solver = Solver(queue, problem, variant)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert solver.device_bytes <= 100 * problem.size
    assert peak < 19 * 4 * problem.size / 4


@pytest.mark.parametrize("width", [1, 4, 8, 16])
def test_the_cpu_default_holds_under_100_bytes_a_cell_at_any_vector_width(width):
    device = SimpleNamespace(
        native_vector_width_float=width, global_mem_cache_size=2**25, max_compute_units=2
    )
    for n in range(64, 300):
        shape = (64, 64, n)
        layout = Layout.plan(shape, _cache_fitted(device, shape, Variant("blocked", "soa")))
        assert layout.lattice_bytes + 4 * layout.padded_cells < 100 * 64 * 64 * n


def test_a_run_gone_to_nan_names_cause_and_remedy(queue):
    def wild(x, y):
        return 1.0, (0.5 * np.sin(y), 0.5 * np.sin(3 * x))

    solver = Solver(queue, replace(PROBLEM, tau=0.5001, initial=wild), VARIANTS[0])
    with pytest.raises(Diverged, match=r"NaN.*tau = 0.5001\.\nUse more cells"):
        solver.step(5000)


def test_a_long_run_reports_progress_and_hears_ctrl_c(queue, ctrl_c):
    solver, counts = scrambled(queue, VARIANTS[1]), []
    solver.step(100, counts.append)
    assert sum(counts) == 100
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        solver.step(10**12)


def test_ctrl_c_in_the_middle_of_a_pass_leaves_whole_steps(queue, monkeypatch, ctrl_c):
    stopped, straight = scrambled(queue, VARIANTS[1]), scrambled(queue, VARIANTS[1])
    launch = cl.enqueue_nd_range_kernel
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            cl,
            "enqueue_nd_range_kernel",
            lambda *arguments: (launch(*arguments), signal.raise_signal(signal.SIGINT))[0],
        )
        stopped.step(1000)
    assert 0 < stopped.steps < 1000
    straight.step(stopped.steps)
    np.testing.assert_array_equal(stopped.populations(), straight.populations())


def test_a_grid_that_does_not_fit_is_refused_before_anything_is_allocated(queue):
    with pytest.raises(device_fit.GridTooLarge, match="(?s)does not fit.*smaller grid.*fp16"):
        Solver(queue, Problem((9000, 9000, 9000), 0.6))


def test_one_lattice_is_used_when_two_do_not_fit():
    assert default_variant(card(), Problem((512, 512, 512), 0.6)).pattern == "three-step"
    assert default_variant(card(), Problem((512, 1024, 1024), 0.6)).pattern == "in-place"


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (Problem((256,) * 3, 0.6), "three-step, rows, fp32, tile 32x16x256"),
        (Problem((256,) * 3, 0.6, "regularised"), "moments, rows, fp32, tile 32x16x256"),
        (Problem((258,) * 3, 0.6).with_walls("xyz"), "three-step, rows, fp32, tile 32x12x86"),
        (Problem((130, 130), 0.6).with_walls("xy"), "patch, rows, fp32, 8 steps"),
    ],
)
def test_an_h100_gets_its_measured_winners_with_no_search(problem, expected):
    assert str(default_variant(card(), problem)).startswith(expected)


@pytest.mark.parametrize("limit", [1, 64, 256])
@pytest.mark.parametrize("name", PROFILES)
def test_any_profile_is_made_legal_for_a_small_device(name, limit):
    device, shape = card(group=limit, local=16384), (64, 64, 64)
    assert not device_fit.tile_problem(device, shape, PROFILES[name].variant(device, shape))


@pytest.mark.parametrize(
    ("vendor", "name"),
    [
        ("Advanced Micro Devices", "amd"),
        ("Intel(R)", "intel"),
        ("Apple", "apple"),
        ("ARM", "generic"),
    ],
)
def test_the_vendor_chooses_the_profile(vendor, name):
    assert profile_for(card(vendor)).name == name


def test_generated_source_is_fit_to_print():
    sources = sample_sources()
    assert len(set(sources.values())) == len(sources)
    for source in sources.values():
        assert "{{" not in source and max(map(len, source.splitlines())) <= 120


def test_tile_rows_share_no_factor_with_the_banks():
    variant = Variant("two-step", width=30, banks=32)
    assert "#define ROW 33 " in generate(Problem((8, 8, 8), 0.6), variant)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda queue: Variant(pattern="push"),
        lambda queue: Variant(group=0),
        lambda queue: Variant("blocked", "aos"),
        lambda queue: Variant.from_dict({"colour": 1}),
        lambda queue: profile_for(queue.device, "acme"),
        lambda queue: Solver(queue, PROBLEM, storage="fp8"),
        lambda queue: Solver(queue, Problem((8, 8, 8), 0.6), Variant("two-step", width=4096)),
        lambda queue: Solver(queue, replace(PROBLEM, initial=lambda x, y: (0, (0, 0))), BASELINE),
        lambda queue: Solver(queue, PROBLEM, BASELINE).step(-1),
        lambda queue: Solver(queue, PROBLEM, BASELINE).fields(5, 99),
        lambda queue: Solver(queue, PROBLEM, BASELINE).export_planes(0, 2, allocate(queue, 8)),
    ],
)
def test_bad_input_gets_a_remedy(queue, wrong):
    with pytest.raises(ClawkitError) as caught:
        wrong(queue)
    assert caught.value.remedy
