import json
import math
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from PIL import Image

from clawkit.cli.main import cli as command
from clawkit.errors import ClawkitError
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.parallel.simulation import Simulation
from clawkit.lbm.physics import cases
from clawkit.lbm.running.histories import mean_and_uncertainty, strouhal_number
from clawkit.lbm.running.runs import Run
from clawkit.lbm.wind_tunnel.case import tunnel
from clawkit.lbm.wind_tunnel.forces import forces
from clawkit.lbm.wind_tunnel.pad import SketchPad

CUBE = np.array(trimesh.creation.box().triangles)
DISC = np.hypot(*np.ogrid[-100:101, -100:101]) < 100
SMALL = "--mesh ball.stl --size 6 --blockage 0.1"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.icosphere(2, radius=150).export("ball.stl")
    return lambda words: CliRunner().invoke(command, ["lbm", "run", *words.split()])


def blown(queue, case, until=None):
    return forces(Run(case, Simulation(queue, case.problem)).advance(until))


def test_from_the_command_to_newtons_and_files(run):
    si = "--length 0.3 --speed 5 --viscosity 0.03 --time 20"
    done = run(f"tunnel {SMALL} {si} --out a.npz --out a.png --json")
    assert done.exit_code == 0, done.output
    found, stored = json.loads(done.stdout), np.load("a.npz")
    assert found["re"] == pytest.approx(50) and found["drag"] == pytest.approx(1.57, 0.2)
    assert found["area"] == pytest.approx(math.pi * 0.15**2, 0.03)
    assert found["drag_newtons"] == pytest.approx(found["drag"] * 1.204 * 12.5 * found["area"])
    assert found["strouhal"] is None and abs(found["lift"]) < 0.02
    assert not found["trusted"] and "too coarse" in found["caveat"]
    assert found["blockage"] == pytest.approx(28 / math.prod(stored["solid"].shape[:2]), 0.05)
    assert stored["mean_drag"] == found["drag"] == stored["drag"][stored["time"] >= 10].mean()
    assert Image.open("a.png").width > 800

    text = run(f"tunnel {SMALL} {si} --area {2 * found['area']} --density 1000").stdout
    assert f"drag: {found['drag'] / 2:.4g} +/-" in text and "too coarse" in text
    assert f"which is {found['drag_newtons'] * 1000 / 1.204:.4g} +/-" in text


def test_a_tunnel_resumes_with_its_options(run):
    options = f"tunnel {SMALL} --re 50 --rotate 90,0,0"
    whole = json.loads(run(f"{options} --steps 60 --json").stdout)
    assert run(f"{options} --steps 25 --checkpoint state.npz").exit_code == 0
    resumed = json.loads(run("tunnel --mesh ball.stl --resume state.npz --steps 60 --json").stdout)
    assert resumed["drag"] == whole["drag"] and resumed["drag_newtons"] is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tunnel --re 100", "needs one body"),
        ("tunnel --mesh ball.stl", "It got none of them"),
        ("tunnel --mesh ball.stl --length 1 --speed 2", "It got length, speed"),
        ("tunnel --mesh ball.stl --re 9 --speed 2", "It got speed, re"),
        ("tunnel --mesh ball.stl --length 1 --speed -2 --viscosity 1", "The speed is -2"),
        ("tunnel --mesh ball.stl --re 9 --rotate 30", "degrees about x, y and z"),
        ("tunnel --mesh ball.stl --re 9 --blockage 5", "such as 0.02"),
        ("tunnel --mesh ball.stl --re 9 --area 0", "The area is 0"),
        ("tunnel --mesh ball.stl --re 9 --size 100000", "does not fit"),
        ("tunnel --mesh ball.stl --re 9 --dim 2", "The body is 3D"),
        ("cavity --mesh ball.stl", "takes no --mesh"),
        ("cylinder --speed 3", "takes no --speed"),
    ],
)
def test_bad_input_names_its_cause(run, words, cause):
    done = run(words)
    assert done.exit_code == 2 and cause in done.output + str(done.exception)


@pytest.mark.parametrize(
    ("body", "steps", "interval"), [(CUBE, 10, 10), (CUBE, 32, 36), (DISC, 38, 36), (DISC, 62, 72)]
)
def test_samples_lie_whole_passes_apart_where_there_is_room(queue, body, steps, interval):
    case = tunnel(body, re=20, size=4, blockage=0.2)
    case = replace(case, duration=480 * steps * case.units.dt)
    assert Run(case, Simulation(queue, case.problem)).interval == interval


