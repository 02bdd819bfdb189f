"""Runs one instruction on symbols, and notes what it does to memory that work-items share."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from clawkit.inspect.lint.arithmetic import Arithmetic
from clawkit.inspect.lint.flow import Frame, Step
from clawkit.inspect.lint.private import PrivateMemory, Variables
from clawkit.inspect.lint.symbols import Poly, Region, Symbols
from clawkit.inspect.llvm.ir import builtin_name
from clawkit.inspect.llvm.syntax import Operand, Type

PRIVATE, GLOBAL, LOCAL = 0, 1, 3
_FENCE_FLAGS = {LOCAL: 1, GLOBAL: 2}
BARRIERS = ("barrier", "work_group_barrier")
# The specification wants every work-item of a group to reach these, as it does a barrier.
COLLECTIVE = (
    *BARRIERS,
    "async_work_group_copy",
    "async_work_group_strided_copy",
    "wait_group_events",
)
FENCES = ("mem_fence", "read_mem_fence", "write_mem_fence")
_VECTOR_ACCESS = re.compile(r"v(load|store)(a?)(_half)?(\d*)(_rt[eznp])?")


@dataclass(frozen=True)
class Access:
    """`kind` is "read", "write" or "atomic". Each of `zeros` is 0 for whoever gets here."""

    step: Step
    kind: str
    space: int
    address: Poly
    zeros: frozenset[Poly]


@dataclass(frozen=True)
class Sync:
    """A barrier, a fence or another collective call, with the address spaces that it orders."""

    step: Step
    name: str
    spaces: frozenset[int] = frozenset()


@dataclass
class State:
    variables: Variables = field(default_factory=dict)
    zeros: frozenset[Poly] = frozenset()


class Machine:
    def __init__(self, root: Frame) -> None:
        self.symbols = Symbols()
        self.arithmetic = Arithmetic(self.symbols, root.function.group_size)
        self.memory = PrivateMemory(self.symbols)
        self.values: dict[tuple[Frame, str], Poly] = {}
        self.events: list[Access | Sync] = []
        for parameter in root.function.parameters:
            name = parameter.word[1:]
            if parameter.type.space or parameter.copied or not parameter.type.bits:
                self.values[root, parameter.word] = self.symbols.address(Region(name))
            else:
                self.values[root, parameter.word] = self.symbols.unknown(f"argument {name}")

    def value(self, frame: Frame, operand: Operand) -> Poly:
        word = operand.word
        if word[0] == "%":
            return self.values.get((frame, word), self.memory.undefined)
        if word[0] == "@":
            return self.symbols.address(Region(word.strip('@"').rpartition(".")[2], word))
        if word in ("true", "false", "null", "zeroinitializer"):
            return Poly.of(int(word == "true"))
        if operand.type.bits and word.lstrip("-").isdigit():
            return Poly.of(int(word))
        if word == "getelementptr":
            return self._element_address(frame, operand.parts)
        parts = [self.value(frame, part) for part in operand.parts]
        return parts[0] if parts and word != "vector" else self.symbols.unknown(word, *parts)

    def _element_address(self, frame: Frame, operands: tuple[Operand, ...]) -> Poly:
        kind = Type(0, element=operands[0].type)
        address, *indices = (self.value(frame, operand) for operand in operands[1:])
        for index in indices:
            if kind.element:
                kind = kind.element
                address += index * kind.size
            else:
                offset, kind = kind.fields[index.constant or 0]
                address += Poly.of(offset)
        return address

    def run(self, step: Step, state: State) -> None:
        frame, instruction = step.frame, step.instruction
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "enter":
            self._enter(step, state)
            return
        values = [self.value(frame, operand) for operand in operands]
        name, result = instruction.result, None
        if opcode == "leave":
            frame, result = frame.caller or frame, values[0]
            for region in [region for region in state.variables if region.owner is step.frame]:
                del state.variables[region]
        elif opcode == "ret" and values:
            name, result = "%<returned>", values[0]
        elif opcode == "alloca":
            result = self.symbols.address(Region(name, frame))
        elif opcode == "getelementptr":
            result = self._element_address(frame, operands)
        elif opcode == "load":
            result = self._read(step, state, operands[0], values[0], instruction.type.size)
        elif opcode == "store":
            self._write(step, state, operands[1], values[1], instruction.type.size, values[0])
        elif opcode == "call":
            result = self._call(step, state, values)
        elif name:
            result = self.arithmetic.compute(instruction.name or opcode, instruction.type, values)
        if result is not None:
            self.values[frame, name] = result

    def _enter(self, step: Step, state: State) -> None:
        callee, caller = step.frame, step.frame.caller or step.frame
        pairs = zip(callee.function.parameters, step.instruction.operands, strict=False)
        for parameter, argument in pairs:
            value = self.value(caller, argument)
            if parameter.copied:
                copy = self.symbols.address(Region(parameter.word, callee))
                self.memory.copy(state.variables, copy, value, parameter.copied.size)
                value = copy
            self.values[callee, parameter.word] = value

    def _read(self, step: Step, state: State, through: Operand, at: Poly, size: int | None) -> Poly:
        if through.type.space == PRIVATE:
            return self.memory.load(state.variables, at, size)
        self.events.append(Access(step, "read", through.type.space, at, state.zeros))
        return self.symbols.unknown("load", at, site=step)

    def _write(
        self, step: Step, state: State, through: Operand, at: Poly, size: int | None, value: Poly
    ) -> None:
        if through.type.space == PRIVATE:
            self.memory.store(state.variables, at, size, value)
        else:
            self.events.append(Access(step, "write", through.type.space, at, state.zeros))

    def _call(self, step: Step, state: State, values: list[Poly]) -> Poly | None:
        name, operands = builtin_name(step.instruction.name), step.instruction.operands
        if name in (*BARRIERS, *FENCES, "sub_group_barrier"):
            flags = values[0].constant
            spaces = (space for space, bit in _FENCE_FLAGS.items() if flags is None or flags & bit)
            self.events.append(Sync(step, name, frozenset(spaces)))
        elif name in COLLECTIVE:
            self.events.append(Sync(step, name))
        elif values and name.startswith(("atomic_", "atom_")):
            self.events.append(
                Access(step, "atomic", operands[0].type.space, values[0], state.zeros)
            )
            return self.symbols.unknown(name, site=step, varies=True)
        elif name.startswith(("llvm.memcpy", "llvm.memmove", "llvm.memset")):
            self._move(step, state, name, values)
        elif match := _VECTOR_ACCESS.fullmatch(name):
            return self._vector_access(step, state, match, values)
        else:
            return self._builtin(step, state, name, values)
        return None

    def _move(self, step: Step, state: State, name: str, values: list[Poly]) -> None:
        target, source = step.instruction.operands[:2]
        size, value = values[2].constant, values[1]
        if "memset" not in name:
            if target.type.space == source.type.space == PRIVATE:
                self.memory.copy(state.variables, values[0], values[1], size)
                return
            value = self._read(step, state, source, values[1], size)
        self._write(step, state, target, values[0], size, value)

    def _vector_access(
        self, step: Step, state: State, match: re.Match[str], values: list[Poly]
    ) -> Poly | None:
        instruction, loading = step.instruction, match[1] == "load"
        data = instruction.type if loading else instruction.operands[0].type
        count = 4 if match[2] and match[4] == "3" else int(match[4] or 1)
        size = count * (2 if match[3] else (data.element or data).size)
        at, through = values[-1] + values[-2] * size, instruction.operands[-1]
        if loading:
            return self._read(step, state, through, at, size)
        self._write(step, state, through, at, size, values[0])
        return None

    def _builtin(self, step: Step, state: State, name: str, values: list[Poly]) -> Poly:
        instruction = step.instruction
        if name.startswith("get_") and len(values) == 1:
            known = self.arithmetic.work_item_function(name, values[0])
            if known is not None:
                return known
        if name in ("mul24", "mad24") and not instruction.type.lanes:
            return self.symbols.bounded(sum(values[2:], values[0] * values[1]))
        ids = ("get_sub_group_id", "get_sub_group_local_id", "get_sub_group_size")
        varies = name in ("asm", *ids) or name.startswith(("sub_group_", "intel_sub_group_"))
        result = self.symbols.unknown(name, *values, varies=varies)
        for operand, value in zip(instruction.operands, values, strict=True):
            if operand.type == Type(8, 8) and any(r.owner for r in value.regions):
                self.memory.store(state.variables, value, None, result)  # As sincos and frexp do.
        return result
