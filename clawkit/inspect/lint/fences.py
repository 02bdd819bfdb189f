"""Finds memory that work-items hand to each other across a barrier whose flags leave it out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import product

from clawkit.inspect.lint.analysis import Analysis
from clawkit.inspect.lint.steps import BARRIERS, FENCES, GLOBAL, LOCAL, Access, Sync
from clawkit.inspect.lint.symbols import Atom, Poly

Place = tuple[int, int]  # A block, and an event in it.
NEIGHBOURHOOD = 32  # Elements further apart than this may well belong to different arrays.


class Sharing(IntEnum):
    NONE = 0
    POSSIBLE = 1
    EVIDENT = 2


@dataclass(frozen=True)
class Gap:
    """Nothing orders `earlier` and `later`, although `sync` stands between them."""

    sync: Sync
    earlier: Access
    later: Access


def uncovered(analysis: Analysis) -> Iterator[Gap]:
    for block, events in analysis.events.items():
        for index, sync in enumerate(events):
            if isinstance(sync, Sync) and sync.name in (*BARRIERS, *FENCES):
                for space in (LOCAL, GLOBAL):
                    if not _orders(sync, space):
                        yield from _gap(analysis, sync, (block, index), space)


def _orders(sync: Sync, space: int) -> bool:
    # A fence with an atomic flag is how groups talk through global memory. In local memory the
    # reader has to wait for the writer, and only a barrier waits.
    return space in sync.spaces and not (space == LOCAL and sync.name in FENCES)


def _gap(analysis: Analysis, sync: Sync, place: Place, space: int) -> Iterator[Gap]:
    before, after = (_exposed(analysis, place, space, way) for way in (-1, 1))
    if not before or not after:
        return
    # Where the evidence is weak, report only a barrier that has no other work to do.
    busy = space == GLOBAL and (
        LOCAL in sync.spaces and any(_exposed(analysis, place, LOCAL, way) for way in (-1, 1))
    )
    needed = Sharing.EVIDENT if busy else Sharing.POSSIBLE
    worst, gap = Sharing.NONE, None
    for (first, earlier), (second, later) in product(before.items(), after.items()):
        if not earlier.address.regions & later.address.regions:
            continue
        if earlier.kind == later.kind != "write":
            continue
        found = sharing(earlier, later, in_order=first < place < second)
        if space == GLOBAL and (earlier.kind == "read" or later.kind == "write"):
            found = min(found, Sharing.POSSIBLE)  # As in every update in place through a tile.
        if found > worst:
            worst, gap = found, Gap(sync, earlier, later)
    if gap and worst >= needed:
        yield gap


def _exposed(analysis: Analysis, place: Place, space: int, way: int) -> dict[Place, Access]:
    """The accesses to `space` before (-1) or after (1) a place, up to what orders them."""
    graph, found = analysis.graph, {}
    waiting, seen = [(place[0], place[1] + way)], set()
    while waiting:
        block, start = waiting.pop()
        events = analysis.events[block]
        for index in range(start, len(events) if way > 0 else -1, way):
            event = events[index]
            if isinstance(event, Sync) and _orders(event, space):
                break
            if isinstance(event, Access) and event.space == space:
                found[block, index] = event
        else:
            for other in (graph.successors if way > 0 else graph.predecessors)[block]:
                if other not in seen and (block, other)[::way] in analysis.edges:
                    seen.add(other)
                    waiting.append((other, 0 if way > 0 else len(analysis.events[other]) - 1))
    return found


def sharing(earlier: Access, later: Access, in_order: bool) -> Sharing:
    """Whether two work-items of one group can meet at one address, one in each access."""
    if _one_work_item(earlier) & _one_work_item(later):
        return Sharing.NONE
    for alone, other in ((earlier, later), (later, earlier)):
        # Under `if (lid == 0)`, x[first] is the element x[first + lid] of that same work-item.
        apart = (other.address - alone.address).shape
        for zero in _one_work_item(alone):
            if other.address.varies and len(zero.terms) == 1 and not apart.divided(zero)[1].terms:
                return Sharing.NONE
    (own, common), (other_own, other_common) = _split(earlier.address), _split(later.address)
    shift = other_common - common
    if own != other_own:
        # They may never meet if they are in different rounds of a loop that walks along the
        # buffer, or in parts of it that an argument keeps apart.
        walking = not in_order and _counts(earlier.address) & _counts(later.address)
        parted = own != other_own * -1 and any(
            len(monomial) == 1 and monomial[0].op.startswith("argument") for monomial in shift.terms
        )
        return Sharing.POSSIBLE if walking or parted else Sharing.EVIDENT
    if not own.terms:
        if shift.constant is None:
            return Sharing.POSSIBLE
        return Sharing.NONE if shift.constant else Sharing.EVIDENT
    strides = [
        Poly([(tuple(atom for atom in monomial if not _personal(atom)), factor)])
        for monomial, factor in own.terms.items()
    ]
    for (monomial, factor), stride in product(common.terms.items(), strides):
        if stride.constant == factor and [(a.op, a.varies) for a in monomial] == [("count", False)]:
            return Sharing.EVIDENT  # A loop moves each work-item on to its neighbour's place.
    verdicts = (
        max(_neighbour(Poly([term]).divided(stride)[0]) for stride in strides)
        for term in shift.terms.items()
    )
    return min(filter(None, verdicts), default=Sharing.NONE)


def _neighbour(distance: Poly) -> Sharing:
    """Judge a distance, in work-items, between two addresses that are otherwise alike."""
    if not distance.terms:
        return Sharing.NONE  # Less than one work-item's share: another field of its own.
    ((monomial, factor),) = distance.terms.items()
    ops = {atom.op for atom in monomial}
    near = abs(factor) < NEIGHBOURHOOD
    if "local size" in ops:
        return Sharing.NONE
    if "count" in ops:
        striding = any(atom.varies for atom in monomial)
        return Sharing.EVIDENT if near and len(monomial) == 1 and not striding else Sharing.NONE
    return Sharing.EVIDENT if near and ops <= {"scaled"} else Sharing.POSSIBLE


def _personal(atom: Atom) -> bool:
    return atom.varies and atom.op != "count"


def _split(address: Poly) -> tuple[Poly, Poly]:
    """The offset in an address: the part that tells work-items apart, and the rest."""
    terms = [
        term
        for term in address.shape.terms.items()
        if not any(atom.regions and not atom.varies for atom in term[0])
    ]
    own = Poly(term for term in terms if any(map(_personal, term[0])))
    return own, Poly(terms) - own


def _counts(address: Poly) -> set[Atom]:
    return {atom for atom in address.atoms() if atom.op in ("count", "changing", "scaled")}


def _one_work_item(access: Access) -> set[Poly]:
    """The conditions like `lid == 0` that the access stands under."""
    return {zero.shape for zero in access.zeros if zero.varies}
