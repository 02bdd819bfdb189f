"""Chooses a transfer strategy by timing each one, on this device and at this size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import Timing, time_call
from clawkit.measure.turns import in_turns
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.video.rules.transfers import STRATEGIES, Transfers

__all__ = ["choose_transfers", "time_transfers"]


def time_transfers(
    queue: cl.CommandQueue, upload_bytes: int, download_bytes: int | None = None
) -> Sweep:
    """Verify and time each strategy between a plain array and a buffer, host copies included."""
    sizes = upload_bytes, upload_bytes if download_bytes is None else download_bytes
    for nbytes in sizes:
        allocate(queue, nbytes)  # Refuses a bad size before the host arrays are made.
    rng = np.random.default_rng()
    sent, stored = (rng.integers(0, 256, nbytes, np.uint8) for nbytes in sizes)
    moves = {key: move for name in STRATEGIES for key, move in _checked(queue, name, sent, stored)}
    timings = in_turns(moves, lambda key: moves[key](), turns=3)
    points = [Point(name, timing, direction) for (name, direction), timing in timings.items()]
    title = "Array to buffer and back, host copies included"
    return Sweep(Origin.of(queue.device), title, "strategy", "gb_per_s", tuple(points))


def choose_transfers(
    queue: cl.CommandQueue, upload_bytes: int, download_bytes: int | None = None
) -> Transfers:
    """The strategy for each direction that `time_transfers` finds fastest."""
    sweep = time_transfers(queue, upload_bytes, download_bytes)
    return Transfers(queue, str(sweep.best("upload").x), str(sweep.best("download").x))


def _checked(
    queue: cl.CommandQueue, name: str, sent: np.ndarray, stored: np.ndarray
) -> Iterator[tuple[tuple[str, str], Callable[[], Timing]]]:
    """A function that times the strategy in each direction, once both have moved the data whole."""
    transfers = Transfers(queue, name, name)
    target, source, received = to_device(queue, ~sent), to_device(queue, stored), ~stored
    moves = {
        "upload": (sent.size, lambda: transfers.upload(queue, target, sent).finish()),
        "download": (stored.size, lambda: transfers.download(queue, received, source).finish()),
    }
    for _, move in moves.values():
        move()
    arrived = from_device(queue, target, dtype=np.uint8)
    if not (np.array_equal(arrived, sent) and np.array_equal(received, stored)):
        raise ClawkitError(
            f"A {name} transfer changed the data on {queue.device.name}.",
            "Run `clawkit doctor`, and try another driver version.",
        )
    for direction, (nbytes, move) in moves.items():
        yield (name, direction), partial(time_call, queue, move, bytes_moved=nbytes, repeats=3)
