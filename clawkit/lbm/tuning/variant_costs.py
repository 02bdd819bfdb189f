"""What a variant costs besides time a step: compiling, registers, starting up, and power."""

from __future__ import annotations

import re
import statistics
import time
import uuid
from dataclasses import dataclass

import pyopencl as cl

from clawkit.lbm.generation.generator import build_options
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning import power, speed
from clawkit.measure.results import Measurement
from clawkit.measure.timing import Timing
from clawkit.rounding import format_number
from clawkit.runtime.building.programs import build

__all__ = ["VariantReport"]


@dataclass(frozen=True)
class VariantReport(Measurement):
    """One variant, measured. None stands for what the driver or the vendor's tool does not tell.

    `compile_seconds` is a build that no cache has seen, up to the binary. `startup_seconds` is
    from nothing allocated to the end of the first pass, with the build cached.
    """

    variant: Variant
    timing: Timing
    compile_seconds: float
    binary_bytes: int
    registers: int | None
    spill_bytes: int | None
    local_bytes: int
    startup_seconds: float
    bytes_per_cell: float
    watts: float | None
    throttling: str | None

    @property
    def runs_mlups(self) -> list[float]:
        """The speed of each run."""
        return [self.timing.cells / seconds / 1e6 for seconds in self.timing.samples_seconds]

    @property
    def mean_mlups(self) -> float:
        """The mean of the runs."""
        return statistics.fmean(self.runs_mlups)

    @property
    def deviation_mlups(self) -> float:
        """The standard deviation of the runs."""
        return statistics.stdev(self.runs_mlups) if len(self.runs_mlups) > 1 else 0.0

    @property
    def mlups_per_watt(self) -> float | None:
        """Equally, million cell updates a joule."""
        return self.mean_mlups / self.watts if self.watts else None

    def rows(self) -> dict[str, str]:
        """Everything as text, by label, for a table."""

        def told(value: float | None, form: str) -> str:
            return "not reported" if value is None else form.format(value)

        return {
            "variant": str(self.variant),
            f"MLUPS, {len(self.runs_mlups)} runs": (
                f"{format_number(self.mean_mlups)} ± {format_number(self.deviation_mlups)}"
            ),
            "compile time": f"{self.compile_seconds:.2f} s",
            "binary size": f"{self.binary_bytes / 1000:,.0f} kB",
            "registers": told(self.registers, "{}"),
            "spills": told(self.spill_bytes, "{} bytes"),
            "local memory": f"{self.local_bytes / 1000:,.0f} kB",
            "start-up": f"{self.startup_seconds * 1000:,.0f} ms",
            "memory": f"{self.bytes_per_cell:.0f} bytes a cell",
            "power": told(self.watts, "{:.0f} W"),
            "MLUPS per watt": told(self.mlups_per_watt, "{:.1f}"),
            "throttling": self.throttling or "not reported",
        }


def report_variant(
    queue: cl.CommandQueue, problem: Problem, variant: Variant, runs: int = 20
) -> VariantReport:
    """Verify `variant`, time `runs` runs of it, and ask the driver and the vendor's tool."""
    device = queue.device
    Solver(queue, problem, variant).step(variant.steps_per_pass)  # Fills the caches of builds.
    began = time.perf_counter()
    solver = Solver(queue, problem, variant)
    solver.step(variant.steps_per_pass)
    startup = time.perf_counter() - began
    timing = speed.time_verified(solver, runs)
    steps = round(timing.cells / problem.size)
    reading = power.under_load(device, lambda: solver.enqueue_steps(steps).wait())

    verbose = ["-cl-nv-verbose"] if "cl_nv_compiler_options" in device.extensions else []
    # Drivers cache by the source without its comments, so only new code forces a real build.
    unseen = f"{solver.source}__kernel void unseen_{uuid.uuid4().hex}(__global int *p) {{}}\n"
    began = time.perf_counter()
    program = build(queue, unseen, options=[*build_options(variant), *verbose])
    binary_bytes = max(map(len, program.binaries))
    compiling = time.perf_counter() - began
    log = program.get_build_info(device, cl.program_build_info.LOG)
    local = solver.kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, device)
    return VariantReport(
        timing.origin,
        variant,
        timing,
        compiling,
        binary_bytes,
        *registers_and_spills(log, solver.kernel.function_name),
        int(local),
        startup,
        solver.device_bytes / problem.size,
        reading.watts,
        reading.throttling,
    )


def registers_and_spills(log: str, kernel: str) -> tuple[int | None, int | None]:
    """Read from the build log of NVIDIA's compiler, the only one here that tells."""
    pattern = rf"properties for {kernel}\b.*?(\d+) bytes spill stores.*?Used (\d+) registers"
    found = re.search(pattern, log, re.DOTALL)
    return (int(found[2]), int(found[1])) if found else (None, None)
