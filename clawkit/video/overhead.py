"""What supervision costs while nothing goes wrong."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.measure.sweep import Sweep, sweep
from clawkit.video.frames import FrameSize, noise_frames
from clawkit.video.pipeline import FramePipeline
from clawkit.video.reference import expected_residuals
from clawkit.video.rules.transfers import Transfers
from clawkit.video.supervised import SupervisedPipeline

__all__ = ["supervision"]

FULL_HD = FrameSize(1920, 1080)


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
        return sweep(
            lambda run: lambda: deque(run(islice(cycle(pictures), frames)), maxlen=0),
            run=ways,
            queue=queue,
            title=f"Time for a frame of {size}",
            x_label="pipeline",
            divide_by=frames,
            turns=rounds,
            repeats=1,
        )
