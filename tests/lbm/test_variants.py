"""Every variant against the NumPy reference, on awkward boxes with every kind of boundary."""

import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import unsuited
from clawkit.lbm.generation.layout import Layout
from clawkit.lbm.generation.variant import BASELINE, PATTERNS, Variant
from clawkit.lbm.generation.walls import pushes
from clawkit.lbm.physics import reference
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Diverged, Solver
from clawkit.lbm.tuning import speed
from clawkit.lbm.tuning.profiles import PROFILES
from clawkit.runtime.buffers import allocate
from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind

SAMPLE = {
    "pull": BASELINE,
    "in-place": Variant("in-place", "aos", group=32),
    "blocked": Variant("blocked", "soa", steps=3, depth=8),
    "two-step": Variant("two-step", "rows", width=8, height=3, depth=4, banks=32),
    "three-step": Variant("three-step", "rows", width=8, height=3, depth=4, late=7),
}
PATCH = Variant("patch", "rows", steps=4, width=8, height=5)
MOMENTS = Variant("moments", "rows", width=8, height=3, depth=4, fetch_early=True, few_walls=True)
BOUNDARIES = ("obstacles", "lid", "tunnel", "force")


def rough(shape, seed=0, boundaries=BOUNDARIES, collision="trt"):
    """A random flow: nothing in it is uniform or symmetric, so no wrong index goes unseen."""
    rng, dim = np.random.default_rng(seed), len(shape)
    fields = 1 + 0.02 * rng.standard_normal(shape), 0.03 * rng.standard_normal((dim, *shape))

    def initial(*coordinates):
        at = tuple(np.asarray(c, int) for c in coordinates[::-1])
        return fields[0][at], [component[at] for component in fields[1]]

    force = tuple(1e-4 * rng.standard_normal(dim)) if "force" in boundaries else None
    problem = Problem(shape, rng.uniform(0.6, 1.2), collision, force, initial=initial)
    if "obstacles" in boundaries:
        problem = problem.with_obstacle(rng.random(shape) < 0.08)
    if "lid" in boundaries:
        problem = problem.with_moving_wall("+y", (0.05, 0.0, 0.02)[:dim])
    if "tunnel" in boundaries:
        problem = problem.with_inflow(rng.uniform(0.01, 0.05, shape[:-1])).with_outflow()
    return problem


def agree(queue, problem, variant, steps):
    solver = Solver(queue, problem, variant)
    solver.step(steps)
    wanted, fluid = reference.step(problem, reference.start(problem), steps), ~problem.solid
    tolerance = speed.TOLERANCES[variant.storage]
    got = solver.populations()
    np.testing.assert_allclose(got[:, fluid], wanted[:, fluid], rtol=0, atol=tolerance)
    for field, exact in zip(solver.fields(), reference.fields(problem, wanted), strict=True):
        np.testing.assert_allclose(field, exact, rtol=0, atol=5 * tolerance)
    return got


@pytest.mark.parametrize("pattern", SAMPLE)
@settings(max_examples=6)
@given(planes=st.integers(1, 13), steps=st.integers(1, 9), seed=st.integers(0, 99))
def test_d3q19_matches_the_reference(queue, pattern, planes, steps, seed):
    # A lid and an inflow that never vary, so that all examples share one build.
    problem = rough((planes, 17, 19), seed, ("lid", "force"))
    mask = np.random.default_rng(seed).random(problem.shape) < 0.08
    mask[:, [0, -2, -1]] = False
    agree(queue, problem.with_obstacle(mask), SAMPLE[pattern], steps)


@pytest.mark.parametrize("storage", ["fp32", "fp16"])
def test_d2q9_variants_match_the_reference_and_each_other_bit_for_bit(queue, storage):
    problem, variants = rough((23, 37), collision="bgk"), [*SAMPLE.values(), PATCH]
    states = [agree(queue, problem, replace(v, storage=storage), 7) for v in variants]
    for state in states[1:]:
        np.testing.assert_array_equal(state, states[0])


