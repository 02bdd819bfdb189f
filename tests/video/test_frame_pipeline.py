import numpy as np
import pyopencl as cl
import pytest

from clawkit.errors import ClawkitError
from clawkit.runtime.isolation.oclgrind import find_oclgrind, run_under_oclgrind
from clawkit.video import reference
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import LAYOUTS, FramePipeline, layouts_for
from clawkit.video.rules.pool import QuotaExceeded
from clawkit.video.rules.transfers import STRATEGIES, Transfers

SIZE = FrameSize(56, 24)
FRAMES = noise_frames(SIZE, 9, seed=1)
EXPECTED = list(reference.expected_residuals(FRAMES, SIZE))


@pytest.mark.parametrize(
    ("yuv", "rgb"),
    [((16, 128, 128), (0, 0, 0)), ((235, 128, 128), (255, 255, 255)), ((81, 90, 240), (255, 0, 0))],
)
def test_the_reference_converts_the_colours_of_bt601(yuv, rgb):
    frame = np.repeat(yuv, [64, 16, 16]).astype(np.uint8)
    assert (reference.sharpen(reference.to_rgb(frame, FrameSize(8, 8))) == rgb).all()


def test_the_reference_stores_blocks_one_after_another():
    grey = np.arange(8 * 16, dtype=np.uint8).reshape(8, 16)
    blocks = reference.luma_blocks(np.dstack([grey] * 3))
    np.testing.assert_array_equal(blocks[0, 1], grey[:, 8:])


@pytest.mark.parametrize("fused", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_form_gives_the_bits_of_the_reference(queue, layout, strategy, fused):
    if layout not in layouts_for(queue.device):
        pytest.skip("no out-of-order queues")
    transfers = Transfers(queue, strategy, strategy)
    pipeline = FramePipeline(queue, SIZE, layout, fused=fused, transfers=transfers)
    for _ in range(2):
        np.testing.assert_array_equal(list(pipeline.process(FRAMES)), EXPECTED)
    assert pipeline.pool.active_bytes == 0


@pytest.mark.full
@pytest.mark.parametrize("sides", [(8, 8), (8, 104), (1920, 1080)])
@pytest.mark.parametrize("fused", [False, True])
def test_other_sizes(queue, sides, fused):
    size = FrameSize(*sides)
    frames = noise_frames(size, 3, seed=2)
    got = list(FramePipeline(queue, size, fused=fused, depth=1).process(frames))
    np.testing.assert_array_equal(got, list(reference.expected_residuals(frames, size)))


def test_a_source_may_reuse_its_array(queue):
    def decoder():
        array = np.empty_like(FRAMES[0])
        for frame in FRAMES:
            array[:] = frame
            yield array

    np.testing.assert_array_equal(list(FramePipeline(queue, SIZE).process(decoder())), EXPECTED)


def test_a_user_event_holds_a_frame_back(queue):
    pipeline, gate = FramePipeline(queue, SIZE), cl.UserEvent(queue.context)
    out = np.full(SIZE.residual_shape, 999, np.int16)
    pipeline.submit(FRAMES[0], out, after=[gate])
    untouched = (out == 999).all()
    gate.set_status(cl.command_execution_status.COMPLETE)
    pipeline.drain()
    assert untouched
    np.testing.assert_array_equal(out, EXPECTED[0])


def test_a_refused_allocation_leaves_the_stream_intact(queue):
    pipeline, out = FramePipeline(queue, SIZE), np.empty((2, *SIZE.residual_shape), np.int16)
    pipeline.submit(FRAMES[0], out[0])
    quota, pipeline.pool.quota_bytes = pipeline.pool.quota_bytes, pipeline.pool.held_bytes
    with pytest.raises(QuotaExceeded):
        pipeline.submit(FRAMES[1], out[1])
    pipeline.pool.quota_bytes = quota
    pipeline.submit(FRAMES[1], out[1])
    pipeline.drain()
    np.testing.assert_array_equal(out, EXPECTED[:2])


def test_bad_input_is_named(queue):
    with pytest.raises(ClawkitError, match="multiple of 8"):
        FrameSize(854, 480)
    with pytest.raises(ClawkitError, match="three queues"):
        FramePipeline(queue, SIZE, "four queues")
    with pytest.raises(ClawkitError, match="uint8"):
        list(FramePipeline(queue, SIZE).process([FRAMES[0][1:]]))


@pytest.mark.skipif(find_oclgrind() is None, reason="needs Oclgrind")
def test_the_kernels_are_clean_under_oclgrind():
    code = """
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import FramePipeline
size = FrameSize(16, 8)
for fused in (False, True):
    list(FramePipeline(queue, size, "one queue", fused=fused).process(noise_frames(size, 2)))
"""
    assert run_under_oclgrind(code, group_limit=64) == []
