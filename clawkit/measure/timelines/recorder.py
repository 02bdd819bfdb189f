"""Collects events as they are enqueued, and turns them into a timeline."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.event_timer import event_timer_works
from clawkit.measure.timelines.timeline import Span, Timeline
from clawkit.runtime.events import wait

__all__ = ["Recorder"]

MOST_SPANS = 100_000
_STATUS = cl.command_execution_status


@dataclass
class _Entry:
    """`seen` holds the host's clock when it first saw the command in each state."""

    name: str
    lane: str
    tag: str
    event: cl.Event | None
    trusted: bool = False
    seen: dict[int, float] = field(default_factory=dict)

    def look(self) -> bool:
        """Note the present state; true once the command is over."""
        assert self.event is not None
        status = max(self.event.command_execution_status, _STATUS.COMPLETE)
        self.seen.setdefault(status, time.perf_counter())
        return bool(status == _STATUS.COMPLETE)


class Recorder:
    """Give it a queue, or `{lane name: queue}`; `add` each event; then ask for the `timeline`.

    Where a queue has no profiling or the device's timer is wrong, a thread watches the events'
    states by the wall clock. Queues on different devices are put on the host's time axis.
    """

    def __init__(self, queues: cl.CommandQueue | Mapping[str, cl.CommandQueue]) -> None:
        named = queues if isinstance(queues, Mapping) else {"queue": queues}
        if not named:
            raise ClawkitError("A recorder needs a queue.", "Pass one, or {lane name: queue}.")
        self._lanes = {queue: (name, event_timer_works(queue)) for name, queue in named.items()}
        self._origin = Origin.of(next(iter(named.values())).device)
        self._entries: list[_Entry] = []
        self._watched: list[_Entry] = []
        self._watching = False
        self._lock = threading.Lock()

    def add(self, name: str, event: cl.Event, tag: object = "") -> cl.Event:
        """Record `event` straight after its enqueue call, and return it."""
        now = time.perf_counter()
        if not isinstance(event, cl.Event):
            raise ClawkitError(
                f"{name!r} came with a {type(event).__name__}, not an event.",
                "Pass what the enqueue call or the kernel launch returned.",
            )
        if event.command_type == cl.command_type.USER:
            lane, trusted = "user events", False
        else:
            queue = event.command_queue
            if queue not in self._lanes:
                self._lanes[queue] = f"queue {len(self._lanes) + 1}", event_timer_works(queue)
            lane, trusted = self._lanes[queue]
        entry = self._keep(_Entry(name, lane, str(tag), event, trusted, {_STATUS.QUEUED: now}))
        if not trusted:
            with self._lock:
                self._watched.append(entry)
                if not self._watching:
                    self._watching = True
                    threading.Thread(target=_watch, args=[weakref.ref(self)], daemon=True).start()
        return event

    @contextmanager
    def host(self, name: str, tag: object = "", lane: str = "host") -> Iterator[None]:
        """Record the block as work done by the host."""
        start = time.perf_counter()
        yield
        seen = dict.fromkeys((_STATUS.QUEUED, _STATUS.RUNNING), start)
        seen[_STATUS.COMPLETE] = time.perf_counter()
        self._keep(_Entry(name, lane, str(tag), None, seen=seen))

    def timeline(self, timeout_seconds: float | None = None) -> Timeline:
        """Wait for everything recorded, and return it."""
        for queue in self._lanes:
            queue.flush()
        wait([e.event for e in self._entries if e.event is not None], timeout_seconds)
        self._look()
        stamps = _on_host_clock(self._entries)
        zero = min((four[0] for four in stamps), default=time.perf_counter())
        spans = tuple(
            Span(e.name, e.lane, _kind(e.event), a, b, c, d, e.tag).shifted(-zero)
            for e, (a, b, c, d) in zip(self._entries, stamps, strict=True)
        )
        watched = any(not e.trusted and _kind(e.event) != "host" for e in self._entries)
        epoch = time.time() - time.perf_counter() + zero
        return Timeline(self._origin, spans, "wall" if watched else "event", epoch)

    def _keep(self, entry: _Entry) -> _Entry:
        if len(self._entries) >= MOST_SPANS:
            raise ClawkitError(
                f"A timeline holds at most {MOST_SPANS:,} commands.", "Record a shorter stretch."
            )
        self._entries.append(entry)
        return entry

    def _look(self) -> None:
        with self._lock:
            self._watched = [entry for entry in self._watched if not entry.look()]


def _watch(reference: weakref.ref[Recorder]) -> None:
    while (recorder := reference()) is not None:
        recorder._look()
        with recorder._lock:
            if not recorder._watched:
                recorder._watching = False
                return
        del recorder
        time.sleep(1e-4)


def _kind(event: cl.Event | None) -> str:
    if event is None or event.command_type == cl.command_type.USER:
        return "host"
    command = cl.command_type.to_string(event.command_type, "%d")
    if command in ("NDRANGE_KERNEL", "TASK"):
        return "kernel"
    moves = any(word in command for word in ("READ", "WRITE", "COPY", "MAP", "MIGRATE", "MEMCPY"))
    return "transfer" if moves else "other"


def _on_host_clock(entries: list[_Entry]) -> list[list[float]]:
    """Each entry's four moments, in order, by `time.perf_counter`."""
    raw = {index: _profile(entry) for index, entry in enumerate(entries)}
    # The host notes a command just after it is queued, so the smallest gap is the clocks' offset.
    anchors: dict[cl.Device, tuple[int, float]] = {}
    for index, profile in raw.items():
        if profile:
            device, four = profile
            noted = entries[index].seen[_STATUS.QUEUED]
            tick, host = anchors.setdefault(device, (four[0], noted))
            anchors[device] = tick, min(host, noted - (four[0] - tick) / 1e9)
    stamps, lane_ends = [], dict[str, float]()
    for entry, profile in zip(entries, raw.values(), strict=True):
        if profile:
            tick, host = anchors[profile[0]]
            moments = [host + (stamp - tick) / 1e9 for stamp in profile[1]]
        else:
            moments = _watched_moments(entry, lane_ends.get(entry.lane, 0.0))
        lane_ends[entry.lane] = moments[3]
        stamps.append(moments)
    return stamps


def _profile(entry: _Entry) -> tuple[cl.Device, list[int]] | None:
    if entry.event is None or not entry.trusted:
        return None
    profile = entry.event.profile
    try:
        backwards = [profile.end, profile.start, profile.submit, profile.queued]
    except cl.Error:
        backwards = [0]
    if not backwards[0]:  # A sound timer can still leave one kind of command unstamped.
        entry.trusted = False
        entry.seen[_STATUS.COMPLETE] = entry.seen[_STATUS.QUEUED]
        return None
    for index in (1, 2, 3):  # A stamp that is missing or out of order takes the next one's value.
        backwards[index] = min(backwards[index] or backwards[index - 1], backwards[index - 1])
    return entry.event.command_queue.device, backwards[::-1]


def _watched_moments(entry: _Entry, lane_free: float) -> list[float]:
    """A command that was never seen running is taken to start when its lane came free."""
    queued, ended = entry.seen[_STATUS.QUEUED], entry.seen[_STATUS.COMPLETE]
    started = entry.seen.get(_STATUS.RUNNING, min(max(queued, lane_free), ended))
    return [queued, min(entry.seen.get(_STATUS.SUBMITTED, started), started), started, ended]
