"""Lesson 07: the frame pipeline under each queue layout, split and fused."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Measurement
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timelines.recorder import Recorder
from clawkit.measure.timelines.timeline import Timeline
from clawkit.measure.timing import Timing, time_call
from clawkit.runtime.mapping import pinned_empty
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import LAYOUTS, FramePipeline, layouts_for
from clawkit.video.reference import expected_residuals

__all__ = ["LayoutTimelines", "fusion", "layouts", "timelines"]

FRAMES = 6


@dataclass(frozen=True)
class LayoutTimelines(Measurement):
    """A timeline of the same frames for each layout, split and fused."""

    frame_size: str
    split: dict[str, Timeline]
    fused: dict[str, Timeline]


class _Stream:
    """Six frames and their results in pinned memory, as a decoder would hand them over."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        sides = {"gpu": (3840, 2160), "simulator": (16, 8)}.get(device_kind(queue.device), ())
        self.size = FrameSize(*sides)
        pair, (first, second) = _two_frames(self.size)
        self.expected = [first] + [second if n % 2 else -second for n in range(1, FRAMES)]
        self.inputs = [pinned_empty(queue, self.size.yuv_bytes, np.uint8) for _ in pair]
        for pinned, frame in zip(self.inputs, pair, strict=True):
            pinned[:] = frame
        self.outputs = [pinned_empty(queue, first.shape, np.int16) for _ in range(FRAMES)]

    def run(self, pipeline: FramePipeline) -> None:
        for number, out in enumerate(self.outputs):
            pipeline.submit(self.inputs[number % 2], out)
        pipeline.drain()

    def verified(self, layout: str, fused: bool) -> FramePipeline:
        pipeline = FramePipeline(self.queue, self.size, layout, fused=fused, depth=FRAMES)
        for out in self.outputs:
            out.fill(999)
        self.run(pipeline)
        if not all(map(np.array_equal, self.outputs, self.expected)):
            raise ClawkitError(
                f"The pipeline gave wrong residuals with the layout {layout!r}.",
                "Check kernels/video/frames.cl against clawkit.video.reference.",
            )
        return pipeline

    def timeline(self, layout: str, fused: bool) -> Timeline:
        """The shortest of three runs, which is the one least disturbed."""
        if layout not in layouts_for(self.queue.device):
            note = "This device offers no out-of-order queues."
            return Timeline(Origin.of(self.queue.device), (), note=note)
        pipeline, runs = self.verified(layout, fused), []
        for _ in range(3):
            pipeline.reset()
            pipeline.recorder = Recorder(pipeline.queues)
            self.run(pipeline)
            runs.append(pipeline.recorder.timeline())
        return min(runs, key=lambda timeline: timeline.seconds)


@lru_cache(maxsize=1)
def _two_frames(size: FrameSize) -> tuple[list[np.ndarray], list[np.ndarray]]:
    pair = noise_frames(size, 2)
    return pair, list(expected_residuals(pair, size))


@experiment
def timelines(queue: cl.CommandQueue) -> LayoutTimelines:
    """When each command of six frames was queued, submitted, started and ended."""
    stream = _Stream(queue)
    split, fused = ({name: stream.timeline(name, f) for name in LAYOUTS} for f in (False, True))
    return LayoutTimelines(Origin.of(queue.device), str(stream.size), split, fused)


@experiment
def layouts(queue: cl.CommandQueue) -> Sweep:
    """The time for six frames under each layout, by the wall clock."""
    stream, offered = _Stream(queue), layouts_for(queue.device)
    points = [
        Point(name, time_call(queue, partial(stream.run, stream.verified(name, fused=False))))
        for name in offered
    ]
    note = f"Frames of {stream.size}."
    note += "" if len(offered) == len(LAYOUTS) else " No out-of-order queues here."
    title = f"{FRAMES} frames: upload, three kernels, download"
    return Sweep(Origin.of(queue.device), title, "layout", "seconds", tuple(points), note)


@experiment
def fusion(queue: cl.CommandQueue) -> Sweep:
    """A frame's time in three kernels and in one, from the first start to the last end."""
    stream, origin, points = _Stream(queue), Origin.of(queue.device), []
    for label, fused in (("three kernels", False), ("one fused kernel", True)):
        timeline = stream.timeline("one queue", fused)
        kernels = [span for span in timeline.spans if span.kind == "kernel"]
        frames = [[span for span in kernels if span.tag == str(n)] for n in range(FRAMES)]
        samples = (
            max(spans[-1].ended_seconds - spans[0].started_seconds, 1e-9) for spans in frames
        )
        points.append(Point(label, Timing(origin, tuple(samples), timeline.clock)))
    note = f"Frames of {stream.size}."
    return Sweep(origin, "Kernel time for one frame", "form", "seconds", tuple(points), note)
