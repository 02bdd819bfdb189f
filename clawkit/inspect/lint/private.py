"""A work-item's own variables: what each holds, field by field."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from clawkit.inspect.lint.symbols import Poly, Region, Symbols

Slot = tuple[int, int]  # The first byte, and the one after the last.
# The inner mappings are shared between program points, so they are replaced and never changed.
Variables = dict[Region, dict[Slot, Poly]]
ANYWHERE: Slot = (-(2**62), 2**62)


class PrivateMemory:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.undefined = symbols.unknown("undefined")

    def _slot(self, pointer: Poly, size: int | None) -> Slot:
        if len(pointer.regions) != 1 or size is None:
            return ANYWHERE
        start = (pointer - self.symbols.address(next(iter(pointer.regions)))).constant
        return ANYWHERE if start is None else (start, start + size)

    def load(self, variables: Variables, pointer: Poly, size: int | None) -> Poly:
        slot, found = self._slot(pointer, size), []
        for region in pointer.regions:
            slots = variables.get(region, {})
            if slot != ANYWHERE and slot in slots:
                return slots[slot]
            found += [value for other, value in slots.items() if _overlap(slot, other)]
        return self._blend(pointer, *found)

    def store(self, variables: Variables, pointer: Poly, size: int | None, value: Poly) -> None:
        slot = self._slot(pointer, size)
        for region in pointer.regions:
            slots = {
                other: self._blend(pointer, old, value) if _overlap(slot, other) else old
                for other, old in variables.get(region, {}).items()
                if slot == ANYWHERE or not _covers(slot, other)
            }
            slots.setdefault(slot, self._blend(pointer, value) if slot == ANYWHERE else value)
            variables[region] = slots

    def copy(self, variables: Variables, target: Poly, source: Poly, size: int | None) -> None:
        whole = self._slot(source, size)
        slots = variables.get(next(iter(source.regions)), {}) if whole != ANYWHERE else {}
        self.store(variables, target, size, self.load(variables, source, size))
        for (start, end), value in slots.items():
            if _covers(whole, (start, end)):
                self.store(variables, target + Poly.of(start - whole[0]), end - start, value)

    def _blend(self, *values: Poly) -> Poly:
        """Something made of `values`, the first of which is the pointer that was used."""
        regions = frozenset().union(*(value.regions for value in values[1:]))
        return self.symbols.unknown("blend", *values, regions=regions)

    def join(self, paths: Sequence[Variables], site: Hashable, varies: bool) -> Variables:
        """The variables where paths meet; `varies` if work-items came by different ones."""
        joined: Variables = {}
        for region in dict.fromkeys(region for path in paths for region in path):
            versions = [path.get(region, {}) for path in paths]
            if all(version is versions[0] for version in versions):
                joined[region] = versions[0]
                continue
            joined[region] = {
                slot: self.symbols.either(
                    (self.at(version, slot) for version in versions), (site, region, slot), varies
                )
                for slot in dict.fromkeys(slot for version in versions for slot in version)
            }
        return joined

    def at(self, slots: dict[Slot, Poly], slot: Slot) -> Poly:
        if slot in slots:
            return slots[slot]
        found = [value for other, value in slots.items() if _overlap(slot, other)]
        return self._blend(self.undefined, *found) if found else self.undefined


def _overlap(a: Slot, b: Slot) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _covers(outer: Slot, inner: Slot) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
