"""What an instruction that touches no memory computes, and what a work-item function returns."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from clawkit.inspect.lint.symbols import Poly, Symbols
from clawkit.inspect.llvm.syntax import Type

_CASTS = {"zext", "sext", "trunc", "ptrtoint", "inttoptr", "addrspacecast", "freeze"}
_RING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
# Folded only for operands that are not negative, where signed and unsigned agree.
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
_ZERO, _ONE = Poly(), Poly.of(1)


class Arithmetic:
    """`group_size` is the kernel's reqd_work_group_size, or empty."""

    def __init__(self, symbols: Symbols, group_size: Sequence[int]) -> None:
        self.symbols = symbols
        self.sizes = [Poly.of(n) for n in group_size]
        self.sizes = self.sizes or [symbols.unknown("local size", Poly.of(d)) for d in range(3)]
        self.ids = [
            _ZERO if size == _ONE else symbols.unknown("local id", Poly.of(d), varies=True)
            for d, size in enumerate(self.sizes)
        ]

    def work_item_function(self, name: str, dimension: Poly) -> Poly | None:
        """None if `name` is no such function. The global offset is taken to be 0."""
        d = dimension.constant
        if d is None or not 0 <= d < 3:
            is_id = name in ("get_local_id", "get_global_id")
            return self.symbols.unknown(name, dimension, varies=True) if is_id else None
        group = self.symbols.unknown("group id", dimension)
        groups = self.symbols.unknown("groups", dimension)
        return {
            "get_local_id": self.ids[d],
            "get_local_size": self.sizes[d],
            "get_group_id": group,
            "get_num_groups": groups,
            "get_global_id": group * self.sizes[d] + self.ids[d],
            "get_global_size": groups * self.sizes[d],
        }.get(name)

    def lanes(self, vector: Poly, count: int) -> list[Poly]:
        if vector.atom and vector.atom.op == "vector" and len(vector.atom.operands) == count:
            return list(vector.atom.operands)
        if vector == _ZERO:
            return [_ZERO] * count
        return [self.symbols.unknown("lane", vector, Poly.of(k)) for k in range(count)]

    def compute(self, op: str, kind: Type, values: Sequence[Poly]) -> Poly:
        """`op` is an opcode or a comparison's predicate; `kind` is its first operand's type."""
        if op in _CASTS:
            return values[0]
        if op in ("extractelement", "insertelement", "shufflevector"):
            return self._rearrange(op, kind.lanes, values)
        if kind.lanes and kind.bits and len(values) == 2 and op != "bitcast":
            pairs = zip(*(self.lanes(value, kind.lanes) for value in values), strict=True)
            return self.symbols.unknown("vector", *(self._binary(op, a, b) for a, b in pairs))
        if op == "select" and not kind.lanes:
            if values[0].constant is not None:
                return values[1] if values[0].constant else values[2]
            return self.symbols.either(values[1:], values[0], values[0].varies)
        if kind.bits and len(values) == 2:
            result = self._binary(op, *values)
            if result.constant is None or kind.bits == 1:
                return result
            half = 1 << kind.bits - 1
            return Poly.of((result.constant + half) % (2 * half) - half)
        return self.symbols.unknown(op, *values)

    def _binary(self, op: str, a: Poly, b: Poly) -> Poly:
        x, y = a.constant, b.constant
        if op in ("shl", "lshr", "ashr") and y is not None and 0 <= y < 64:
            return self._binary("mul" if op == "shl" else "udiv", a, Poly.of(1 << y))
        if op in _RING:
            return self.symbols.bounded(_RING[op](a, b))
        if op in ("udiv", "sdiv", "urem", "srem"):
            divided = self._divide(a, b)
            return divided[op[1:] == "rem"] if divided else self.symbols.unknown(op[1:], a, b)
        plain = op[1:] if op[0] in "su" else op
        if plain in _FOLDS and x is not None and y is not None and min(x, y) >= 0:
            return Poly.of(int(_FOLDS[plain](x, y)))
        if op == "and" and y is not None:
            if y > 0 and y & (y + 1) == 0:
                return self._binary("urem", a, Poly.of(y + 1))
            if y < 0 and -y & (-y - 1) == 0:
                return a - self._binary("urem", a, Poly.of(-y))
        if plain in ("lt", "ge", "gt", "le"):
            # Where the two sides differ by whole groups and the local id, the id decides nothing.
            difference = a - b if plain in ("lt", "ge") else b - a
            for size in self.sizes:
                if difference.varies and (whole := self._divide(difference, size)):
                    return self.symbols.unknown(f"groups {op}", whole[0], site=(a, b))
        return self.symbols.unknown(op, a, b)

    def _divide(self, a: Poly, b: Poly) -> tuple[Poly, Poly] | None:
        x, y = a.constant, b.constant
        if x is not None and y is not None:
            return (Poly.of(x // y), Poly.of(x % y)) if x >= 0 and y > 0 else None
        if len(b.terms) != 1 or (y is not None and y < 0):
            return None
        quotient, remainder = a.divided(b)
        for size, local_id in zip(self.sizes, self.ids, strict=True):
            fits = b == size or (y is not None and (size.constant or y + 1) <= y)
            if fits and remainder == local_id != _ZERO:
                return quotient, remainder
        return None

    def _rearrange(self, op: str, count: int, values: Sequence[Poly]) -> Poly:
        lanes, choice = self.lanes(values[0], count), values[-1]
        if op == "shufflevector":
            lanes += self.lanes(values[1], count)
            if choice == _ZERO:  # A splat.
                return lanes[0] if lanes[0] == _ZERO else self.symbols.unknown("splat", lanes[0])
            picks = choice.atom.operands if choice.atom else ()
            chosen = (pick if pick.constant is None else lanes[pick.constant] for pick in picks)
            return self.symbols.unknown("vector", *chosen)
        index = choice.constant
        if index is None or not 0 <= index < count:
            return self.symbols.unknown(op, *values)
        if op == "extractelement":
            return lanes[index]
        lanes[index] = values[1]
        return self.symbols.unknown("vector", *lanes)
