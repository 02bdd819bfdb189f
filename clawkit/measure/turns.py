"""Timing several things in turns. Every comparison of speeds in clawkit goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from clawkit.measure.timing import Timing

_Key = TypeVar("_Key")


def take_turns(
    keys: Iterable[_Key], time_one: Callable[[_Key], Timing], turns: int
) -> dict[_Key, list[Timing]]:
    """Time every key once a turn, and return what each turn gave.

    Other work on the machine comes in bursts. Taking turns keeps a burst from landing on one key
    alone, where it would pass for a feature of the hardware.
    """
    timings: dict[_Key, list[Timing]] = {key: [] for key in keys}
    for _ in range(turns):
        for key, taken in timings.items():
            taken.append(time_one(key))
        if any(taken[0].origin.kind == "simulator" for taken in timings.values()):
            break  # Its times mean nothing, and every turn is slow.
    return timings


def in_turns(
    keys: Iterable[_Key], time_one: Callable[[_Key], Timing], turns: int = 4
) -> dict[_Key, Timing]:
    """`take_turns`, with all the runs of each key in one timing."""
    return {key: pooled(taken) for key, taken in take_turns(keys, time_one, turns).items()}


def pooled(timings: list[Timing]) -> Timing:
    samples = tuple(sample for timing in timings for sample in timing.samples_seconds)
    load = round(sum(timing.other_load for timing in timings) / len(timings), 2)
    return replace(timings[0], samples_seconds=samples, other_load=load)
