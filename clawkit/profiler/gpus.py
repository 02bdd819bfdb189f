"""What the profiler knows of a GPU. Each is a small file in `data/gpus/`."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path

from clawkit import paths
from clawkit.errors import ClawkitError
from clawkit.measure.results import Measurement

__all__ = ["Gpu", "find_gpu"]


@dataclass(frozen=True)
class Gpu(Measurement):
    """A *unit* is a compute unit, and a *warp* the work-items that it runs in lockstep.

    `source` says where the figures come from, and `validated` whether predictions have been held
    against the hardware. The defaults are those fitted to the H100: makers do not publish them.
    """

    source: str
    validated: bool
    units: int
    clock_ghz: float
    warp: int
    banks: int
    sector_bytes: int
    instructions_per_clock: float  # Of whole warps, on one unit.
    fp64_share: float
    memory_gb_per_s: float
    l2_bytes: int
    l1_bytes: int
    local_bytes: int  # Of a unit.
    most_local_bytes: int  # Of a group.
    most_group_size: int
    warps_per_unit: int
    groups_per_unit: int
    registers_per_unit: int  # In 4-byte words.
    l2_bytes_per_clock: float = 19  # For one unit.
    store_clocks: float = 4.2  # What L2 takes of a unit for each line that is written.
    page_bytes: float = 110  # What a visit to a DRAM page wastes, as bytes that could have moved.
    launch_us: float = 5.5
    group_start_ns: float = 79  # Between the starts of two groups on one unit.
    group_life_ns: float = 120  # Of a group that does nothing.
    memory_ns: float = 480
    l2_ns: float = 135
    atomic_ns: float = 0.73

    def _check(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type in ("int", "float") and not 0 < value < 2**48:
                raise ValueError(f"{field.name} must be above 0")
            if field.name in ("warp", "banks", "sector_bytes") and value not in (
                8,
                16,
                32,
                64,
                128,
            ):
                raise ValueError(f"{field.name} must be a power of two from 8 to 128")

    @property
    def gflop_per_s(self) -> float:
        """FP32, if every instruction is a multiply-add."""
        return 2 * self.units * self.instructions_per_clock * self.warp * self.clock_ghz

    def __str__(self) -> str:
        return self.origin.device + ("" if self.validated else " (unvalidated)")


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted((paths.DATA / "gpus").glob("*.json"))}


def find_gpu(gpu: str | Path | Gpu) -> Gpu:
    """By the name of one that is shipped, such as "h100", or from a file of your own."""
    if isinstance(gpu, Gpu):
        gpu._check()
        return gpu
    path = shipped().get(str(gpu).lower().replace(" ", "-"), Path(str(gpu)))
    if not path.is_file():
        raise ClawkitError(
            f"There is no GPU called {str(gpu)!r}.",
            f"Choose from {', '.join(shipped())}, or give a file from `clawkit fingerprint "
            "--gpu-file`.",
        )
    return Gpu.load(path)
