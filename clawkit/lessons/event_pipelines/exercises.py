"""Event pipelines."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, WrongAnswer, expect


class _Event:
    """Stands in for an event, and knows every command that is sure to be complete before it."""

    def __init__(self, name: str, earlier: Iterable[_Event]) -> None:
        self.name = name
        self.after: set[str] = {n for event in earlier for n in (event.name, *event.after)}

    def wait(self) -> None:
        raise WrongAnswer("The host waits. Pass the event in `wait_for`, and let the device wait.")


class _Graph:
    """A missing arrow rarely shows on a real device, so the graph itself is judged."""

    def __init__(self) -> None:
        self.events: dict[str, _Event] = {}
        self._last: dict[str, _Event] = {}

    def enqueue(self, queue: str, n: object, wait_for: Iterable[_Event] | None = None) -> _Event:
        name = f"{queue} {n}".strip()
        expect(isinstance(wait_for, list | tuple | None), f"{name}: `wait_for` takes a list.")
        earlier = list(wait_for or ())
        expect(all(isinstance(e, _Event) for e in earlier), f"{name} waits for a non-event.")
        expect(name not in self.events, f"{name} is enqueued twice.")
        earlier += [self._last[queue]] if queue in self._last else []
        self.events[name] = self._last[queue] = _Event(name, earlier)
        return self.events[name]

    def waits(self, later: str, earlier: str) -> bool:
        for name in (earlier, later):
            expect(name in self.events, f"{name} is never enqueued.")
        return earlier in self.events[later].after


def check_diamond(
    diamond: Callable[..., object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    graph, names = _Graph(), ("upload", "blur", "edges", "blend")
    last = diamond(*(partial(graph.enqueue, name, "") for name in names))
    for branch, other in (("blur", "edges"), ("edges", "blur")):
        expect(graph.waits(branch, "upload"), f"{branch} may start before the picture is there.")
        expect(graph.waits("blend", branch), f"blend may start before {branch} has finished.")
        expect(not graph.waits(branch, other), f"{branch} needlessly waits for {other}.")
    expect(last is graph.events["blend"], "Return the event of blend.")


# For each stage, what it must wait for: a stage, how many frames back, and what goes wrong if not.
_NEEDS = {
    "upload": [("compute", 2, "it overwrites an input that is being read")],
    "compute": [
        ("upload", 0, "its input is not there yet"),
        ("download", 2, "it overwrites a result that is being read"),
    ],
    "download": [("compute", 0, "its result is not there yet")],
}


def check_double_buffer(
    double_buffer: Callable[..., object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    for frames in (0, 1, 2, 3, 8, 9):
        graph, least = _Graph(), _Graph()
        double_buffer(frames, *(partial(graph.enqueue, stage) for stage in _NEEDS))
        for n, stage in product(range(frames), _NEEDS):
            needs = {f"{other} {n - back}": why for other, back, why in _NEEDS[stage] if n >= back}
            name = least.enqueue(stage, n, [least.events[earlier] for earlier in needs]).name
            for earlier, why in needs.items():
                expect(graph.waits(name, earlier), f"{name} does not wait for {earlier}: {why}.")
        for name, event in graph.events.items():
            expect(name in least.events, f"{name} is enqueued, in a stream of {frames} frames.")
            extra = max(event.after - least.events[name].after, default="")
            expect(not extra, f"{name} needlessly waits for {extra}, so they cannot overlap.")


def motion_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, (1, 1)), (3, 2, (2, 2)), (5, 3, (4, 2)), (2, 5, (2, 4)), (161, 53, (8, 8))]
    for across, down, group in shapes:
        now, before = rng.integers(0, 256, (2, down, 8, across, 8), np.uint8)
        if across > 2:  # The largest change each way, and none at all.
            now[0, :, :3], before[0, :, :3] = [[255], [0], [9]], [[0], [255], [9]]
        difference = now.astype(np.int32) - before
        mistakes = {
            "Differences of both signs cancel: add their absolute values.": difference.sum((1, 3)),
            "The difference wraps around in eight bits.": (now - before).sum((1, 3), np.int32),
        }
        out = Out(abs(difference).sum((1, 3), np.int32), mistakes=mistakes)
        arguments = {"current": now, "previous": before, "motion": out}
        yield Case(arguments | {"width": 8 * across, "height": 8 * down}, (across, down), group)


EXERCISES = [
    HostExercise(
        name="diamond",
        title="Wire the events",
        task="Four commands go to an out-of-order queue. `blur` and `edges` each read what "
        "`upload` wrote, and `blend` reads both results. Fill in the lists so that the answer "
        "is always right and the two filters may overlap. The checker's stand-ins record your "
        "graph.",
        hints=[
            "Draw it: an arrow from each command to those that read what it wrote.",
            "In this queue, being enqueued later means nothing. `blend` needs two arrows.",
        ],
        reasoning="Each reader waits for the writer of its input, and for nothing else. Two "
        "commands that only read the same buffer need no order. `blend` need not name the upload, "
        "because waiting is transitive.",
        check=check_diamond,
    ),
    KernelExercise(
        name="block_motion",
        title="Fuse two stages",
        task="An encoder skips blocks that hardly changed. One kernel could store the residuals "
        "and a second add them up; do both in one. For each 8×8 block, store the sum of "
        "`|current - previous|`. The frames are stored row by row, and their sides are multiples "
        "of 8. There is one work-item a block, and the range is rounded up.",
        hints=[
            "The frame has `width / 8` blocks in a row. Work-items beyond them must do nothing.",
            "Pixel `(8*bx + i, 8*by + j)` is at `(8*by + j) * width + 8*bx + i`. Keep the sum in "
            "an `int`; `abs_diff` gives the distance of two values.",
        ],
        reasoning="The residuals live in a register and never reach memory. Split, the two kernels "
        "move six bytes a pixel, with residuals of 16 bits; fused, two. Nothing is computed "
        "twice here, because no block needs its neighbours, so this fusion has no price.",
        cases=motion_cases,
    ),
    HostExercise(
        name="double_buffer",
        title="Two sets of buffers",
        task="`upload`, `compute` and `download` each enqueue on an in-order queue of their own. "
        "There are only two input and two output buffers: frame `n` uses number `n % 2` of each. "
        "Add the waits that make this safe, and none that would prevent overlap.",
        hints=[
            "A reader must wait for the writer. A writer must also wait for the last reader.",
            "Who last read the buffer that `upload(n)` overwrites? And the one that `compute(n)` "
            "overwrites? Frames 0 and 1 have nobody before them.",
        ],
        reasoning="Reusing a buffer adds arrows that point back two frames: an upload waits until "
        "the kernel has read the old input, and a kernel until the old result is downloaded. "
        "Waiting for the frame just before is safe too, but it gives up the overlap that the "
        "second set of buffers was bought for.",
        check=check_double_buffer,
    ),
]
