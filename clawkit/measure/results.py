"""Measurements as frozen dataclasses that save to and load from JSON."""

from __future__ import annotations

import dataclasses
import os
import types
import typing
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from clawkit import storage
from clawkit.devices.origin import Origin

__all__ = ["Facts", "Measurement"]

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Measurement:
    """The base of every result. A subclass is stored under its class name.

    Fields may be numbers, strings, None, dataclasses, and tuples, lists and dicts of those.
    A field added later needs a default, so that older files still open. Any of these
    dataclasses may have a `_check` method, which refuses loaded values with a ValueError.
    """

    origin: Origin
    _types: ClassVar[dict[str, type[Measurement]]] = {}

    def __init_subclass__(cls) -> None:
        Measurement._types[cls.__name__] = cls

    @property
    def disturbed(self) -> bool:
        """Whether other work seems to have disturbed over a third of the timings in it."""
        parts = [getattr(self, field.name) for field in dataclasses.fields(self)]
        flags = list(_disturbances(parts))
        return sum(flags) > len(flags) / 3

    @property
    def dependable(self) -> bool:
        """Whether to cache it, and judge by it. A machine that is never quiet can set
        `CLAWKIT_TRUST_TIMINGS=1`; figures still say that they were disturbed."""
        return not self.disturbed or os.environ.get("CLAWKIT_TRUST_TIMINGS") == "1"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain JSON values."""
        return dict(_encode(self))

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`."""
        return typing.cast(Self, _decode(cls, fields))

    def save(self, path: str | Path) -> None:
        """Write this result to `path`, atomically."""
        storage.write_json(Path(path), "measurement", FORMAT_VERSION, self._document())

    def _document(self) -> dict[str, Any]:
        return {"type": type(self).__name__, "result": self.to_dict()}

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read what `save` wrote."""
        document = storage.read_json(Path(path), "measurement", FORMAT_VERSION)
        stored = Measurement._types.get(name := str(document.get("type")))
        if stored is None or not issubclass(stored, cls):
            raise storage.DamagedFile(
                f"{path} holds a result of type {name}, which {cls.__name__}.load cannot open.",
                f"Import {name} and use its own load, or measure again to replace the file.",
            )
        try:
            return stored.from_dict(document.get("result", {}))
        except (TypeError, ValueError) as error:
            raise storage.DamagedFile(
                f"{path} is damaged: it is no whole {name} ({error}).",
                "Measure again to replace it.",
            ) from error


@dataclass(frozen=True)
class Facts(Measurement):
    """Named observations that are not timings, such as the error code that a call gave."""

    title: str
    values: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.values[name]


def _disturbances(value: Any) -> Iterator[bool]:
    if isinstance(value, Measurement):
        yield value.disturbed
    elif dataclasses.is_dataclass(value):
        yield from _disturbances(vars(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _disturbances(item)


def _encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {f.name: _encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _decode(hint: Any, value: Any) -> Any:
    """Rebuild `value` as the annotation `hint` describes it; TypeError if it cannot be."""
    base, arguments = typing.get_origin(hint), typing.get_args(hint)
    if base in (types.UnionType, typing.Union):
        *others, last = (one for one in arguments if one is not type(None) or value is None)
        for option in others:
            with suppress(TypeError):
                return _decode(option, value)
        return _decode(last, value)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        fields = _expect(dict, value)
        names = [f.name for f in dataclasses.fields(hint) if f.name in fields]
        made = hint(**{name: _decode(hints[name], fields[name]) for name in names})
        if check := getattr(made, "_check", None):
            check()
        return made
    if base is tuple and arguments[-1] is not Ellipsis:
        return tuple(_decode(*pair) for pair in zip(arguments, _expect(list, value), strict=True))
    if base in (tuple, list):
        return base(_decode(arguments[0], item) for item in _expect(list, value))
    if base is dict:
        return {arguments[0](k): _decode(arguments[1], v) for k, v in _expect(dict, value).items()}
    if hint is float:
        return _expect((int, float), value)
    return _expect(hint, value) if hint in (int, str, bool, type(None)) else value


def _expect(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{str(value)[:40]!r} has the wrong type")
    return value
