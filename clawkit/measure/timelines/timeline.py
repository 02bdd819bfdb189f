"""What ran when, on which queue."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clawkit import storage
from clawkit.errors import ClawkitError
from clawkit.measure.results import Measurement

__all__ = ["Span", "Timeline", "merge_timelines"]


@dataclass(frozen=True)
class Span:
    """One command's four timestamps, in seconds since the start of its timeline.

    `kind` is "kernel", "transfer", "host" or "other". `tag` is free text, such as a frame number.
    """

    name: str
    lane: str
    kind: str
    queued_seconds: float
    submitted_seconds: float
    started_seconds: float
    ended_seconds: float
    tag: str = ""

    @property
    def delay_seconds(self) -> float:
        """From the enqueue call to the start: the driver, the dependencies and the work ahead."""
        return self.started_seconds - self.queued_seconds

    @property
    def seconds(self) -> float:
        """From the start to the end: the command itself."""
        return self.ended_seconds - self.started_seconds

    def shifted(self, seconds: float) -> Span:
        """The same span, `seconds` later."""
        return replace(
            self,
            queued_seconds=round(self.queued_seconds + seconds, 9),
            submitted_seconds=round(self.submitted_seconds + seconds, 9),
            started_seconds=round(self.started_seconds + seconds, 9),
            ended_seconds=round(self.ended_seconds + seconds, 9),
        )


@dataclass(frozen=True)
class Timeline(Measurement):
    """Spans in the order of their enqueue calls, with a lane for each queue.

    `clock` is "event", or "wall" where the host had to watch the commands instead.
    `epoch_seconds` is the system time at zero.
    """

    spans: tuple[Span, ...]
    clock: str = "event"
    epoch_seconds: float = 0.0
    note: str = ""

    @property
    def lanes(self) -> list[str]:
        """The lanes' names, in order of first use."""
        return list(dict.fromkeys(span.lane for span in self.spans))

    @property
    def seconds(self) -> float:
        """From the first enqueue call to the last end."""
        return max((span.ended_seconds for span in self.spans), default=0.0)

    @property
    def busy_seconds(self) -> float:
        """The time during which at least one command was running."""
        return self._covered(1)

    @property
    def overlap_seconds(self) -> float:
        """The time during which at least two commands were running."""
        return self._covered(2)

    def _covered(self, times: int) -> float:
        commands = [span for span in self.spans if span.kind != "host"]
        edges = [(s.started_seconds, 1) for s in commands] + [
            (s.ended_seconds, -1) for s in commands
        ]
        total, running, last = 0.0, 0, 0.0
        for moment, change in sorted(edges):
            total += moment - last if running >= times else 0.0
            running, last = running + change, moment
        return total

    def rows(self, lane: str) -> list[list[Span]]:
        """A lane's spans in rows that never overlap; an in-order queue needs one."""
        rows: list[list[Span]] = []
        for span in sorted(self.spans, key=lambda s: (s.started_seconds, s.ended_seconds)):
            if span.lane != lane:
                continue
            free = (row for row in rows if row[-1].ended_seconds <= span.started_seconds)
            if (row := next(free, None)) is None:
                rows.append([span])
            else:
                row.append(span)
        return rows

    def to_perfetto(self) -> dict[str, Any]:
        """The timeline in the Trace Event format, which ui.perfetto.dev opens."""
        events = [{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": str(self.origin)}}]
        # Perfetto drops slices that overlap on one track without nesting.
        tracks = [
            (f"{lane} ({index + 1})" if index else lane, row)
            for lane in self.lanes
            for index, row in enumerate(self.rows(lane))
        ]
        for track, (name, row) in enumerate(tracks, start=1):
            where = {"pid": 1, "tid": track}
            events.append({"ph": "M", "name": "thread_name", **where, "args": {"name": name}})
            events += [_slice(span) | where for span in row]
        return {"traceEvents": events, "displayTimeUnit": "ns", "otherData": {"clock": self.clock}}

    def save_perfetto(self, path: str | Path) -> None:
        """Write `to_perfetto()` to `path`, atomically."""
        storage.write_atomic(Path(path), json.dumps(self.to_perfetto()))


def _slice(span: Span) -> dict[str, Any]:
    return {
        "ph": "X",
        "name": span.name,
        "cat": span.kind,
        "ts": round(span.started_seconds * 1e6, 3),
        "dur": round(span.seconds * 1e6, 3),
        "args": {
            "tag": span.tag,
            "queued_us": round(span.queued_seconds * 1e6, 3),
            "submitted_us": round(span.submitted_seconds * 1e6, 3),
        },
    }


def merge_timelines(parts: Mapping[str, Timeline]) -> Timeline:
    """Timelines of several processes on one axis, each name put in front of its lanes.

    They line up as well as the system clocks of their machines agree.
    """
    if not parts:
        raise ClawkitError("There are no timelines to merge.", "Pass at least one.")
    first = min(parts.values(), key=lambda part: part.epoch_seconds)
    spans = tuple(
        replace(span.shifted(part.epoch_seconds - first.epoch_seconds), lane=f"{name}: {span.lane}")
        for name, part in parts.items()
        for span in part.spans
    )
    watched = any(part.clock == "wall" for part in parts.values())
    return replace(first, spans=spans, clock="wall" if watched else "event")
