"""Lesson 06's side experiment. Its other measurements are in the notebook's cells."""

from __future__ import annotations

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.lessons.programs_and_kernels.build_times import time_builds
from clawkit.measure.sweep import Sweep
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import SOURCE, FramePipeline
from clawkit.video.reference import expected_residuals

__all__ = ["builds"]


@experiment
def builds(queue: cl.CommandQueue) -> Sweep:
    """The frame pipeline's program in three new processes: cold, and from either cache."""
    return time_builds(queue, SOURCE, first_use=_one_frame)


def _one_frame(queue: cl.CommandQueue, program: cl.Program) -> None:
    size = FrameSize(16, 8)
    frames = noise_frames(size, 1)
    pipeline = FramePipeline(queue, size, "one queue", fused=True, program=program)
    if not np.array_equal(list(pipeline.process(frames)), list(expected_residuals(frames, size))):
        raise ClawkitError("The built program gave wrong residuals.", "Run `clawkit doctor`.")
