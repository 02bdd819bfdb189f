"""From runs to keeps running."""

from __future__ import annotations

import weakref
from collections.abc import Callable

import numpy as np
import pyopencl as cl

from clawkit.learn.spec import HostExercise, WrongAnswer, expect


def check_new_enough(
    new_enough: Callable[[str, str], object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    text, zero = "compare numbers, not text", "a missing number counts as zero"
    first = "the first number that differs decides"
    patch = int(rng.integers(10, 99))
    for found, minimum, answer, why in [
        ("550.67", "550.67", True, "the minimum itself is allowed"),
        ("535.104.05", "535.54.03", True, text),
        ("535.54.03", "535.104.05", False, text),
        ("1000.1", "999.9", True, text),
        (f"23.1.{patch}", f"23.1.{patch + 1}", False, "every number counts"),
        ("23.05.25593.18", "23.5.25593.18", True, text),
        ("580", "580.0.0", True, zero),
        ("580.0.0", "580", True, zero),
        ("580", "580.0.0.0.0.0.0", True, zero),
        ("580", "580.0.0.0.0.0.1", False, zero),
        ("580.1", "580", True, zero),
        ("7.1", "7.10", False, text),
        ("24.0", "23.9.9", True, first),
        ("23.5.99999999999", "23.6", False, first),
        ("3602", "3602.0 (HSA1.1,LC)", True, "the minimum's version ends at the space too"),
        ("2.1 beta 3.0", "2.1.1", False, "the version ends at the first space"),
        ("3649.0 (HSA1.1,LC)", "3602", True, "the version ends at the space"),
        ("1598.5 (sse2,avx,fma4)", "1598.5.1", False, "the version ends at the space"),
    ]:
        expect(
            new_enough(found, minimum) == answer,
            f"new_enough({found!r}, {minimum!r}) must be {answer}: {why}.",
        )


class _Command:
    """An event of an in-order queue whose device is so slow that only waiting finishes anything."""

    def __init__(self, number: int, progress: list[int]) -> None:
        self._number, self._progress = number, progress

    def wait(self) -> None:
        self._progress[0] = max(self._progress[0], self._number + 1)

    @property
    def command_execution_status(self) -> int:
        return 0 if self._number < self._progress[0] else 2


def check_bounded(
    bounded: Callable[..., object], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    for count, limit in [(0, 2), (1, 3), (5, 1), (3, 3), (int(rng.integers(20, 40)), 4), (30, 11)]:
        _run_bounded(bounded, count, limit)


def _run_bounded(bounded: Callable[..., object], count: int, limit: int) -> None:
    finished, made = [0], list[weakref.ref[_Command]]()

    def enqueue() -> _Command:
        flying = len(made) - finished[0] + 1
        expect(flying <= limit, f"{flying} commands are in flight, and the limit is {limit}.")
        expect(
            flying == min(limit, len(made) + 1),
            f"The device runs dry: only {flying} of {limit} are in flight. Wait for the oldest "
            "alone, and only when the window is full.",
        )
        alive = sum(reference() is not None for reference in made)
        expect(alive <= limit + 1, f"You still hold {alive} events. Waiting does not free one.")
        command = _Command(len(made), finished)
        made.append(weakref.ref(command))
        return command

    bounded(enqueue, count, limit)
    expect(len(made) == count, f"{len(made)} commands were enqueued, not {count}.")
    expect(finished[0] == count, "Some commands are unfinished when the function returns.")


def check_deliver(
    deliver: Callable[..., list[int]], queue: cl.CommandQueue, rng: np.random.Generator
) -> None:
    first, second, *rest = (int(value) for value in rng.integers(1, 10**6, 7))
    frames = [first, second, second, 0, -first, first, *rest]
    once = [{call} for call in range(len(frames))]
    for deaths in [set(), *once, {3, 4}, {2, 4, 5, 6, 15}, {0, 1}, set(range(5, 105))]:
        for count in (len(frames), 1, 0):
            _run_deliver(deliver, frames[:count], deaths)


def _run_deliver(deliver: Callable[..., list[int]], frames: list[int], deaths: set[int]) -> None:
    calls = 0

    def start_worker() -> Callable[[int], int]:
        previous: int | None = 0

        def worker(frame: int) -> int:
            nonlocal calls, previous
            expect(previous is not None, "A dead worker is called again. Start a new one.")
            calls += 1
            if previous is None or calls - 1 in deaths:
                previous = None
                raise ChildProcessError("the worker died")
            residual, previous = frame - previous, frame
            return residual

        return worker

    try:
        got = list(deliver(list(frames), start_worker))
    except ChildProcessError:
        raise WrongAnswer(
            "A death got out. A worker can die at any call, in a replay too."
        ) from None
    expect(len(got) >= len(frames), "A frame is lost: repeat the one that the worker died on.")
    expect(len(got) <= len(frames), "A frame is duplicated: discard the output of a replay.")
    expect(
        got == np.diff(frames, prepend=0).tolist(),
        "A residual is wrong: a new worker knows nothing of the previous frame.",
    )
    expect(calls >= len(frames), "Some frames never reach a worker.")
    expect(
        calls <= len(frames) + 2 * len(deaths),
        "Too much is repeated: one frame is enough to restore the state, and only after a death.",
    )


EXERCISES = [
    HostExercise(
        name="new_enough",
        title="Compare driver versions",
        task="Return whether the driver `found` is at least `minimum`. A version is numbers with "
        "dots between them, and may be followed by a space and a remark, as in "
        "`3649.0 (HSA1.1,LC)`. A missing number counts as zero.",
        hints=[
            "Python compares lists of integers one element at a time, which is what you want.",
            "Cut at the first space, split at the dots, and pad with zeros: `[580] < [580, 0]`.",
        ],
        reasoning="As text, 104 comes before 54; as a decimal, .104 is less than .54. Only lists "
        "of integers order versions properly. The remark has digits of its own, so it goes first.",
        check=check_new_enough,
    ),
    HostExercise(
        name="bounded",
        title="A window of events",
        task="`enqueue()` puts a command on an in-order queue and returns its event. Call it "
        "`count` times. Never have more than `limit` commands unfinished, but keep that many in "
        "flight, hold on to no old events, and return only when all are complete. Use "
        "`event.wait()`: the checker's events are stand-ins.",
        hints=[
            "Keep the events in a list, oldest first. What must happen before an enqueue when it "
            "is full?",
            "`window.pop(0).wait()` both waits and lets go. Remember the last few at the end.",
        ],
        reasoning="Waiting for the oldest alone leaves the device with work while the host "
        "prepares more. Waiting for all of them would empty the pipeline each time. Popping is "
        "what frees the event.",
        check=check_bounded,
    ),
    HostExercise(
        name="deliver",
        title="Each frame exactly once",
        task="Frames are numbers here. `start_worker()` returns a function that gives a frame "
        "minus the one it saw before (zero at first). Any call of it may raise "
        "`ChildProcessError`, and that worker is then dead. However often that happens, return "
        "the list that one worker that never died would have given.",
        hints=[
            "A new worker needs to see the last finished frame before it sees the next.",
            "The replay is a call like any other, so it belongs inside the same `try`.",
            "Loop `while len(outputs) < len(frames)`, and set the worker to `None` when it dies.",
        ],
        reasoning="The list of outputs is the only record of progress, and it grows only when a "
        "result is in hand, so nothing is lost or repeated. Starting and restoring happen inside "
        "the guarded block, which makes a death during recovery one more ordinary death. A real "
        "supervisor also counts attempts, or one poisonous frame would keep it busy for ever.",
        check=check_deliver,
    ),
]
