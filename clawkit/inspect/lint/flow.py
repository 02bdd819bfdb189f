"""A kernel's control flow as one graph, with every helper function pasted in where it is called."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_

from clawkit.errors import ClawkitError
from clawkit.inspect.llvm.ir import Function, Instruction, Location
from clawkit.inspect.llvm.syntax import Operand, Type

MAX_INSTRUCTIONS = 400_000


@dataclass(frozen=True, eq=False)
class Frame:
    """One call of a function, whose names are its own. `calls` leads from it to the kernel."""

    function: Function
    calls: tuple[Location, ...] = ()
    caller: Frame | None = None
    first_block: dict[str, int] = field(default_factory=dict)
    last_block: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Step:
    """An instruction in a frame. A pasted call has become an "enter" and a "leave"."""

    frame: Frame
    instruction: Instruction


class Graph:
    """Blocks are numbered in source order, so a loop is a range that ends in a backward edge."""

    def __init__(self, kernel: Function, functions: dict[str, Function]) -> None:
        self._functions, self._room = functions, MAX_INSTRUCTIONS
        self.blocks: list[list[Step]] = []
        self.successors: list[list[int]] = []
        self.root = Frame(kernel)
        self._paste(self.root)
        self.predecessors: list[list[int]] = [[] for _ in self.blocks]
        for source, targets in enumerate(self.successors):
            for target in dict.fromkeys(targets):
                self.predecessors[target].append(source)
        self.loop_ends = self._loop_ends()
        self._after = self._post_dominators()

    def _new_block(self) -> int:
        self.blocks.append([])
        self.successors.append([])
        return len(self.blocks) - 1

    def _paste(self, frame: Frame) -> list[int]:
        """Append the frame's function; returns the blocks that leave it."""
        for label, instructions in frame.function.blocks.items():
            self._room -= len(instructions)
            if self._room < 0:
                raise ClawkitError(
                    f"{self.root.function.name[1:]} has over {MAX_INSTRUCTIONS:,} instructions, "
                    "which is too many to analyse.",
                    "Split it into smaller kernels.",
                )
            frame.first_block[label] = self._new_block()
            for instruction in instructions:
                if instruction.opcode == "call" and instruction.name in self._functions:
                    self._paste_call(frame, instruction)
                else:
                    self.blocks[-1].append(Step(frame, instruction))
            frame.last_block[label] = len(self.blocks) - 1
        for block in frame.last_block.values():
            labels = self.blocks[block][-1].instruction.labels
            self.successors[block] = [frame.first_block[label] for label in labels]
        ends = frame.last_block.values()
        return [block for block in ends if self.blocks[block][-1].instruction.opcode == "ret"]

    def _paste_call(self, frame: Frame, call: Instruction) -> None:
        callee = Frame(self._functions[call.name], (call.where, *frame.calls), frame)
        self.blocks[-1].append(Step(callee, replace(call, opcode="enter")))
        self.successors[-1] = [len(self.blocks)]
        exits = self._paste(callee)
        resume = self._new_block()
        for block in exits:
            self.successors[block] = [resume]
        leave = replace(call, opcode="leave", operands=(Operand(Type(0), "%<returned>"),))
        self.blocks[resume].append(Step(callee, leave))

    def _loop_ends(self) -> dict[int, int]:
        ends: dict[int, int] = {}
        for head in reversed(range(len(self.blocks))):
            end = max(self.predecessors[head], default=-1)
            if end >= head:
                for inner in sorted(ends):  # Loops made with goto may overlap: make them nest.
                    if inner <= end:
                        end = max(end, ends[inner])
                ends[head] = end
        return ends

    def _post_dominators(self) -> list[int]:
        """For each block, a bit for every block that all paths from it must pass."""
        count = len(self.blocks)
        exits = {block for block in range(count) if not self.successors[block]}
        leaving = reach(self.predecessors, exits)
        for block in reversed(range(count)):
            if block not in leaving:  # An endless loop: let its last block be the way out.
                exits.add(block)
                leaving |= reach(self.predecessors, {block})
        after = [1 << b if b in exits else (1 << count) - 1 for b in range(count)]
        changed = True
        while changed:
            changed = False
            for block in reversed(range(count)):
                if block not in exits:
                    bits = reduce(and_, (after[b] for b in self.successors[block])) | 1 << block
                    changed |= bits != after[block]
                    after[block] = bits
        return after

    def controlled_by(self, branch: int) -> set[int]:
        """The blocks between a branch and the place where all its paths meet again."""
        met = self._after[branch] & ~(1 << branch)
        ends = {block for block in range(len(self.blocks)) if met >> block & 1}
        return reach(self.successors, set(self.successors[branch]), ends)


def reach(edges: list[list[int]], starts: set[int], barred: set[int] | None = None) -> set[int]:
    seen: set[int] = set()
    waiting = list(starts)
    while waiting:
        if (block := waiting.pop()) not in seen and not (barred and block in barred):
            seen.add(block)
            waiting += edges[block]
    return seen
