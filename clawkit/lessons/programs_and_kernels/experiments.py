"""Lesson 06: what a build costs, and what a driver lets through."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.lessons.programs_and_kernels.build_times import time_builds
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Sweep
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build, build_kernel
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import SOURCE, FramePipeline
from clawkit.video.reference import expected_residuals

__all__ = ["builds", "image_reads", "mistakes"]

PIXEL = (255, 128, 51, 0)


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


@experiment
def mistakes(queue: cl.CommandQueue) -> Facts:
    """What the driver says to wrong arguments. They are set, and nothing is launched."""
    program = build(queue, "programs_and_kernels/gain.cl", options=["-cl-kernel-arg-info"])
    kernel = cl.Kernel(program, "gain")
    doubles, tiny = to_device(queue, np.ones(64)), allocate(queue, 4)
    binary = program.binaries[program.devices.index(queue.device)]
    reloaded = cl.Kernel(cl.Program(queue.context, [queue.device], [binary]).build(), "gain")
    trials: dict[str, Callable[[], object]] = {
        "one argument too many": lambda: kernel.set_arg(2, tiny),
        "a double for the float": lambda: kernel.set_arg(1, np.float64(2)),
        "an int for the float": lambda: kernel.set_arg(1, np.int32(2)),
        "a buffer of doubles for the float4s": lambda: kernel.set_arg(0, doubles),
        "a buffer of 4 bytes": lambda: kernel.set_arg(0, tiny),
        "asking a reloaded binary for a type name": lambda: reloaded.get_arg_info(
            0, cl.kernel_arg_info.TYPE_NAME
        ),
    }
    answers = {name: _answer(trial) for name, trial in trials.items()}
    return Facts(Origin.of(queue.device), "What the driver says", answers)


def _answer(trial: Callable[[], object]) -> str:
    try:
        trial()
    except cl.Error as error:
        return str(cl.status_code.to_string(error.code, "%d"))
    return "accepted"


@experiment
def image_reads(queue: cl.CommandQueue) -> Facts:
    """One RGBA pixel, stored with two channel types and read with two functions."""
    title, values = f"The pixel {PIXEL} in an RGBA image", {}
    if not queue.device.image_support:
        return Facts(Origin.of(queue.device), title, {"images": "not offered by this device"})
    pixel, out = np.array([[PIXEL]], np.uint8), allocate(queue, 16)
    for channel, normalized in (("UNORM_INT8", True), ("UNSIGNED_INT8", False)):
        image = cl.image_from_array(queue.context, pixel, 4, norm_int=normalized)
        for suffix, dtype in (("f", np.float32), ("ui", np.uint32)):
            kernel = build_kernel(queue, "programs_and_kernels/images.cl", f"peek_{suffix}")
            kernel(queue, (1,), None, image, out)
            read = ", ".join(f"{value:.3g}" for value in from_device(queue, out, 4, dtype))
            legal = (suffix == "f") == normalized
            values[f"{channel}, read_image{suffix}{'' if legal else ' (undefined)'}"] = read
    return Facts(Origin.of(queue.device), title, values)
