"""Timing several things in turns. Every comparison of speeds in clawkit goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from clawkit.measure.timing import Timing

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


def take_turns(
    keys: Iterable[_Key], time_one: Callable[[_Key], _Result | None], turns: int
) -> dict[_Key, list[_Result]]:
    """Time every key once a turn, and return what each turn gave. With None, a key sits one out.

    Other work on the machine comes in bursts. Taking turns keeps a burst from landing on one key
    alone, where it would pass for a feature of the hardware.
    """
    results: dict[_Key, list[_Result]] = {key: [] for key in keys}
    for _ in range(turns):
        for key, taken in results.items():
            if (result := time_one(key)) is not None:
                taken.append(result)
        firsts = (taken[0] for taken in results.values() if taken)
        if any(isinstance(t, Timing) and t.origin.kind == "simulator" for t in firsts):
            break  # Its times mean nothing, and every turn is slow.
    return results


def in_turns(
    keys: Iterable[_Key], time_one: Callable[[_Key], Timing], turns: int = 4
) -> dict[_Key, Timing]:
    """`take_turns`, with all the runs of each key in one timing."""
    return {key: pooled(taken) for key, taken in take_turns(keys, time_one, turns).items()}


def pooled(timings: list[Timing]) -> Timing:
    samples = tuple(sample for timing in timings for sample in timing.samples_seconds)
    load = round(sum(timing.other_load for timing in timings) / len(timings), 2)
    return replace(timings[0], samples_seconds=samples, other_load=load)
