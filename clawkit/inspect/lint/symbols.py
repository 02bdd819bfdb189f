"""Values as polynomials over unknowns, so that `gid - lid` is seen to be the same for a group."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod

Monomial = tuple["Atom", ...]


@dataclass(frozen=True)
class Region:
    """A variable or a buffer that a pointer can point into."""

    name: str
    owner: Hashable = None


@dataclass(frozen=True, eq=False)
class Atom:
    """An unknown. `varies` says that two work-items of one group can see different values.

    `twin` is what remains when it is forgotten where and in which loop the value was computed.
    """

    serial: int
    op: str
    operands: tuple[Poly, ...]
    varies: bool
    regions: frozenset[Region]
    twin: Atom | None

    def __lt__(self, other: Atom) -> bool:
        return self.serial < other.serial


class Poly:
    """A sum of whole multiples of products of atoms. A pointer is a region's atom plus bytes."""

    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        total: dict[Monomial, int] = {}
        for monomial, factor in terms:
            total[monomial] = total.get(monomial, 0) + factor
        self.terms = {monomial: factor for monomial, factor in total.items() if factor}

    @classmethod
    def of(cls, value: int | Atom) -> Poly:
        return cls([((), value)] if isinstance(value, int) else [((value,), 1)])

    def __add__(self, other: Poly) -> Poly:
        return Poly([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Poly) -> Poly:
        return self + other * -1

    def __mul__(self, other: Poly | int) -> Poly:
        right = {(): other} if isinstance(other, int) else other.terms
        return Poly(
            (tuple(sorted(a + b)), x * y) for a, x in self.terms.items() for b, y in right.items()
        )

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def atoms(self) -> Iterator[Atom]:
        return (atom for monomial in self.terms for atom in monomial)

    @property
    def constant(self) -> int | None:
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The one unknown that this is, if it is no more than that."""
        only = next(self.atoms(), None)
        return only if only and self.terms == {(only,): 1} else None

    @cached_property
    def varies(self) -> bool:
        return any(atom.varies for atom in self.atoms())

    @cached_property
    def regions(self) -> frozenset[Region]:
        return frozenset(region for atom in self.atoms() for region in atom.regions)

    @cached_property
    def shape(self) -> Poly:
        """Equal for the same expression written twice, or used in two loops."""
        return Poly(
            (tuple(sorted(atom.twin or atom for atom in monomial)), factor)
            for monomial, factor in self.terms.items()
        )

    def divided(self, divisor: Poly) -> tuple[Poly, Poly]:
        """Quotient and remainder, term by term. The divisor is a single term."""
        ((below, scale),) = divisor.terms.items()
        quotient, remainder = [], []
        for monomial, factor in self.terms.items():
            rest = list(monomial)
            for atom in below:
                if atom in rest:
                    rest.remove(atom)
            if len(rest) + len(below) == len(monomial) and factor % scale == 0:
                quotient.append((tuple(rest), factor // scale))
            else:
                remainder.append((monomial, factor))
        return Poly(quotient), Poly(remainder)


class Symbols:
    """Makes atoms, the same one for the same description."""

    def __init__(self) -> None:
        self._atoms: dict[Hashable, Atom] = {}

    def unknown(
        self,
        op: str,
        *operands: Poly,
        site: Hashable = None,
        varies: bool = False,
        regions: frozenset[Region] = frozenset(),
    ) -> Poly:
        """The result of `op`. Give a `site` if equal operands need not give an equal result."""
        varies = varies or any(operand.varies for operand in operands)
        shapes = tuple(operand.shape for operand in operands)
        twin = None
        if site is not None or shapes != operands:
            twin = self.unknown(op, *shapes, varies=varies, regions=regions).atom
        key = (op, operands, site, varies, regions)
        if key not in self._atoms:
            self._atoms[key] = Atom(len(self._atoms), op, operands, varies, regions, twin)
        return Poly.of(self._atoms[key])

    def address(self, region: Region) -> Poly:
        return self.unknown(f"&{hash(region)}", regions=frozenset([region]))

    def either(self, values: Iterable[Poly], site: Hashable, varies: bool = False) -> Poly:
        """One of `values`; `varies` if the choice itself depends on the work-item."""
        choices = list(dict.fromkeys(values))
        if len(choices) == 1:
            return choices[0]
        vectors = [a.operands for c in choices if (a := c.atom) and a.op == "vector"]
        if len(vectors) == len(choices) and len(set(map(len, vectors))) == 1:
            lanes = (self.either(lane, site, varies) for lane in zip(*vectors, strict=True))
            return self.unknown("vector", *lanes)
        regions = frozenset().union(*(choice.regions for choice in choices))
        return self.unknown("either", *choices, site=site, varies=varies, regions=regions)

    def bounded(self, value: Poly) -> Poly:
        """`value`, or an unknown in its place once it has grown unwieldy."""
        sizes = (prod([2**10] * len(m), start=abs(f)) for m, f in value.terms.items())
        if len(value.terms) <= 24 and all(size < 2**100 for size in sizes):
            return value
        return self.unknown("large", value, regions=value.regions)
