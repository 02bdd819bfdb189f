import time

import numpy as np
import pytest

from clawkit.errors import ClawkitError
from clawkit.lbm.physics import reference
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.running.pictures import vorticity
from clawkit.lessons.numpy_to_kernel.live_flow import live_flow
from clawkit.lessons.numpy_to_kernel.tunnel import BODY_CELLS, OBSTACLES, SHAPE, SPEED, WindTunnel


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def flow(queue):
    widget = live_flow(queue, first_steps=4)
    yield widget
    widget.playing.value = False


def test_the_tunnel_steps_like_the_reference(queue, rng):
    mask = rng.random(SHAPE) < 0.01
    tunnel = WindTunnel(queue, 40, mask)
    problem = Problem(SHAPE, 0.5 + 3 * SPEED * BODY_CELLS / 40).with_inflow(SPEED).with_outflow()
    problem = problem.with_obstacle(mask)
    f = reference.step(problem, tunnel._populations().astype(float), 3)
    assert np.allclose(tunnel.advance(3) * SPEED, reference.fields(problem, f)[1], atol=1e-6)


def test_a_sealed_tunnel_is_refused(queue):
    y, x = np.indices(SHAPE)
    with pytest.raises(ClawkitError, match="blocks the whole channel"):
        WindTunnel(queue, 40, abs(x - y - 50) < 2)


def test_it_starts_paused_with_a_picture(flow):
    assert not flow.playing.value and flow.tunnel.steps == 4
    assert flow._repr_mimebundle_()["image/png"].startswith("iVBOR")


def test_play_follows_the_controls_and_pause_stops(flow):
    first = bytes(flow.image.value)
    flow.playing.value = True
    thread = flow._thread
    flow.reynolds.value = 20
    until(lambda: flow.frames > 3 and flow.tunnel.reynolds == 20)
    assert flow.playing.description == "Pause" and bytes(flow.image.value) != first
    assert "frames a second" in flow.status.value
    flow.playing.value = False
    thread.join(120)
    assert not thread.is_alive() and "paused" in flow.status.value
    assert "frames a second" not in flow.status.value


def test_controls_work_while_paused(flow):
    pictures = {bytes(flow.image.value)}
    for name in OBSTACLES[1:]:
        flow.obstacle.value = name
        pictures.add(bytes(flow.image.value))
    flow.restart.click()
    assert len(pictures) == len(OBSTACLES) and flow.tunnel.steps == 0


def test_a_blow_up_pauses_with_its_cause(flow):
    flow.tunnel._load(np.full((9, *SHAPE), np.nan))
    flow.playing.value = True
    until(lambda: "blew up" in flow.status.value)
    assert not flow.playing.value and np.isfinite(flow.tunnel.advance(1)).all()


def test_running_the_cell_again_pauses_the_old_flow(flow, queue):
    flow.playing.value = True
    live_flow(queue, first_steps=0)
    assert not flow.playing.value


def test_vorticity_of_a_rigid_rotation():
    y, x = np.mgrid[:5, :7]
    assert np.allclose(vorticity(np.stack([-y, x], -1), dx=0.5), 4)
