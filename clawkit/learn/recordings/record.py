"""Runs the experiments on one device and stores the results as a recording."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyopencl as cl

from clawkit import storage
from clawkit.learn.recordings.registry import experiments, name_of
from clawkit.learn.recordings.source_hash import source_hash
from clawkit.measure.results import FORMAT_VERSION
from clawkit.runtime.queues import make_queue


@dataclass(frozen=True)
class Outcome:
    """How one experiment went; `problem` is empty if it was stored."""

    name: str
    seconds: float
    problem: str = ""


def record(device: cl.Device, folder: Path, names: Sequence[str] = ()) -> Iterator[Outcome]:
    """Run the named experiments or lessons (all by default). One failure does not stop the rest."""
    chosen = {key: run for name in names or [""] for key, run in experiments(name).items()}
    queue = make_queue(device)
    for name, run in chosen.items():
        start, problem = time.perf_counter(), ""
        try:
            result = run(queue)
        except Exception as error:  # A lesson's cells can raise anything.
            problem = f"{type(error).__name__}: {error}"
            queue = make_queue(device)
        else:
            stored = result._document() | {"source_hash": source_hash(name_of(run))}
            storage.write_json(folder / f"{name}.json", "measurement", FORMAT_VERSION, stored)
        yield Outcome(name, time.perf_counter() - start, problem)
