"""The worker: a process that runs kernels nobody has vouched for, so that this one survives."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clawkit.child import Child, ChildDied, ChildSilent
from clawkit.findings import RunFinding
from clawkit.paths import child_environment
from clawkit.runtime.building.buildlog import excerpt
from clawkit.runtime.building.programs import prepare
from clawkit.runtime.isolation.guarded_launch import SIMULATOR, describe, execute, guarded
from clawkit.runtime.isolation.launch import Compiled, Failure, Image, KernelSpec, Launch, Outcome
from clawkit.runtime.isolation.oclgrind import find_oclgrind, oclgrind_environment, parse_log

BUILD_SECONDS = 90
MAX_PRINTED = 4000
TRACKING = "OCLGRIND_UNINITIALIZED"
UNCHECKED = "Races, divergent barriers, uninitialised reads and reads outside a buffer"
_UNTRACKED = "Uninitialised reads of local memory went unchecked: Oclgrind loses track here."

_workers: dict[tuple[str, str], Worker] = {}


class Worker:
    """Runs on the device named `key`. The process starts on first use, and again after a fault."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.environment: dict[str, str] = {}
        self._child: Child | None = None
        self._lock = threading.RLock()
        self.printed = self._log = ""
        self._misjudged: set[KernelSpec] = set()

    @property
    def alive(self) -> bool:
        return self._child is not None and self._child.alive

    def start(self) -> Child:
        if self._child is None or not self._child.alive:
            self._child = Child(environment=self.environment)
        return self._child

    def close(self) -> None:
        if self._child:
            self._child.close()

    def call(self, function: Callable[..., Any], *arguments: Any, deadline_seconds: float) -> Any:
        """`function(key, *arguments)` in the worker: its result, or a `Failure`."""
        with self._lock:
            child, job = self.start(), (guarded, function, self.key, *arguments)
            try:
                result = child.call(*job, timeout_seconds=deadline_seconds)
            except ChildSilent:
                result = Failure("hang", f"It was still running after {deadline_seconds:g} s.")
            except ChildDied as died:
                result = Failure("crash", died.cause)
            self.printed, self._log = child.take_output()
            if len(self.printed) > MAX_PRINTED:
                self.printed = f"{self.printed[:MAX_PRINTED]}\n[cut short]"
            failure = getattr(result, "failure", result)
            if self.key != SIMULATOR and getattr(failure, "kind", "") in ("overrun", "launch"):
                self.close()  # Its memory or its context can no longer be trusted.
            return result

    def compile(self, kernel: KernelSpec) -> Compiled | Failure:
        result: Compiled | Failure = self.call(describe, kernel, deadline_seconds=BUILD_SECONDS)
        return result

    def run(self, launch: Launch, deadline_seconds: float) -> Outcome:
        """One launch. The deadline starts once the source is built."""
        with self._lock:
            if isinstance(compiled := self.compile(launch.kernel), Failure):
                return Outcome({}, compiled)
            if launch.kernel in self._misjudged:
                return self._run_untracked(launch, deadline_seconds)
            result = self.call(execute, launch, deadline_seconds=deadline_seconds)
            outcome = Outcome({}, result) if isinstance(result, Failure) else result
            outcome = replace(outcome, printed=self.printed)
            if self.key == SIMULATOR and (findings := parse_log(self._log)):
                outcome = _explained(outcome, findings, launch)
                if findings[-1].kind == "unsupported":
                    self.close()
            if TRACKING in self.environment and _beyond_tracking(launch, outcome):
                self._misjudged.add(launch.kernel)
                return self._run_untracked(launch, deadline_seconds)
            return outcome

    def _run_untracked(self, launch: Launch, deadline_seconds: float) -> Outcome:
        """On a second Oclgrind, with every check but that for uninitialised values.

        In its place, private variables start as zero and then as garbage: the result must stay.
        """
        environment = {k: v for k, v in self.environment.items() if k != TRACKING}
        twin = _shared(self.key, f"{environment['OCLGRIND_MAX_WGSIZE']} untracked", environment)
        outcome = twin.run(launch, deadline_seconds)
        if outcome.failure:
            return outcome
        options = (*launch.kernel.options, "-ftrivial-auto-var-init=pattern")
        soiled = replace(launch, kernel=replace(launch.kernel, options=options))
        for name, array in twin.run(soiled, deadline_seconds).arrays.items():
            if array.tobytes() != outcome.arrays[name].tobytes():
                why = f"The result in {name} depends on what a private variable holds at first."
                return replace(outcome, failure=Failure("uninitialised", why))
        return replace(outcome, unchecked=_UNTRACKED)


def _beyond_tracking(launch: Launch, outcome: Outcome) -> bool:
    """Oclgrind's tracking of uninitialised values dies on (float4)(a.xy, b.xy), gives up on sincos
    and its like, and takes a pixel that is read at (int2)(x, y) to be uninitialised."""
    kind = outcome.failure.kind if outcome.failure else ""
    images = any(isinstance(argument, Image) for argument in launch.arguments)
    return kind in ("crash", "unsupported") or (images and kind == "uninitialised")


def worker_for(key: str, role: str = "check") -> Worker:
    """A device's shared worker. In any role but "time", it trades speed for quick builds."""
    environment = child_environment()
    if role != "time":  # PoCL would otherwise compile again for every group size.
        environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    return _shared(key, role, environment)


def simulator(group_limit: int = 1024, *, ends_only: bool = False) -> Worker | None:
    """The shared worker whose device is Oclgrind, if that is installed.

    With `ends_only` it runs just the first and the last group, and keeps no state for each byte:
    that suits a launch of any size, and finds overruns and divergence but no races.
    """
    if find_oclgrind() is None:
        return None
    environment = oclgrind_environment(group_limit)
    if ends_only:
        del environment["OCLGRIND_DATA_RACES"], environment[TRACKING]
        environment |= {"OCLGRIND_QUICK": "1", "OCLGRIND_GLOBAL_MEM_SIZE": str(2**31 - 1)}
    return _shared(SIMULATOR, f"{group_limit} {ends_only}", environment)


def _shared(key: str, role: str, environment: dict[str, str]) -> Worker:
    worker = _workers.setdefault((key, role), Worker(key))
    worker.environment = environment  # For its next start.
    return worker


def _explained(outcome: Outcome, findings: list[RunFinding], launch: Launch) -> Outcome:
    """With the findings at the source's own lines, and the first of them as the failure."""
    source = prepare(launch.kernel.source + "\n", options=launch.kernel.options).source
    findings = [replace(one, lines=source.own_lines(one.lines)) for one in findings]
    finding, dimensions = findings[0], len(launch.global_size)
    items = [str(i[0] if dimensions == 1 else i[:dimensions]) for i in finding.work_items]
    who = f", by work-item{'s' * (len(items) > 1)} {' and '.join(items)}" if items else ""
    if count := next((r for r in finding.report.split("\n") if "Only " in r), ""):
        who = f": {count.strip().lower()}"
    lines = tuple(sorted(set(finding.lines)))
    where = " and ".join(f"line {line}" for line in lines)
    rows = [f"{where}{': ' * bool(where)}{finding.message}{who}."]
    rows += [excerpt(launch.kernel.source, line) for line in lines]
    failure = Failure(finding.kind, "\n".join(filter(None, rows)), lines)
    return replace(outcome, failure=failure, findings=tuple(findings))
