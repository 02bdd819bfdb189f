"""Lesson 09: what the production rules gain, and what they cost."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing, time_call
from clawkit.runtime.buffers import allocate
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import FramePipeline
from clawkit.video.reference import expected_residuals
from clawkit.video.rules.pool import BufferPool
from clawkit.video.rules.transfer_choice import time_transfers
from clawkit.video.rules.transfers import Transfers
from clawkit.video.supervised import SupervisedPipeline

__all__ = ["pooling", "supervision", "transfer_strategies"]

FULL_HD = FrameSize(1920, 1080)


@experiment
def pooling(queue: cl.CommandQueue) -> Sweep:
    """Getting a buffer, filling it and giving it up: a driver may put off allocating until use."""
    largest = min(2**26, queue.device.max_mem_alloc_size // 4)
    largest = 2**16 if device_kind(queue.device) == "simulator" else largest
    pool = BufferPool(queue, 2 * largest)

    def use(get: Callable[[int], cl.Buffer], nbytes: int) -> None:
        buffer = get(nbytes)
        cl.enqueue_fill_buffer(queue, buffer, np.zeros(16, np.int32), 0, nbytes).wait()
        buffer.release()

    ways: dict[str, Callable[[int], cl.Buffer]] = {
        "a new buffer each time": partial(allocate, queue),
        "from the pool": pool.allocate,
    }
    points = [
        Point(nbytes, time_call(queue, partial(use, get, nbytes), budget_seconds=0.03), name)
        for nbytes in (2**power for power in range(14, 27, 2) if 2**power <= largest)
        for name, get in ways.items()
    ]
    title = "Allocate, fill, release"
    return Sweep(Origin.of(queue.device), title, "buffer size (bytes)", "seconds", tuple(points))


@experiment
def transfer_strategies(queue: cl.CommandQueue) -> Sweep:
    """Each strategy on a 1080p frame going up and its residuals coming down."""
    return time_transfers(queue, FULL_HD.yuv_bytes, 2 * FULL_HD.pixels)


def supervision(
    queue: cl.CommandQueue, size: FrameSize = FULL_HD, frames: int = 100, rounds: int = 7
) -> Sweep:
    """Seconds a frame without faults: in this process and supervised, taking turns.

    The bare loop is the floor: the same pipeline with arrays made beforehand and no host copy.
    """
    pictures = noise_frames(size, 4)
    with SupervisedPipeline(size, queue.device) as supervised:
        plain = FramePipeline(queue, size, transfers=Transfers(queue, **supervised.strategies))
        outputs = np.zeros((plain.window.limit + 1, *size.residual_shape), np.int16)

        def bare(stream: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
            plain.reset()
            for number, frame in enumerate(stream):
                plain.submit(frame, outputs[number % len(outputs)])
            plain.drain()
            yield from outputs

        ways: dict[str, Callable[[Iterable[np.ndarray]], Iterator[np.ndarray]]] = {
            "bare loop": bare,
            "unsupervised": plain.process,
            "supervised, lent arrays": partial(supervised.process, copy=False),
            "supervised": supervised.process,
        }
        expected = list(expected_residuals(pictures, size))
        for name, run in ways.items():
            if not all(np.array_equal(*pair) for pair in zip(run(pictures), expected, strict=True)):
                raise ClawkitError(f"The {name} run gave wrong residuals.", "Run `clawkit soak`.")
        samples: dict[str, list[float]] = {name: [] for name in ways}
        for name in list(ways) * rounds:
            start = time.perf_counter()
            for _ in ways[name](pictures[n % len(pictures)] for n in range(frames)):
                pass
            samples[name].append((time.perf_counter() - start) / frames)
    origin = Origin.of(queue.device)
    points = tuple(Point(name, Timing(origin, tuple(s), "wall")) for name, s in samples.items())
    return Sweep(origin, f"Time for a frame of {size}", "pipeline", "seconds", points)
