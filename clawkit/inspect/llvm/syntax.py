"""The words of LLVM's text format: tokens nested by bracket, types and operands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

_TOKEN = re.compile(r'[%@!c]?"[^"]*"|;.*|[-+%@!#$.\w]+|\S')
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SIZES = {"void": 0, "label": 0, "half": 2, "float": 4, "double": 8, "ptr": 8, "target": 8}
_FLOATS = ("half", "float", "double")
_CONSTANT_EXPRESSIONS = ("getelementptr", "addrspacecast", "bitcast", "ptrtoint", "inttoptr")


@dataclass(frozen=True)
class Group:
    """What stands between a pair of brackets."""

    bracket: str
    items: tuple[Item, ...]


Item = str | Group


@dataclass(frozen=True)
class Type:
    """`element` is set for an array or a vector, `fields` (offset, type) for a struct."""

    size: int
    align: int = 1
    bits: int = 0
    space: int = 0
    lanes: int = 0
    element: Type | None = None
    fields: tuple[tuple[int, Type], ...] = ()
    floating: bool = False


@dataclass(frozen=True)
class Operand:
    """`word` is a name, a literal, "vector", "aggregate", or a constant expression's opcode."""

    type: Type
    word: str = "undef"
    parts: tuple[Operand, ...] = ()
    copied: Type | None = None  # A struct passed by value.
    align: int = 1  # What a pointer argument is promised to be a multiple of.


def tokenize(line: str) -> tuple[Item, ...]:
    stack: list[tuple[str, list[Item]]] = [("", [])]
    for token in _TOKEN.findall(line):
        if token in _CLOSERS:
            stack.append((token, []))
        elif token == _CLOSERS.get(stack[-1][0]):
            bracket, items = stack.pop()
            stack[-1][1].append(Group(bracket, tuple(items)))
        elif token[0] != ";":
            stack[-1][1].append(token)
    return tuple(stack[0][1])


def inside(item: Item) -> tuple[Item, ...]:
    return item.items if isinstance(item, Group) else ()


def split(items: Sequence[Item]) -> list[list[Item]]:
    """The stretches between commas."""
    pieces: list[list[Item]] = [[]]
    for item in items:
        if item == ",":
            pieces.append([])
        else:
            pieces[-1].append(item)
    return [piece for piece in pieces if piece]


def argument_of(keyword: str, items: Sequence[Item]) -> tuple[Item, ...]:
    """What `keyword(...)` holds, if `items` has it."""
    return inside(items[items.index(keyword) + 1]) if keyword in items else ()


class Types:
    """Reads types and operands, given the module's named structs."""

    def __init__(self, structs: dict[str, Item]) -> None:
        self._structs = structs

    def type(self, items: Sequence[Item]) -> Type:
        """The first type in `items`; flags and attributes before it are passed over."""
        for index, item in enumerate(items):
            if isinstance(item, Group):
                if item.bracket != "(":
                    return self._compound(item)
            elif item in self._structs:
                return self.type([self._structs[item]])
            elif item == "ptr":
                space = argument_of("addrspace", items[index + 1 : index + 3])
                return Type(8, 8, space=int(str(space[0])) if space else 0)
            elif item in _SIZES:
                return Type(_SIZES[item], _SIZES[item] or 1, floating=item in _FLOATS)
            elif item[0] == "i" and item[1:].isdigit():
                size = (int(item[1:]) + 7) // 8
                return Type(size, size, bits=int(item[1:]))
        return Type(0)

    def _compound(self, group: Group) -> Type:
        if group.items[1:2] == ("x",):
            count, element = int(str(group.items[0])), self.type(group.items[2:])
            if group.bracket == "[":
                return Type(count * element.size, element.align, element=element)
            size = (4 if count == 3 else count) * element.size
            return Type(size, size, element.bits, lanes=count, element=element)
        packed = group.bracket == "<"
        fields, size, align = [], 0, 1
        for piece in split(inside(group.items[0]) if packed else group.items):
            field = self.type(piece)
            if not packed:
                size, align = size + -size % field.align, max(align, field.align)
            fields.append((size, field))
            size += field.size
        return Type(size + -size % align, align, fields=tuple(fields))

    def operand(self, piece: Sequence[Item], known: Type | None = None) -> Operand:
        """`type attributes value`; where the type is `known`, the value alone."""
        kind, last = known or self.type(piece), piece[-1]
        if isinstance(last, str):
            by_value = argument_of("byval", piece)
            align = int(str(piece[piece.index("align") + 1])) if "align" in piece else 1
            return Operand(kind, last, (), self.type(by_value) if by_value else None, align)
        if "splat" in piece:
            return Operand(kind, "vector", self.operands(last.items) * kind.lanes)
        if last.bracket == "<" and kind.lanes and (known or len(piece) > 1):
            return Operand(kind, "vector", self.operands(last.items))
        for word in _CONSTANT_EXPRESSIONS:
            if word in piece:
                return Operand(kind, word, self.operands(last.items))
        if (kind.fields or kind.element) and (known or len(piece) > 1) and "x" not in last.items:
            members = inside(last.items[0]) if last.bracket == "<" else last.items
            return Operand(kind, "aggregate", self.operands(members))
        return Operand(kind)

    def operands(self, items: Sequence[Item]) -> tuple[Operand, ...]:
        """A list of operands. The `to type` of a cast is dropped."""
        pieces = (piece[: piece.index("to")] if "to" in piece else piece for piece in split(items))
        return tuple(map(self.operand, pieces))
