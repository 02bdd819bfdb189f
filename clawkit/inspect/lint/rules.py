"""The barrier rule and the fence rule, put into words."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from clawkit.findings import SourceFinding
from clawkit.inspect.lint.analysis import Analysis
from clawkit.inspect.lint.fences import Gap, uncovered
from clawkit.inspect.lint.flow import Graph, Step, reach
from clawkit.inspect.lint.steps import COLLECTIVE, FENCES, LOCAL, Sync
from clawkit.inspect.llvm.ir import Function, Location, builtin_name

_DONE = {"read": "read", "write": "written", "atomic": "updated"}


def check_functions(
    functions: dict[str, Function], file_of: Callable[[str], str]
) -> Iterator[SourceFinding]:
    """Check each kernel with its helpers, and each function that nothing calls by itself."""
    listed, number = list(functions.values()), {name: n for n, name in enumerate(functions)}
    calls = [[i for i in function.instructions() if i.opcode == "call"] for function in listed]
    callees = [[number[i.name] for i in made if i.name in number] for made in calls]
    below = [reach(callees, set(direct)) for direct in callees]
    recursive = [n for n in range(len(listed)) if n in below[n]]
    for n in recursive:
        call = next(i for i in calls[n] if i.name in number and n in below[number[i.name]])
        yield call.where.finding("compile", "OpenCL C does not allow recursion; write it as a loop")
    for n, function in enumerate(listed):
        root = function.is_kernel or not any(n in reached for reached in below)
        names = {builtin_name(i.name) for m in {n, *below[n]} for i in calls[m]}
        if root and names & {*COLLECTIVE, *FENCES} and not below[n].intersection(recursive):
            yield from _Report(Analysis(Graph(function, functions)), file_of).findings()


class _Report:
    def __init__(self, analysis: Analysis, file_of: Callable[[str], str]) -> None:
        self.analysis, self.file_of = analysis, file_of

    def findings(self) -> Iterator[SourceFinding]:
        for block, branch in sorted(self.analysis.divergent.items()):
            for event in self.analysis.events[block]:
                if isinstance(event, Sync) and event.name in COLLECTIVE:
                    where = event.step.instruction.where
                    yield where.finding("barrier", self._divergent(event, branch))
        for gap in uncovered(self.analysis):
            yield gap.sync.step.instruction.where.finding("fence", self._uncovered(gap))

    def _line(self, where: Location, beside: Step) -> str:
        if where.file == beside.instruction.where.file:
            return f"line {where.line}"
        return f"{self.file_of(where.file)}:{where.line}"

    def _subject(self, sync: Sync) -> str:
        calls = ", from ".join(self._line(call, sync.step) for call in sync.step.frame.calls)
        return f"this {sync.name}" + (f" (called from {calls})" if calls else "")

    def _divergent(self, sync: Sync, branch: Step) -> str:
        return (
            f"not every work-item of a group reaches {self._subject(sync)}: the condition at "
            f"{self._line(branch.instruction.where, sync.step)} depends on the work-item; "
            "let all of them reach it, and guard only the work"
        )

    def _uncovered(self, gap: Gap) -> str:
        space = "local" if gap.earlier.space == LOCAL else "global"
        flag = f"CLK_{space.upper()}_MEM_FENCE"
        name = min(r.name for r in gap.earlier.address.regions & gap.later.address.regions)
        earlier, later = (
            f"{_DONE[access.kind]} at {self._line(access.step.instruction.where, gap.sync.step)}"
            for access in (gap.earlier, gap.later)
        )
        if gap.sync.name in FENCES:
            fault, remedy = "makes no work-item wait for", f"use barrier({flag})"
        else:
            fault, remedy = "does not cover", f"add {flag}"
        return (
            f"{self._subject(gap.sync)} {fault} {space} memory: `{name}` is {earlier} and then "
            f"{later} by another work-item; {remedy}"
        )
