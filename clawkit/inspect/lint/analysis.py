"""Follows every path through a kernel at once, to learn where its work-items part company.

A branch on a value that varies within a group is divergent, and so is everything up to where its
paths meet. There, a variable that the paths left different varies too. A loop is run until what
its variables hold at the top stops changing.
"""

from __future__ import annotations

from dataclasses import dataclass

from clawkit.errors import ClawkitError
from clawkit.inspect.lint.flow import Graph, Step
from clawkit.inspect.lint.private import Slot
from clawkit.inspect.lint.steps import Access, Machine, State, Sync
from clawkit.inspect.lint.symbols import Poly, Region

MAX_STEPS = 3_000_000


@dataclass(frozen=True)
class _Carried:
    """A variable that a loop changes: by `stride` each time round, or (None) in another way."""

    stride: Poly | None
    op: str = "changing"
    varies: bool = False
    regions: frozenset[Region] = frozenset()


class Analysis:
    """`events` lists each block's accesses and barriers; `edges` holds those that can be taken.

    `divergent` maps a block that only some work-items reach to the branch that parted them.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, self._machine = graph, Machine(graph.root)
        self.events: dict[int, list[Access | Sync]] = {}
        self.edges: dict[tuple[int, int], State] = {}
        self.divergent: dict[int, Step] = {}
        self._parting: set[int] = set()
        self._carried: dict[int, dict[tuple[Region, Slot], _Carried]] = {}
        self._budget = MAX_STEPS
        self._run_range(0, len(graph.blocks) - 1)

    def _run_range(self, block: int, last: int) -> None:
        while block <= last:
            end = self.graph.loop_ends.get(block)
            if end is None:
                self._run_block(block, self._arriving(block) if block else State())
            else:
                self._run_loop(block, end)
            block = (block if end is None else end) + 1

    def _sources(self, block: int, backward: bool = False) -> list[int]:
        sources = self.graph.predecessors[block]
        return [s for s in sources if (s >= block) == backward and (s, block) in self.edges]

    def _apart(self, sources: list[int]) -> bool:
        return any(source in self.divergent or source in self._parting for source in sources)

    def _arriving(self, block: int, backward: bool = False) -> State | None:
        sources = self._sources(block, backward)
        states = [self.edges[source, block] for source in sources]
        if len(states) < 2:
            return State(dict(states[0].variables), states[0].zeros) if states else None
        paths = [state.variables for state in states]
        variables = self._machine.memory.join(paths, (block, backward), self._apart(sources))
        return State(variables, frozenset.intersection(*(state.zeros for state in states)))

    def _run_block(self, block: int, state: State | None) -> None:
        machine, steps = self._machine, self.graph.blocks[block]
        self.events[block] = machine.events = []
        sources = self._sources(block)
        for target in self.graph.successors[block]:
            self.edges.pop((block, target), None)
        self._budget -= len(steps) if state else 1
        if self._budget < 0:
            raise ClawkitError(
                f"The loops of {self.graph.root.function.name[1:]} are too many to analyse.",
                "Split it into smaller kernels.",
            )
        if state is None:
            return
        for step in steps:
            if step.instruction.opcode == "phi":
                self._choose(step, sources)
            else:
                machine.run(step, state)
        for target, zeros in self._targets(block):
            self.edges[block, target] = State(state.variables, state.zeros | zeros)

    def _choose(self, step: Step, sources: list[int]) -> None:
        machine, frame, phi = self._machine, step.frame, step.instruction
        pairs = zip(phi.operands, phi.labels, strict=True)
        values = [machine.value(frame, v) for v, at in pairs if frame.last_block[at] in sources]
        chosen = machine.symbols.either(values, step, self._apart(sources))
        machine.values[frame, phi.result] = chosen

    def _targets(self, block: int) -> list[tuple[int, frozenset[Poly]]]:
        """Where the block can go on, and what is known to be zero on the way."""
        targets, step = self.graph.successors[block], self.graph.blocks[block][-1]
        nothing: frozenset[Poly] = frozenset()
        if len(targets) < 2:
            return [(target, nothing) for target in targets]
        test, *cases = (self._machine.value(step.frame, o) for o in step.instruction.operands)
        if test.constant is not None:
            taken = (cases.index(test) + 1 if test in cases else 0) if cases else not test.constant
            return [(targets[taken], nothing)]
        if test.varies and block not in self._parting:
            self._parting.add(block)
            for controlled in self.graph.controlled_by(block):
                self.divergent.setdefault(controlled, step)
        zeros = [nothing] * len(targets)
        if test.atom and test.atom.op in ("eq", "ne") and not cases:
            left, right = test.atom.operands
            zeros[test.atom.op == "ne"] = frozenset([left - right])
        return list(zip(targets, zeros, strict=True))

    def _run_loop(self, head: int, end: int) -> None:
        carried = self._carried.setdefault(head, {})
        guessed: set[tuple[Region, Slot]] = set()
        entry = self._arriving(head)
        while True:
            known = (dict(carried), len(self._parting), entry is None)
            top = entry and self._top(head, entry)
            self._run_block(head, top and State(dict(top.variables), top.zeros))
            self._run_range(head + 1, end)
            again = self._arriving(head, backward=True)
            if top and again:
                self._learn(head, top, again, guessed)
            entry = entry or again  # A goto can enter a loop in its middle.
            if known == (carried, len(self._parting), entry is None):
                return

    def _top(self, head: int, entry: State) -> State:
        """What the variables hold at the top of the loop, in any round."""
        symbols, variables = self._machine.symbols, dict(entry.variables)
        apart = head in self.divergent
        count = symbols.unknown("count", site=head, varies=apart)
        for (region, slot), how in self._carried[head].items():
            first = self._machine.memory.at(entry.variables.get(region, {}), slot)
            if how.stride is not None:
                value = first + how.stride * count
            else:
                value = symbols.unknown(
                    how.op,
                    first,
                    site=(head, region, slot),
                    varies=how.varies or apart,
                    regions=how.regions | first.regions,
                )
            variables[region] = {**variables.get(region, {}), slot: value}
        return State(variables, entry.zeros)

    def _learn(
        self, head: int, top: State, again: State, guessed: set[tuple[Region, Slot]]
    ) -> None:
        """Guess that a changed variable has a fixed stride; give that up if it does not hold."""
        carried = self._carried[head]
        for region, slots in again.variables.items():
            for slot, after in slots.items():
                before = self._machine.memory.at(top.variables.get(region, {}), slot)
                key, stride = (region, slot), after - before
                how = carried.get(key, _Carried(Poly()))
                if stride == how.stride:
                    continue
                fixed = not stride.regions and not any(
                    atom.op in ("count", "undefined", "either") and atom in set(before.atoms())
                    for atom in stride.atoms()
                )
                if how.stride is not None and key not in guessed and fixed:
                    guessed.add(key)
                    carried[key] = _Carried(stride)
                    continue
                scaled = how.op == "scaled" or (how.stride is None and _scales(before, after))
                carried[key] = _Carried(
                    None,
                    "scaled" if scaled else "changing",
                    how.varies or after.varies,
                    how.regions | after.regions,
                )


def _scales(before: Poly, after: Poly) -> bool:
    """Whether a variable is halved or doubled, as the distance in a tree reduction is."""
    halved = after.atom is not None and after.atom.op == "div" and after.atom.operands[0] == before
    return halved or after in (before * 2, before * 4)
