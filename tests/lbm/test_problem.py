import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit.errors import ClawkitError, ClawkitWarning
from clawkit.lbm.physics import cases, reference
from clawkit.lbm.physics.problem import FLUID, WALL, Problem
from clawkit.lbm.physics.stencil import D2Q9, D3Q19
from clawkit.lbm.physics.units import Units

shapes = st.lists(st.integers(1, 7), min_size=2, max_size=3).map(tuple)


@pytest.mark.parametrize("stencil", [D2Q9, D3Q19])
def test_stencils_are_isotropic_to_fourth_order(stencil):
    c, w, eye = np.array(stencil.velocities), np.array(stencil.weights), np.eye(stencil.dim)
    pairs = sum(np.einsum(f"{p}->abcd", eye, eye) for p in ("ab,cd", "ac,bd", "ad,bc"))
    assert w.sum() == pytest.approx(1)
    assert np.allclose(np.einsum("i,ia,ib->ab", w, c, c), eye / 3)
    assert np.allclose(np.einsum("i,ia,ib,ic,id->abcd", w, c, c, c, c), pairs / 9)
    assert (c[list(stencil.opposite)] == -c).all()


@given(shapes, st.integers(0, 99))
def test_no_plain_fluid_cell_touches_a_solid(shape, seed):
    mask = np.random.default_rng(seed).random(shape) < 0.08
    problem = Problem(shape, 0.6).with_obstacle(mask)
    assert (problem.solid == mask).all()
    for c in problem.stencil.velocities:
        assert not (np.roll(mask, c[::-1], range(len(shape))) & (problem.cells == FLUID)).any()


@given(shapes, st.sampled_from(["bgk", "trt"]), st.integers(0, 99))
def test_the_reference_keeps_mass_and_accounts_for_momentum(shape, collision, seed):
    rng, dim = np.random.default_rng(seed), len(shape)
    force = np.array([1e-4, -2e-4, 3e-4][:dim])
    problem = Problem(shape, 0.7, collision, tuple(force)).with_obstacle(rng.random(shape) < 0.2)
    f = reference.start(problem) * rng.uniform(0.9, 1.1, (problem.stencil.q, *shape))
    fluid = ~problem.solid
    gained = (reference.step(problem, f) - f)[:, fluid].sum(1)
    assert gained.sum() == pytest.approx(0, abs=1e-12)
    pushed = force * fluid.sum() - reference.force_on(problem, f)
    assert np.allclose(gained @ np.array(problem.stencil.velocities), pushed, atol=1e-12)


def test_a_moving_wall_drives_an_exactly_linear_profile():
    problem = Problem((8, 1), 0.9).with_walls("y").with_moving_wall("+y", (0.05, 0))
    _, u = reference.fields(problem, reference.step(problem, reference.start(problem), 500))
    assert np.allclose(u[1:-1, 0, 0], 0.05 * (np.arange(6) + 0.5) / 6, atol=1e-7)


def test_what_flows_in_flows_out_at_density_one():
    problem = Problem((1, 8), 1.0).with_inflow(0.04).with_outflow()
    f = reference.step(problem, reference.start(problem), 800)
    rho, u = reference.fields(problem, (f + reference.step(problem, f)) / 2)  # The exit flickers.
    assert np.allclose((rho * u[..., 0])[0, 1:-1], 0.04, atol=1e-5)
    assert np.allclose(rho, 1, atol=1e-3)


def test_a_profile_with_more_speeds_than_bytes_is_rounded(rng):
    speeds = rng.uniform(0, 0.1, (30, 30))
    problem = Problem((30, 30, 3), 0.6).with_inflow(speeds)
    assert np.abs(problem.wall_table[problem.cells[..., 0], 0] - speeds).max() < 0.1 / 400


@pytest.mark.parametrize(
    "make, phrase",
    [
        (lambda: Problem((4, 4), 0.5), "unstable"),
        (lambda: Problem((4, 4), float("nan")), "unstable"),
        (lambda: Problem((4, 0), 0.6), "shape"),
        (lambda: Problem(4, 0.6), "shape"),
        (lambda: Problem((4, 4), 0.6, "mrt"), "collision"),
        (lambda: Problem((4, 4), 0.6, force=(1, 2, 3)), "force"),
        (lambda: Problem((4, 4), 0.6, cells=np.ones((4, 4), bool)), "with_obstacle"),
        (lambda: Problem((4, 5), 0.6).with_obstacle(np.ones((5, 4), bool)), r"\(5, 4\)"),
        (lambda: Problem((4, 4), 0.6).with_obstacle(np.ones((4, 4), bool), WALL - 1), "byte"),
        (lambda: Problem((4, 4), 0.6).with_walls("z"), "no face"),
        (lambda: Problem((4, 4), 0.6).with_moving_wall("+y", (1.0, 0)), "sound"),
        (lambda: Problem((4, 4), 0.6).with_inflow([0.1, 0.1]), "profile"),
        (lambda: Problem((4, 4), 0.6).with_inflow(float("nan")), "finite"),
        (lambda: Problem((4, 4), 0.6, initial=lambda x, y: (1, (x,))).initial_fields(), "initial"),
        (lambda: Units(1, 1, 0, 10), "viscosity"),
        (lambda: Units(1, 1, 1, 10, lattice_speed=0.6), "Mach"),
        (lambda: cases.cavity(re=-1), "Reynolds"),
        (lambda: cases.cavity(dim=4), "shape"),
        (lambda: cases.channel(np.zeros((4, 9))), "no body"),
        (lambda: cases.channel(np.ones((4, 9))), "blocks"),
    ],
)
def test_bad_input_names_its_cause(make, phrase):
    with pytest.raises(ClawkitError, match=phrase):
        make()


@pytest.mark.filterwarnings("error")
def test_units_convert_water_in_a_small_channel():
    units = Units(length=0.01, speed=0.02, viscosity=1e-6, cells=50, density=1000)
    assert (units.reynolds, units.dx, units.dt) == pytest.approx((200, 2e-4, 1e-3))
    assert units.tau == pytest.approx(0.575) and units.steps(2.0) == 2000
    assert (units.velocity_scale, units.acceleration_scale) == pytest.approx((0.2, 200))
    assert (units.pressure_scale, units.force_scale(3)) == pytest.approx((40, 1.6e-6))


@pytest.mark.parametrize(
    "viscosity, lattice_speed, phrase",
    [(0.01, 0.3, "Mach"), (1e-5, 0.1, "unstable"), (1, 0.1, "slip")],
)
def test_units_warn(viscosity, lattice_speed, phrase):
    with pytest.warns(ClawkitWarning, match=phrase):
        Units(1, 1, viscosity, 50, lattice_speed)