def test_batches_are_whole_passes_and_samples_ignore_the_variant(queue):
    case = tunnel(DISC, re=20, size=4, blockage=0.2)
    case = replace(case, duration=480 * 48 * case.units.dt)
    histories = []
    for variant in Variant("in-place", "rows"), Variant("blocked", "soa", steps=6):
        run = Run(case, Simulation(queue, case.problem, variant=variant))
        ends = np.array([run.simulation.steps for _ in run.batches(144)])
        assert not (ends[ends >= 48] % variant.steps_per_pass).any()
        histories.append(run.history())
    assert np.array_equal(histories[0]["time"], histories[1]["time"])
    assert histories[0]["drag"] == pytest.approx(histories[1]["drag"], 1e-4)


def test_a_strouhal_number_is_for_a_wake_that_sheds():
    t, noise = np.arange(0, 100, 0.1), np.random.default_rng(0).standard_normal(1000)
    swing = np.sin(2 * np.pi * 0.2 * t)
    assert strouhal_number(t, 0.06 + 0.016 * swing) == pytest.approx(0.2, 1e-3)
    assert strouhal_number(t, swing + 0.7 * noise) == pytest.approx(0.2, 0.02)
    for steady in swing * np.exp(-t / 80), noise, np.exp(-t / 30), 0 * t:
        assert math.isnan(strouhal_number(t, steady))


def test_the_interval_holds_the_true_mean_nineteen_times_in_twenty():
    noise = np.random.default_rng(0).standard_normal((1000, 510))
    linked = (np.convolve(row, np.ones(11), "valid") for row in noise)
    held = [abs(mean) < half for mean, half in map(mean_and_uncertainty, linked)]
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_the_pad_gives_what_was_drawn_or_uploaded():
    pad = SketchPad()
    van = pad.body()
    pad._pen.value = "10,10 110,10 110,60 10,60"
    assert pad.body().sum() == pytest.approx(106 * 56, 0.03) and not pad.body()[:100].any()
    assert pad.size() == 39 and not np.array_equal(van, pad.body())

    def upload(name, content):
        file = {"name": name, "type": "", "size": 0, "content": content, "last_modified": 0}
        pad._files.set_state({"value": [file]})

    upload("<b>.STL", trimesh.creation.box().export(file_type="stl"))
    assert np.array_equal(pad.body(), CUBE) and pad.size() == 12
    assert "&lt;b&gt;" in pad._status.value
    upload("notes.png", b"no picture")
    with pytest.raises(ClawkitError, match="Cannot read the mask notes.png"):
        pad.body()


@pytest.mark.full
def test_a_cylinder_sheds_at_re_100_and_not_at_30(queue):
    found = blown(queue, tunnel(DISC, re=100, size=20))
    # Williamson (1989) has 0.164, and Henderson (1995) a drag of 1.35.
    assert found["strouhal"] == pytest.approx(0.164, 0.04) and found["trusted"]
    assert found["drag"] == pytest.approx(1.35, 0.06)
    assert math.isnan(blown(queue, tunnel(DISC, re=30, size=20))["strouhal"])


@pytest.mark.full
@pytest.mark.parametrize("re", [2, 20, 40])
def test_a_steady_channel_has_no_strouhal_number(queue, re):
    case = cases.cylinder(re=re, size=10)
    run = Run(case, Simulation(queue, case.problem))
    for until in 10, 20, 40, 80:
        history = run.advance(until).history()
        assert math.isnan(strouhal_number(history["time"], history["lift"]))


@pytest.mark.full
@pytest.mark.parametrize("re", [380, 1e6])
def test_a_cube_stays_finite_with_the_drag_of_a_bluff_body(queue, re):
    case = tunnel(CUBE, re=re, size=12)
    found = blown(queue, case)
    assert case.problem.collision == ("smagorinsky" if re > 400 else "regularised")
    assert found["drag"] == pytest.approx(1.0, 0.2) and not found["trusted"]


@pytest.mark.full
def test_an_empty_tunnel_keeps_its_wind(queue):
    case = tunnel(DISC, re=1e6, size=8)
    cells = np.where(case.problem.solid, 0, case.problem.cells)
    simulation = Simulation(queue, replace(case.problem, cells=cells, curves=None))
    simulation.step(20_000)
    assert np.abs(simulation.fields()[1][case.fluid] - (0.1, 0)).max() < 1e-4
