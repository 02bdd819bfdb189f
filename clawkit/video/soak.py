"""Runs the supervised pipeline for a long time, with faults, and checks every frame."""

from __future__ import annotations

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import psutil
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.devices.selection import choose_device
from clawkit.errors import ClawkitError
from clawkit.measure.results import Measurement
from clawkit.video.frames import FrameSize
from clawkit.video.rules.allow_list import AllowList
from clawkit.video.script import Script, Tally
from clawkit.video.supervised import FAULTS, SupervisedPipeline

__all__ = ["Soak", "soak"]

MOST_FAULTS = 1_000_000
SAMPLES = 100
FLAT_BYTES = 16 * 2**20
_FEWEST_FRAMES_TO_JUDGE = 200
_BYTES_A_PIXEL = 130  # The script's pictures, the ring, the pool and NumPy's temporaries.


@dataclass(frozen=True)
class MemorySample:
    """Resident memory of the two processes, the pool's share of the device, and events tracked."""

    frame: int
    seconds: float
    supervisor_bytes: int
    worker_bytes: int
    pool_bytes: int
    in_flight: int

    @property
    def total_bytes(self) -> int:
        return self.supervisor_bytes + self.worker_bytes + self.pool_bytes


@dataclass(frozen=True)
class Soak(Measurement):
    """What a soak found. `faults` lists each injected fault with its frame."""

    width: int
    height: int
    seed: int
    frames: int
    lost: int
    duplicated: int
    wrong: int
    faults_injected: int
    restarts: int
    seconds: float
    transfers: dict[str, str]
    faults: tuple[tuple[int, str], ...]
    memory: tuple[MemorySample, ...]

    @property
    def faults_by_kind(self) -> dict[str, int]:
        return dict(sorted(Counter(kind for _, kind in self.faults).items()))

    @property
    def memory_growth_bytes(self) -> int:
        """The median of the last quarter of the samples, less that of the second quarter."""
        totals = [sample.total_bytes for sample in self.memory]
        quarter = len(totals) // 4
        if not quarter:
            return 0
        early, late = totals[quarter : 2 * quarter], totals[-quarter:]
        return int(statistics.median(late) - statistics.median(early))

    @property
    def memory_flat(self) -> bool | None:
        """Whether it grew by under 16 MiB; None for under 200 frames, which cannot tell."""
        if self.frames < _FEWEST_FRAMES_TO_JUDGE:
            return None
        return self.memory_growth_bytes < FLAT_BYTES

    @property
    def passed(self) -> bool:
        return not (self.lost or self.duplicated or self.wrong or self.memory_flat is False)


def soak(
    frames: int,
    faults: int,
    size: FrameSize | None = None,
    device: str | cl.Device | None = None,
    *,
    kinds: Sequence[str] = FAULTS[:3],
    deadline_seconds: float = 2.0,
    allowed: AllowList | None = None,
    seed: int | None = None,
    progress: Callable[[], object] | None = None,
) -> Soak:
    """Inject `faults` at random frames, taking `kinds` in turn. `progress()` follows each frame."""
    size = size or FrameSize()
    _check(frames, faults, size, kinds)
    device = choose_device(device)
    seed = random.randrange(2**32) if seed is None else seed
    moments = sorted(random.Random(seed).sample(range(frames), faults))
    plan = {moment: kinds[turn % len(kinds)] for turn, moment in enumerate(moments)}
    injected: list[tuple[int, str]] = []
    memory: list[MemorySample] = []

    def source() -> Iterator[np.ndarray]:
        for number in range(frames):
            if number in plan:
                pipeline.inject(plan[number])
                injected.append((number, plan[number]))
            yield script.frame(number)

    with SupervisedPipeline(
        size, device, deadline_seconds=deadline_seconds, allowed=allowed
    ) as pipeline:
        script = Script(size, seed)
        tally, start = Tally(script, frames), time.perf_counter()
        for count, residuals in enumerate(pipeline.process(source(), copy=False), start=1):
            tally.add(residuals)
            if count * SAMPLES // frames > (count - 1) * SAMPLES // frames:
                seconds = round(time.perf_counter() - start, 3)
                memory.append(MemorySample(count, seconds, **pipeline.memory()))
            if progress:
                progress()
    return Soak(
        Origin.of(device),
        width=size.width,
        height=size.height,
        seed=seed,
        frames=frames,
        lost=tally.lost,
        duplicated=tally.duplicated,
        wrong=tally.wrong,
        faults_injected=len(injected),
        restarts=pipeline.supervisor.restarts,
        seconds=time.perf_counter() - start,
        transfers=pipeline.strategies,
        faults=tuple(injected),
        memory=tuple(memory),
    )


def _check(frames: int, faults: int, size: FrameSize, kinds: Sequence[str]) -> None:
    if not 1 <= frames <= 10**12:
        raise ClawkitError(f"Cannot soak for {frames} frames.", "Ask for 1 to 10^12.")
    if not 0 <= faults <= min(frames, MOST_FAULTS):
        raise ClawkitError(
            f"Cannot inject {faults} faults into {frames} frames.",
            f"Ask for 0 to {min(frames, MOST_FAULTS):,}: there is at most one a frame.",
        )
    if not kinds or set(kinds) - set(FAULTS):
        raise ClawkitError(f"{kinds!r} are not faults.", f"Choose among: {', '.join(FAULTS)}.")
    if (needed := _BYTES_A_PIXEL * size.pixels) > psutil.virtual_memory().available:
        raise ClawkitError(
            f"Frames of {size} need about {needed / 2**30:.1f} GiB, more than is free.",
            "Use smaller frames.",
        )
