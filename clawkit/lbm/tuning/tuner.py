"""The search for the fastest variant: guess from the device, verify, time, refine, remember."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import device_fit
from clawkit.lbm.generation.generator import all_templates, unsuited
from clawkit.lbm.generation.variant import BASELINE, MARCHES, Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.stepping.solver import Solver
from clawkit.lbm.tuning import speed
from clawkit.lbm.tuning.profiles import PATCHES, default_variant, marches, profile_for
from clawkit.measure import tuning
from clawkit.measure.hardware.traits import measure_traits
from clawkit.measure.tuning import Candidate, Trial, Tuning

__all__ = ["Search", "tuned_variant"]

Config = dict[str, Any]
BUDGET_SECONDS = 50.0


class Search:
    """The tuning of one problem's kernels on one device.

    `profile` forces a vendor's profile, and `quick` keeps to a handful of builds. The winner is
    remembered by device, driver, templates, shape, storage and kinds of boundary.
    """

    def __init__(
        self,
        queue: cl.CommandQueue,
        problem: Problem,
        storage: str = "fp32",
        profile: str | None = None,
        quick: bool = False,
    ) -> None:
        self.queue, self.problem, self.storage, self.quick = queue, problem, storage, quick
        self.device = queue.device
        self.profile = profile_for(self.device, profile)
        self.baseline = replace(BASELINE, storage=storage)
        device_fit.require_room(
            self.device, problem.shape, replace(self.baseline, pattern="in-place")
        )
        features = {
            "walls": problem.cells is not None,
            "moving": problem.has_moving_walls,
            "outflow": problem.has_outflow,
            "force": problem.force is not None,
            "curves": problem.curves is not None,
            "dither": problem.dither and storage == "fp16",
            "quick": quick,
        }
        words = ["x".join(map(str, problem.shape[::-1])), storage, problem.collision]
        words += [self.profile.name, *(word for word, present in features.items() if present)]
        self.name = f"lbm {' '.join(words)}"
        self.source = all_templates()

    def run(self, again: bool = False, on_trial: Callable[[Trial], object] | None = None) -> Tuning:
        """The remembered search, or a new one of under a minute. Ctrl-C stops it."""
        if not again and (known := self.recall()):
            return known
        began = time.perf_counter()
        measure_traits(self.queue)  # Otherwise the first trial would seem to take this time too.
        budget = BUDGET_SECONDS - (time.perf_counter() - began)
        return tuning.search(
            self.queue, self.name, self.source, self.stages, self.prepare, budget, on_trial
        )

    def recall(self) -> Tuning | None:
        """The remembered search, if there is one."""
        return tuning.recall(self.device, self.name, self.source)

    def winner(self, found: Tuning, pattern: str | None = None) -> Variant:
        """The fastest variant of `found` that fits the device now, of any pattern or of one."""
        for variant in self._ranked(list(found.trials)):
            if pattern in (None, variant.pattern) and self._legal(variant):
                return variant
        if pattern:
            raise ClawkitError(
                f"No {pattern} variant was found that works on this device and fits this box.",
                "Try another pattern, another profile or a smaller box.",
            )
        return default_variant(self.device, self.problem, self.storage)

    def prepare(self, config: Config) -> Candidate:
        """Build one variant. What is verified is the binary that will run the problem."""
        solver = Solver(self.queue, self._stand_in, Variant.from_dict(config))
        repeats = 3 if self.quick else 5
        return Candidate(lambda: speed.is_right(solver), lambda: speed.time_steps(solver, repeats))

    def stages(self, trials: list[Trial]) -> Iterator[list[Config]]:
        """Lists of configurations. Each is made from the `trials` of the stages before it."""
        stages = self._for_cpu if self.profile.name == "cpu" else self._for_gpu
        for stage in stages(lambda: self._ranked(trials) or [self.baseline]):
            yield [variant.to_dict() for variant in dict.fromkeys(stage) if self._legal(variant)]

    def _for_cpu(self, ranked: Callable[[], list[Variant]]) -> Iterator[list[Variant]]:
        guess = self.profile.variant(self.device, self.problem.shape, self.storage)
        widths = guess.lanes, max(4, measure_traits(self.queue).vector_width)
        # The rows layout is prefetched by the kernel and soa by the hardware. Either may win.
        firsts = [*(replace(guess, lanes=lanes) for lanes in widths), replace(guess, layout="soa")]
        yield [*firsts, self.baseline]
        # Steps and depth are arguments of the kernel, so these need no new build.
        # The thinnest blocks fit a core's own cache, and the thickest need the shared one.
        blocks = [(4, 16), (8, 18), (8, 32)]
        blocks += [] if self.quick else [(6, 14), (14, 32), (20, 43)]
        best = next((variant for variant in ranked() if variant.pattern == "blocked"), guess)
        yield [replace(best, steps=steps, depth=depth) for steps, depth in blocks]
        if not self.quick:
            best = ranked()[0]
            yield [
                replace(best, lanes=min(16, 2 * best.lanes)),
                replace(best, layout="soa" if best.layout == "rows" else "rows"),
                replace(best, fast_math=True),
                replace(self.baseline, pattern="in-place"),
            ]

    def _for_gpu(self, ranked: Callable[[], list[Variant]]) -> Iterator[list[Variant]]:
        banks = measure_traits(self.queue).banks or self.profile.guess.banks
        guess = replace(self.profile.guess, storage=self.storage, banks=banks)
        tiles = {
            name: marches(self.profile, self.device, self.problem, replace(guess, pattern=name))
            for name in MARCHES
        }
        patches = [replace(patch, storage=self.storage) for patch in PATCHES]
        in_place = Variant("in-place", "rows", self.storage, group=self.profile.groups[0])
        yield [
            *(v for found in tiles.values() for v in found[:1]),
            *patches,
            in_place,
            self.baseline,
        ]

        best = ranked()[0]
        if best.pattern in MARCHES:
            # The depth is an argument of the kernel, so these need no new build.
            yield [replace(best, depth=depth) for depth in (32, 64)]
        if self.quick:
            return
        if best.pattern in MARCHES:
            # Neighbouring tiles differ little, so the favourites of other widths come too.
            found = tiles[best.pattern]
            firsts = [v for k, v in enumerate(found) if all(v.width != t.width for t in found[:k])]
            yield [*firsts[:3], *found[:4]]
            best = ranked()[0]
            yield [replace(best, late=late) for late in (0, 3, 5, 7, 8)]
            best = ranked()[0]
            yield [
                replace(best, fetch_early=not best.fetch_early),
                replace(best, double_buffer=not best.double_buffer),
                replace(best, banks=0),
                replace(best, few_walls=self.problem.cells is not None and not best.few_walls),
            ]
        elif best.pattern != "patch":
            yield [replace(best, group=group) for group in self.profile.groups]
        best = ranked()[0]
        other = "soa" if best.layout == "rows" else "rows"
        yield [replace(best, layout=other), replace(best, fast_math=True)]
        yield [replace(in_place, group=group) for group in self.profile.groups]

    @cached_property
    def _stand_in(self) -> Problem:
        """A GPU's best march depends on the whole box; a CPU only needs one beyond its cache."""
        if device_kind(self.device) != "cpu":
            return speed.thinned(self.problem, self.problem.size)
        return speed.thinned(self.problem, 2**23 if self.profile.name == "cpu" else 2**18)

    def _legal(self, variant: Variant) -> bool:
        shape = self.problem.shape
        fits = device_fit.has_room(self.device, shape, variant)
        problem = device_fit.tile_problem(self.device, shape, variant)
        return fits and not problem and not unsuited(self.problem, variant)

    def _ranked(self, trials: list[Trial]) -> list[Variant]:
        timed = sorted((trial for trial in trials if trial.timing), key=lambda trial: trial.cost)
        try:
            return [replace(Variant.from_dict(t.config), storage=self.storage) for t in timed]
        except ClawkitError as error:
            raise ClawkitError(
                f"The tuning file for {self.name!r} is damaged. {error.cause}",
                "Tune again, with `clawkit lbm bench --retune` or `again=True`, to replace it.",
            ) from error


def tuned_variant(
    queue: cl.CommandQueue, problem: Problem, storage: str = "fp32", search: bool = True
) -> Variant:
    """The fastest variant for `problem`. With `search` off: the remembered one, or the default."""
    tuner = Search(queue, problem, storage)
    found = tuner.run() if search else tuner.recall()
    return tuner.winner(found) if found else default_variant(queue.device, problem, storage)
