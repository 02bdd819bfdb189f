"""What `ck.profile` returns."""

from __future__ import annotations

from dataclasses import dataclass

from clawkit.findings import Finding
from clawkit.measure.results import Measurement
from clawkit.measure.timing import format_seconds
from clawkit.profiler.gpus import Gpu
from clawkit.rounding import format_number
from clawkit.runtime.isolation.launch import by

__all__ = ["Access", "Line", "Profile", "Slowdown"]


@dataclass(frozen=True, kw_only=True)
class Counts:
    """A ratio is 0 where there is no such access. A multiply-add is two `flops`.

    Sectors are counted for each request of a warp to global memory, and passes for each one to
    local memory; atomics are in neither. `active_lanes` is the mean over all instructions,
    `instructions` counts one for each warp, and `dram_bytes` are those of a launch that finds the
    caches empty.
    """

    sectors_per_load: float
    sectors_per_store: float
    passes_per_local_access: float
    active_lanes: float
    instructions: float
    flops: float
    dram_bytes: float


@dataclass(frozen=True)
class Access:
    """One typical request. `offsets` has each lane's byte in `array`, and -1 for an idle lane.

    `cost` is in passes for local memory, and otherwise in sectors.
    """

    array: str
    space: str
    kind: str
    width: int
    offsets: tuple[int, ...]
    cost: int

    def __str__(self) -> str:
        verb = {"load": "reads", "store": "writes", "atomic": "updates"}[self.kind]
        unit = ("pass", "passes") if self.space == "local" else ("sector", "sectors")
        return f"A warp {verb} {self.space} {self.array} in {self.cost} {unit[self.cost > 1]}"


@dataclass(frozen=True, kw_only=True)
class Line(Counts):
    """A line of the source, with its helpers from headers. `share` is its part of the time."""

    number: int
    text: str
    share: float
    accesses: tuple[Access, ...]


@dataclass(frozen=True)
class Slowdown(Finding):
    """A finding. `seconds` is the predicted time that it adds to a kernel with no other fault.

    `kind` is "scattered", "banks", "atomics", "divergence", "serial", "costly", "double",
    "private", "reuse", "rewritten", "small groups", "few groups" or "local memory". `lesson` is a
    number such as "03".
    """

    kind: str
    line: int
    seconds: float
    cause: str
    remedy: str
    lesson: str

    @property
    def place(self) -> str:  # type: ignore[override]
        """The line, in words."""
        return f"line {self.line}"

    @property
    def message(self) -> str:  # type: ignore[override]
        """The cause, what to try, and the lesson."""
        return f"{self.cause} {self.remedy} See lesson {self.lesson}."


@dataclass(frozen=True, kw_only=True, repr=False)
class Profile(Counts, Measurement):
    """What `gpu` would do with one launch. `seconds` is predicted, and never measured.

    `limit` is the greatest of `times`, the seconds that each resource needs. `notes` say where the
    figures could mislead.
    """

    kernel: str
    gpu: Gpu
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    seconds: float
    limit: str
    times: dict[str, float]
    lines: tuple[Line, ...]
    findings: tuple[Slowdown, ...]
    notes: tuple[str, ...]
    predicted: bool = True

    @property
    def _headline(self) -> str:
        return (
            f"{self.kernel} over {by(self.global_size)} in groups of {by(self.local_size)}: "
            f"{format_seconds(self.seconds)} predicted for {self.gpu}. The limit is {self.limit}."
        )

    @property
    def _figures(self) -> dict[str, str]:
        ratios = (
            "sectors_per_load",
            "sectors_per_store",
            "passes_per_local_access",
            "active_lanes",
        )
        figures = {name.replace("_", " "): f"{getattr(self, name):.3g}" for name in ratios}
        figures["active lanes"] += f" of {self.gpu.warp}"
        figures["MFLOP"] = format_number(self.flops / 1e6)
        return figures | {"MB of DRAM traffic": format_number(self.dram_bytes / 1e6)}

    def __repr__(self) -> str:
        figures = "; ".join(f"{name}: {value}" for name, value in self._figures.items())
        return "\n".join([self._headline, figures, *map(str, self.findings or ["No findings."])])
