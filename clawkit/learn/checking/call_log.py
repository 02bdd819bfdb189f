"""Watches the calls that a host-side answer makes, while letting them through."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_PARAMETERS = {
    "enqueue_copy": ("queue", "dest", "src"),
    "enqueue_map_buffer": ("queue", "buf", "flags", "offset", "shape", "dtype"),
}


@contextmanager
def spy(module: Any, name: str) -> Iterator[list[dict[str, Any]]]:
    """Yield a list that gains each call's arguments by name, and its "result"."""
    real, calls = getattr(module, name), []

    def watched(*given: Any, **named: Any) -> Any:
        result = real(*given, **named)
        calls.append(dict(zip(_PARAMETERS[name], given, strict=False), **named, result=result))
        return result

    setattr(module, name, watched)
    try:
        yield calls
    finally:
        setattr(module, name, real)
