"""The explorer's second curve: the time that a GPU would take at each group size."""

from __future__ import annotations

from dataclasses import dataclass, field

from clawkit.errors import ClawkitError
from clawkit.measure.any_kernel.group_sizes import GroupSearch, Trial
from clawkit.measure.timing import Timing
from clawkit.profiler.counting.launch import count, totals
from clawkit.profiler.gpus import Gpu
from clawkit.profiler.launching import TooLarge, prepared
from clawkit.profiler.timing import predict
from clawkit.runtime.isolation.launch import Size

_EFFORT = 1 / 8  # A slider should answer at once.


@dataclass
class Forecast:
    """`refusal` says why the profiler cannot take this kernel, once that is known."""

    search: GroupSearch
    gpu: Gpu
    trials: dict[Size, Trial] = field(default_factory=dict)
    refusal: str = ""

    def add(self, group: Size) -> None:
        if group in self.trials or self.refusal:
            return
        kernel, size = self.search.kernel, self.search.launch(group).global_size
        try:
            given = size, group, self.search.arguments, kernel.name, None, kernel.options
            launch = prepared(kernel.source, *given, self.gpu)
            machine = count(launch.program, launch.shape, launch.arguments, self.gpu, _EFFORT)
        except TooLarge as error:
            self.trials[group] = Trial(problem=error.cause)
        except ClawkitError as error:
            self.refusal = f"No prediction for a GPU. {error.cause.splitlines()[0]}"
        else:
            seconds = predict(totals(machine), launch.shape, self.gpu)
            self.trials[group] = Trial(Timing(self.gpu.origin, (seconds,)))