@pytest.mark.parametrize("pattern", ["blocked", "two-step"])
def test_a_lattice_may_span_several_buffers(queue, monkeypatch, pattern):
    def plan(device, shape, variant, *rim):
        return Layout.plan(shape, variant, Layout.plan(shape, variant).part_bytes // 4, *rim)

    monkeypatch.setattr(device_fit, "plan", plan)
    monkeypatch.setattr("clawkit.lbm.generation.layout.INT_LIMIT", 100)  # 64-bit indices too.
    problem = rough((5, 7, 11), boundaries=["obstacles"])
    variant = replace(SAMPLE[pattern], double_buffer=True, fetch_early=True)
    source = Solver(queue, problem, variant).source
    assert "typedef long offset" in source and ("src9" in source or "lattice9" in source)
    agree(queue, problem, variant, 5)


def same_bits(queue, problem, variant, calls):
    """Reading the populations between calls must not disturb a run either."""
    plain, solver = Solver(queue, problem, BASELINE), Solver(queue, problem, variant)
    for steps in calls:
        plain.step(steps), solver.step(steps)
        np.testing.assert_array_equal(solver.populations(), plain.populations())
    return plain, solver


@pytest.mark.parametrize(("shape", "walls"), [((9, 8, 18), "xyz"), ((12, 21), "xy")])
def test_a_march_leaves_out_a_solid_rim(queue, shape, walls):
    problem = rough(shape, boundaries=["obstacles"]).with_walls(walls)
    _, solver = same_bits(queue, problem, SAMPLE["three-step"], [7])
    assert solver._stepper.tile.groups == ((2, 2, 2) if len(shape) == 3 else (3, 1, 3))


@pytest.mark.parametrize("shape", [(5, 7, 11), (12, 21)])
def test_stored_moments_change_no_bit_however_the_lattice_is_used(queue, shape):
    problem = rough(shape, collision="smagorinsky")
    plain, solver = same_bits(queue, problem, MOMENTS, [1, 4, 2, 3, 2, 5, 6])
    assert solver._lattice.packed
    planes = allocate(queue, 4 * problem.stencil.q * problem.size)
    for each in plain, solver:
        each.export_planes(0, 2, planes), each.import_planes(3, 5, planes), each.step(5)
    np.testing.assert_array_equal(solver.populations(), plain.populations())


def test_a_blow_up_is_seen_in_stored_moments(queue):
    wild = rough((12, 21), collision="smagorinsky")
    solver = Solver(queue, replace(wild, force=(0.9, 0.9)), MOMENTS)
    with pytest.raises(Diverged):
        solver.step(3000)
    assert solver._lattice.packed


@pytest.mark.parametrize(
    ("variant", "collision", "cause"),
    [
        (MOMENTS, "bgk", "regularised"),
        (replace(MOMENTS, storage="fp16"), "regularised", "FP32"),
        (PATCH, "bgk", "2D"),
    ],
)
def test_a_pattern_that_cannot_step_the_problem_says_why(queue, variant, collision, cause):
    with pytest.raises(ClawkitError, match=cause):
        Solver(queue, Problem((4, 4, 4), 0.6, collision), variant)


def test_an_inflow_with_thousands_of_distinct_links(queue):
    problem = rough((70, 67, 3), boundaries=["tunnel"])
    assert pushes(problem).word_bytes == 8
    agree(queue, problem, SAMPLE["blocked"], 3)


def test_large_lattices_are_split_before_an_index_overflows():
    layout = Layout.plan((512, 1024, 1024), Variant("in-place", "rows"), 20 * 2**30)
    assert layout.index_type == "int" and layout.part_bytes // 4 < 2**31
    assert layout.lattice_bytes / 2**29 <= 80
    assert Layout.plan((2048, 1024, 1024), Variant("in-place")).index_type == "long"


def on_simulator(cases):
    if find_oclgrind() is None:
        pytest.skip("Oclgrind is not installed")
    code = f"""
        import runpy
        tests = runpy.run_path({os.fspath(__file__)!r})
        for shape, config in {[(shape, variant.to_dict()) for shape, variant in cases]!r}:
            model = {{"collision": "regularised"}} if config["pattern"] == "moments" else {{}}
            problem = tests["rough"](shape, **model)
            tests["agree"](queue, problem, tests["Variant"].from_dict(config), 3)
    """
    return run_under_oclgrind(code, timeout_seconds=800)


def test_each_pattern_is_clean_under_oclgrind():
    two_step = replace(SAMPLE["two-step"], width=3, height=2, depth=2)
    cases = [((3, 3, 5), two_step), ((3, 3, 5), SAMPLE["in-place"])]
    cases += [((13, 7), replace(SAMPLE["blocked"], steps=2, depth=6, lanes=4))]
    cases += [((5, 7), replace(two_step, storage="fp16", double_buffer=True))]
    cases += [
        ((3, 3, 5), replace(two_step, pattern="three-step")),
        ((3, 3, 5), replace(two_step, pattern="three-step", few_walls=True)),
        ((5, 7), replace(PATCH, steps=3)),
        ((5, 7), replace(MOMENTS, width=3)),
    ]
    assert on_simulator(cases) == []


@st.composite
def variants(draw):
    pattern = draw(st.sampled_from(PATTERNS))
    return Variant(
        pattern,
        draw(st.sampled_from(["soa", "rows"] + ["aos"] * (pattern != "blocked"))),
        draw(st.sampled_from(["fp32", "fp16"])),
        group=draw(st.sampled_from([1, 32, 256])),
        lanes=draw(st.sampled_from([4, 8, 16])),
        steps=draw(st.integers(1, 12)),
        width=draw(st.sampled_from([1, 5, 16, 33])),
        height=draw(st.integers(1, 8)),
        depth=draw(st.integers(1, 20)),
        banks=draw(st.sampled_from([0, 16, 32])),
        double_buffer=draw(st.booleans()),
        fetch_early=draw(st.booleans()),
        fast_math=draw(st.booleans()),
        few_walls=draw(st.booleans()),
        late=draw(st.sampled_from([0, 7, 30])),
    )


@pytest.mark.full
@settings(max_examples=80)
@given(
    variant=variants(),
    shape=st.lists(st.sampled_from([1, 2, 3, 7, 8, 13, 16, 29, 41]), min_size=2, max_size=3),
    boundaries=st.sets(st.sampled_from(BOUNDARIES)),
    walls=st.sampled_from(["", "", "x", "y", "xyz"]),
    collision=st.sampled_from(["bgk", "trt", "regularised", "smagorinsky"]),
    steps=st.integers(1, 13),
)
def test_any_variant_on_any_box(queue, variant, shape, boundaries, walls, collision, steps):
    problem = rough(tuple(shape), steps, boundaries, collision)
    if walls:
        problem = problem.with_walls(walls[: len(shape)])
    if unsuited(problem, variant):
        variant = replace(variant, pattern="three-step")
    agree(queue, problem, device_fit.shrunk(queue.device, problem.shape, variant), steps)


@pytest.mark.full
@pytest.mark.parametrize("storage", ["fp32", "fp16"])
@pytest.mark.parametrize("name", PROFILES)
def test_every_profile_can_be_forced(queue, name, storage):
    for shape in (11, 19, 71), (31, 131):
        agree(queue, rough(shape), PROFILES[name].variant(queue.device, shape, storage), 9)


@pytest.mark.full
@pytest.mark.parametrize("name", PROFILES)
def test_every_profile_is_clean_under_oclgrind(name):
    guess = replace(PROFILES[name].guess, depth=6)
    cases = [((2, 17, 5), replace(guess, storage="fp16", fetch_early=True, fast_math=True))]
    cases += [((13, 11), replace(guess, double_buffer=True)), ((3, 3, 5), BASELINE)]
    cases += [((3, 5, 7), replace(guess, height=min(4, guess.height)))]
    assert on_simulator(cases) == []
