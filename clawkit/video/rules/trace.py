"""A log record for each call on a queue, and a handler that writes them for Perfetto."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import pyopencl as cl

from clawkit.errors import ClawkitError

__all__ = ["PerfettoHandler", "QueueLog", "trace_to"]

LOGGER = logging.getLogger("clawkit.trace")
LOGGER.addHandler(logging.NullHandler())
_Result = TypeVar("_Result")
_HEAD = b'{"format": "clawkit.trace", "version": 1, "traceEvents": ['
_TAIL = b"\n]}\n"


class QueueLog:
    """Logs calls on one queue to the logger "clawkit.trace": at INFO, or ERROR if they raise.

    Each record has the attributes `queue_id`, `call`, `began`, `seconds` and `details`. The times
    are the host's; for the device's, record a timeline.
    """

    def __init__(self, queue: cl.CommandQueue, queue_id: str = "") -> None:
        self.queue = queue
        self.queue_id = queue_id or f"queue-{queue.int_ptr:x}"

    def call(self, function: Callable[..., _Result], *args: Any, **kwargs: Any) -> _Result:
        """Log and return `function(queue, *args, **kwargs)`: a kernel, or `cl.enqueue_copy`."""
        kernel = isinstance(function, cl.Kernel)
        with self.span(getattr(function, "function_name" if kernel else "__name__", "call")):
            return function(self.queue, *args, **kwargs)

    @contextmanager
    def span(self, call: str, /, **details: object) -> Iterator[None]:
        """Log the block as one call."""
        began, level = time.time(), logging.INFO
        try:
            yield
        except Exception as error:
            level, details["error"] = logging.ERROR, str(error).partition("\n")[0]
            raise
        finally:
            log_call(self.queue_id, call, began, details, level)


def log_call(
    queue_id: str, call: str, began: float, details: dict[str, object], level: int = logging.INFO
) -> None:
    if LOGGER.isEnabledFor(level):
        seconds = max(time.time() - began, 0.0)
        extra = {"queue_id": queue_id, "call": call, "began": began, "seconds": seconds}
        words = "".join(f" {name}={value}" for name, value in details.items())
        LOGGER.log(level, "[%s] %s%s", queue_id, call, words, extra=extra | {"details": details})


class PerfettoHandler(logging.Handler):
    """Writes records as a trace with a track for each queue, whole JSON after every record.

    A trace that reaches `max_bytes`, or is there from an earlier run, becomes `NAME.previous.json`
    and replaces the one of that name. Any other file at `path` is refused.
    """

    def __init__(self, path: str | Path, max_bytes: int = 32 * 2**20) -> None:
        self.path, self.max_bytes = Path(path), max_bytes
        self._tracks: dict[tuple[int | None, str], int] = {}
        try:
            self._file = self._open()
        except OSError as error:
            raise ClawkitError(
                f"Cannot write {self.path}: {error.strerror}.",
                "Choose a file in a folder that you may write to.",
            ) from error
        super().__init__()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if self._file.tell() > self.max_bytes:
                self._file.close()
                self._file = self._open()
            self._write(record)
        except Exception:
            self.handleError(record)

    def close(self) -> None:
        self._file.close()
        super().close()

    def _open(self) -> BinaryIO:
        previous = self.path.with_name(f"{self.path.stem}.previous{self.path.suffix}")
        if _holds_trace(self.path):
            _holds_trace(previous)
            self.path.replace(previous)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = self.path.open("wb", buffering=0)
        file.write(_HEAD + _TAIL)
        self._tracks.clear()
        return file

    def _write(self, record: logging.LogRecord) -> None:
        comma = "," if self._tracks else ""
        lane = str(getattr(record, "queue_id", record.name))
        fresh = (record.process, lane) not in self._tracks
        track = self._tracks.setdefault((record.process, lane), len(self._tracks) + 1)
        where = {"pid": record.process, "tid": track}
        details = {name: str(value) for name, value in getattr(record, "details", {}).items()}
        events = [{"ph": "M", "name": "thread_name", **where, "args": {"name": lane}}] * fresh
        events.append(
            {
                "ph": "X",
                "name": getattr(record, "call", None) or record.getMessage(),
                "ts": int(getattr(record, "began", record.created) * 1e6),
                "dur": int(getattr(record, "seconds", 0) * 1e6),
                **where,
                "args": {"queue_id": lane, "level": record.levelname, **details},
            }
        )
        lines = ",\n".join(map(json.dumps, events))
        self._file.seek(-len(_TAIL), 1)
        self._file.write(f"{comma}\n{lines}".encode() + _TAIL)


def _holds_trace(path: Path) -> bool:
    """False where there is nothing to lose; an error where there is something else."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        head = file.read(len(_HEAD))
    if head not in (b"", _HEAD):
        raise ClawkitError(f"{path} exists and is not a trace log.", "Choose another name.")
    return bool(head)


@contextmanager
def trace_to(path: str | Path, max_bytes: int = 32 * 2**20) -> Iterator[Path]:
    """Within the block, write every traced call to `path`."""
    handler, level = PerfettoHandler(path, max_bytes), LOGGER.level
    LOGGER.addHandler(handler)
    LOGGER.setLevel(logging.INFO)
    try:
        yield handler.path
    finally:
        LOGGER.setLevel(level)
        LOGGER.removeHandler(handler)
        handler.close()
