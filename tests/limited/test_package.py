"""The package on a small GPU: short launches, the kernel's own limits, and a lost device."""

import pytest

from tests.limited.devices import INTEL, launches

# With so short a limit every trial is too slow, so sizes are the same however busy the machine is.
IMPATIENT = "import os; os.environ['CLAWKIT_LAUNCH_SECONDS'] = '1e-9'\n"
SCALE = """
source = "kernel void scale(global float *x) { x[get_global_id(0)] *= 2; }"
x = np.ones(4096, np.float32)
x_d, kernel = ck.to_device(queue, x), ck.build_kernel(queue, source, "scale")
def launch(group):
    return kernel(queue, x.shape, (group,), x_d)
def explore():
    return ck.explore(source, x.size, x, device=queue, simulate=False, gpu=None)
"""
TUNE = """
from clawkit.measure.tuning import Candidate, tune
def prepare(config):
    run = lambda: launch(config["group"])
    return Candidate(lambda: run().wait() is None, lambda: ck.time_launch(queue, run, repeats=3))
tune(queue, "scale", source, [{"group": 2**k} for k in range(8)], prepare, again=True)
"""
SOLVER = """
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning.speed import check
"""
LOSSES = {
    "tuner": ("scale", 6, TUNE),
    "sweep": ("scale", 6, "ck.sweep(lambda g: lambda: launch(g), g=[1, 2, 4, 8], turns=30)"),
    "explorer": ("scale", 40, "e = explore().sweep(); e.sweep(); e.measure(2)"),
    "solver": ("pull", 3, SOLVER + "Solver(queue, Problem((8, 8), 0.6), Variant()).step(500)"),
}


def sample(*names, default):
    return [pytest.param(n, marks=() if n in default else pytest.mark.full) for n in names]


@pytest.mark.parametrize("name", sample(*LOSSES, default=["tuner", "explorer"]))
def test_work_stops_at_a_reset_and_says_why(name, tmp_path, home):
    kernel, at, work = LOSSES[name]
    code = (
        f"{SCALE}try:\n    exec({work!r})\nexcept ck.ClawkitError as error:\n    print(repr(error))"
    )
    said = INTEL.but(lose=(kernel, at)).run(code, tmp_path / "log")
    assert said.startswith("DeviceLost") and "Windows allows 2 s" in said
    outcomes = [one.outcome for one in launches(tmp_path / "log") if one.kernel == kernel]
    assert outcomes.count("ran") <= at
    assert outcomes.count("lost") <= 2  # pyopencl tries a refused call twice.
    assert not list(home.glob("tuning/*"))


@pytest.mark.full
def test_the_explorer_skips_sizes_that_might_run_long():
    code = "print(*(t.problem[:7] or 'timed' for t in explore().sweep().trials.values()))"
    first, *rest = INTEL.run(IMPATIENT + SCALE + code).split()
    assert first == "timed" and set(rest) == {"skipped"}


@pytest.mark.parametrize("pattern", sample("two-step", "pull", "in-place", default=["two-step"]))
@pytest.mark.full
def test_a_step_in_slices_and_a_smaller_tile_is_still_right(pattern, tmp_path):
    code = f"""
from clawkit.measure.sizing import Slicer
Slicer.FIRST_CELLS = 100
box = Problem((12, 40), 0.6).with_walls("y").with_moving_wall("+y", (0.1, 0))
solver = Solver(queue, box, Variant({pattern!r}, width=128, depth=4))
print(check(solver) < 1e-6, solver.variant.width)
"""
    right, width = INTEL.but(kernel_group=64).run(IMPATIENT + SOLVER + code, tmp_path / "l").split()
    assert (right, width) == ("True", "32" if pattern == "two-step" else "128")
    steps = [x for x in launches(tmp_path / "l") if x.kernel in ("two_steps", "pull", "exchange")]
    assert len(steps) >= 6 and max(one.items for one in steps) <= 2 * 64


@pytest.mark.full
def test_every_rung_fits_its_groups_to_the_kernel(home):
    code = """
from clawkit.ops.catalogue import operators
from clawkit.ops.job import Job, apply
shapes = {"conv2d": (1, 16, 8, 8, 16), "batched_gemm": (3, 8, 8, 8)}
shapes |= dict.fromkeys(["gemm", "gemm_fp16", "gemm_int8"], (64, 64, 32))
shapes |= dict.fromkeys(["sum", "softmax", "layernorm", "transpose"], (68, 300))
for operator in operators(tuple(shapes)):
    arrays = operator.sample(np.random.default_rng(0), shapes[operator.name])
    for rung in operator.rungs:
        job = Job(queue, operator, *arrays)
        if rung.configs(job):
            print(job.error(job.run(rung.name), rung.name))
    print(job.error(apply(queue, operator, *arrays), operator.rungs[-1].name))
"""
    errors = list(map(float, INTEL.but(kernel_group=64).run(code).split()))
    assert len(errors) > 50 and max(errors) <= 1


@pytest.mark.full
def test_a_large_operator_runs_in_parts(tmp_path):
    code = """
from clawkit.ops import job
from clawkit.ops.matrix.conv import conv2d, Conv2D
from clawkit.ops.matrix.gemm import matmul
from clawkit.ops.memory_bound.rows import softmax
job._SURELY_SHORT = 20_000
rng = np.random.default_rng(0)
a, b, x, w = (rng.random(s, "f") for s in [(101, 32), (32, 32), (5, 4, 9, 9), (8, 4, 3, 3)])
print(np.allclose(matmul(queue, a, b, rung="coalesced"), a @ b))
print(np.allclose(conv2d(queue, x, w), Conv2D().reference((x, w))))
print(np.allclose(softmax(queue, a).sum(1), 1))
"""
    assert INTEL.run(IMPATIENT + code, tmp_path / "log").split() == ["True"] * 3
    items = [one.items for one in launches(tmp_path / "log") if one.kernel == "gemm_coalesced"]
    assert max(items) <= 16 * 32


@pytest.mark.full
def test_a_box_is_sized_by_all_the_memory_and_by_one_allocation():
    code = "import os; os.environ['CLAWKIT_LAUNCH_SECONDS'] = 'inf'\n"
    code += "from clawkit.lbm.tuning.speed import cube_side\n"
    code += "print(cube_side(queue, 1), cube_side(queue, 12))"
    assert INTEL.run(code).split() == ["128", "64"]


@pytest.mark.parametrize(
    "pattern", sample("moments", "two-step", "three-step", default=["moments"])
)
def test_a_march_along_walls_gives_the_bits_of_single_steps(pattern):
    code = f"""
for shape, few_walls in ((7, 19), False), ((7, 19), True), ((5, 6, 19), False):
    box = Problem(shape, 0.6, "regularised").with_walls("x")
    march = Variant({pattern!r}, width=16, height=4, few_walls=few_walls)
    solvers = [Solver(queue, box, variant) for variant in (march, Variant("pull"))]
    for solver in solvers:
        solver.scramble(), solver.step(7)
    print(np.array_equal(*(solver.populations() for solver in solvers)))
"""
    assert INTEL.run(SOLVER + code).split() == ["True"] * 3
