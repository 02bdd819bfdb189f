"""What an exercise is made of. Each lesson declares its own in `exercises.py`."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike

from clawkit import paths
from clawkit.runtime.building.programs import define_options, kernel_source
from clawkit.runtime.isolation.launch import Image, KernelSpec, Launch, Size, as_size, by, poison
from clawkit.runtime.ranges import round_up
from clawkit.storage import read_text

__all__ = ["Case", "HostExercise", "KernelExercise", "Out", "WrongAnswer", "expect"]


@dataclass(frozen=True)
class Out:
    """A buffer that the kernel must fill with `expected`: poisoned first, unless `initial` is set.

    An element passes within `atol + rtol * abs(expected)`; integers are exact by default. The
    buffer has `initial`'s dtype, or `dtype`, or `expected`'s narrowed to 32 bits. `mistakes` maps
    a likely cause to the array that it produces. `judge(result)` replaces the comparison where
    several results are right, and returns what is wrong or None.
    """

    expected: np.ndarray
    initial: np.ndarray | Image | None = None
    dtype: DTypeLike | None = None
    rtol: float | None = None
    atol: ArrayLike | None = None
    mistakes: Mapping[str, ArrayLike] = field(default_factory=dict)
    judge: Callable[[np.ndarray], str | None] | None = None

    def _start(self) -> np.ndarray | Image:
        if self.initial is not None:
            return copy(self.initial)  # The same array may be an input too.
        dtype = np.atleast_1d(self.expected).dtype
        narrow = np.dtype(f"{dtype.kind}4") if dtype.itemsize == 8 else dtype
        return poison(np.atleast_1d(self.expected).shape, self.dtype or narrow)


@dataclass(frozen=True)
class Case:
    """One launch: `arguments` by name, in the kernel's order, over `size` work-items.

    `size` is rounded up to `group`. An argument is a number, `Out`, `Local`, or an input that
    must be left alone: an array or an `Image`.
    """

    arguments: Mapping[str, Any]
    size: int | Sequence[int]
    group: int | Sequence[int] | None = None
    defines: Mapping[str, object] = field(default_factory=dict)

    def _launch(self, kernel: KernelSpec) -> Launch:
        options = (*kernel.options, *define_options(self.defines))
        values = tuple(v._start() if isinstance(v, Out) else v for v in self.arguments.values())
        return Launch(replace(kernel, options=options), self._range, self._group, values)

    @property
    def _range(self) -> Size:
        size = as_size(self.size)
        return tuple(map(round_up, size, self._group)) if self._group else size

    @property
    def _group(self) -> Size | None:
        return None if self.group is None else as_size(self.group)

    def __str__(self) -> str:
        named = {**self.arguments, **self.defines}.items()
        sizes = [
            f"{name} = {value}" for name, value in named if isinstance(value, int | np.integer)
        ]
        groups = f" in groups of {by(self._group)}" if self._group else ""
        return ", ".join([*sizes, f"a range of {by(self._range)}{groups}"])


@dataclass(frozen=True, kw_only=True)
class Exercise:
    name: str
    title: str
    task: str
    hints: Sequence[str]
    reasoning: str

    @property
    def folder(self) -> Path:
        """Where its files are."""
        place = f"exercises/{self.name}"
        return next(paths.KERNELS.glob(f"*/{place}"), paths.KERNELS / place)


@dataclass(frozen=True, kw_only=True)
class KernelExercise(Exercise):
    """A kernel to write. Its stub and its answers are in `kernels/LESSON/exercises/NAME/`.

    `cases(rng)` yields the launches. With `speed(rng)`, a right answer must also reach
    `speed_target` of the solution's speed on that case, as the profiler predicts both. `forbid` and
    `require` map a regular expression to its rule, and look outside comments and strings.
    """

    cases: Callable[[np.random.Generator], Iterable[Case]]
    kernel: str = ""
    options: Sequence[str] = ()
    speed: Callable[[np.random.Generator], Case] | None = None
    speed_target: float = 0.6
    forbid: Mapping[str, str] = field(default_factory=dict)
    require: Mapping[str, str] = field(default_factory=dict)

    @property
    def stub(self) -> str:
        """What the learner starts from."""
        return kernel_source(self.folder / "stub.cl")

    @property
    def solution(self) -> str:
        """The reference solution."""
        return kernel_source(self.folder / "solution.cl")


@dataclass(frozen=True, kw_only=True)
class HostExercise(Exercise):
    """Python to write, judged by what it does.

    In a worker process, `check(answer, queue, rng)` is given the learner's function or class
    named `function`, and calls `expect`. `wrong` maps a phrase of the verdict to an answer. It, the
    stub and the solution are read from the exercise's folder unless they are given.
    """

    check: Callable[[Any, cl.CommandQueue, np.random.Generator], object]
    stub: str = ""
    solution: str = ""
    wrong: Mapping[str, str] = field(default_factory=dict)
    function: str = ""
    deadline_seconds: float = 15

    def __post_init__(self) -> None:
        files = {path.stem: read_text(path) for path in sorted(self.folder.glob("*.py"))}
        for name in ("stub", "solution"):
            text = getattr(self, name) or files.get(name, "")
            object.__setattr__(self, name, textwrap.dedent(text).strip() + "\n")
        wrong = (t.removeprefix("# expect: ") for n, t in files.items() if n.startswith("wrong_"))
        object.__setattr__(self, "wrong", self.wrong or dict(t.split("\n", 1) for t in wrong))


AnyExercise = KernelExercise | HostExercise


class WrongAnswer(Exception):
    """Raised by a host exercise's check, with what the learner should read."""


def expect(condition: object, otherwise: str) -> None:
    """Fail a host exercise with the message `otherwise`, unless `condition` holds."""
    if not condition:
        raise WrongAnswer(otherwise)
