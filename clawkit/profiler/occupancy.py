"""The shape of a launch, and how many of its groups fit on a unit at once."""

from __future__ import annotations

import math
from dataclasses import dataclass

from clawkit.profiler.gpus import Gpu
from clawkit.runtime.isolation.launch import Size


@dataclass(frozen=True)
class Shape:
    """`local_bytes` are a group's, and `registers` an estimate of a work-item's."""

    size: Size
    group: Size
    local_bytes: int
    registers: int

    @property
    def grid(self) -> Size:
        return tuple(n // side for n, side in zip(self.size, self.group, strict=True))

    @property
    def groups(self) -> int:
        return math.prod(self.grid)

    def warps(self, gpu: Gpu) -> int:
        """Of one group."""
        return -(-math.prod(self.group) // gpu.warp)

    def room(self, gpu: Gpu) -> dict[str, int]:
        """The groups that each resource of a unit has room for."""
        return {
            "warps": gpu.warps_per_unit // self.warps(gpu),
            "groups": gpu.groups_per_unit,
            "local memory": gpu.local_bytes // max(self.local_bytes, 1),
            "registers": gpu.registers_per_unit // (self.registers * gpu.warp * self.warps(gpu)),
        }

    def resident(self, gpu: Gpu) -> int:
        """The groups on the busiest unit."""
        return max(1, min(*self.room(gpu).values(), -(-self.groups // gpu.units)))

    def l1_bytes(self, gpu: Gpu) -> int:
        """Where L1 is the larger, local memory is cut out of it."""
        taken = self.resident(gpu) * self.local_bytes
        return gpu.l1_bytes - taken * (gpu.l1_bytes > max(gpu.local_bytes, taken))
