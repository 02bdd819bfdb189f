"""From a problem and a variant to OpenCL C, by the templates in `kernels/lbm/`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import jinja2

from clawkit import paths
from clawkit.errors import ClawkitError
from clawkit.lbm.generation import walls
from clawkit.lbm.generation.layout import BURST_BYTES, SOA_GAP, SOA_PAGE, Direction, Layout
from clawkit.lbm.generation.variant import BASELINE, MARCHES, TILED, Variant
from clawkit.lbm.physics import problem as bytes_of_cells
from clawkit.lbm.physics.problem import Problem
from clawkit.runtime.ranges import round_up

__all__ = ["generate"]

TEMPLATES = paths.KERNELS / "lbm"
# FP16 storage holds (f - w) times this, which moves small values out of the subnormal range.
SCALES = {"fp32": 1.0, "fp16": 32768.0}
# Not -cl-fast-relaxed-math: it may reorder sums differently in each kernel of one variant.
FAST_MATH = ("-cl-denorms-are-zero", "-cl-mad-enable", "-cl-no-signed-zeros")
# With POCL_WORK_GROUP_METHOD=cbs, PoCL 7.1 can lose a march's words in its first planes.
_WORDS = "    word links[HALO + 2]"
_KEPT = "#ifdef POCL_DEVICE_ADDRESS_BITS\n    volatile  // PoCL may lose these otherwise.\n#endif\n"


def generate(problem: Problem, variant: Variant = BASELINE) -> str:
    """The source of the kernels that step `problem`. It needs no device, and no build options."""
    layout = Layout.plan(problem.shape, variant, rim=walls.solid_rim(problem))
    return step_source(problem, layout, walls.pushes(problem))


def build_options(variant: Variant) -> tuple[str, ...]:
    return FAST_MATH if variant.fast_math else ()


def unsuited(problem: Problem, variant: Variant) -> str:
    """Why the variant's pattern cannot step `problem`; empty if it can."""
    if variant.pattern == "patch" and problem.dim == 3:
        return "A patch is for 2D boxes."
    if variant.pattern == "moments" and not (problem.regularised and variant.storage == "fp32"):
        return "Moments can be stored only for a regularised or Smagorinsky collision, in FP32."
    return ""


def step_source(problem: Problem, layout: Layout, pushes: walls.Pushes) -> str:
    """The kernels for one width and height. Planes, rates and force are their arguments."""
    pattern = layout.variant.pattern
    if reason := unsuited(problem, layout.variant):
        raise ClawkitError(reason, 'Use another pattern, such as "three-step".')
    source = _render(
        "march.cl.j2" if pattern in MARCHES else f"{pattern.replace('-', '_')}.cl.j2",
        layout,
        pushes.word_bytes,
        pushes=pushes,
        walls=problem.cells is not None,
        two_rates=problem.collision == "trt",
        outflow=problem.has_outflow,
        forced=problem.force is not None,
        tile=Tile(layout) if pattern in TILED else None,
        problem=problem,
        dither=problem.dither and layout.variant.storage == "fp16",
    )
    return source if problem.cells is None else source.replace(_WORDS, _KEPT + _WORDS)


def access_source(layout: Layout, word_bytes: int) -> str:
    """The kernels that fill and read a lattice: the same text for every size and pattern."""
    return _render("access.cl.j2", layout, word_bytes)


def all_templates() -> str:
    """Changes whenever a template does, so a tuning is remembered under it."""
    return "".join(path.read_text("utf-8") for path in sorted(TEMPLATES.glob("*.j2")))


class Tile:
    """A work-group's cells, a halo of one cell for each exchange, and its local memory."""

    def __init__(self, layout: Layout) -> None:
        variant, flat = layout.variant, layout.stencil.dim == 2
        patch = variant.pattern == "patch"
        self.kernel = {"two-step": "two_steps", "three-step": "three_steps"}.get(
            variant.pattern, f"{variant.pattern}_steps"
        )
        # Stored populations are streamed as they are loaded, and stored moments cannot be.
        self.halo = variant.steps_per_pass - (variant.pattern != "moments")
        self.width, self.pitch = variant.width, variant.width + 2 * self.halo
        self.height, self.rows = variant.height, variant.height + 2 * self.halo
        if flat and not patch:
            self.height = self.rows = 1
        self.items = self.pitch * self.rows
        burst = BURST_BYTES // variant.itemsize
        self.whole_bursts = self.width % burst == 0
        sides = layout.nx, layout.ny, layout.nz
        across, along, deep = (n - 2 * rim for n, rim in zip(sides, layout.rim, strict=True))
        self.written = min(layout.pitch, layout.rim[0] + round_up(across, burst))
        depth = self.height if patch else variant.depth
        self.groups = -(-across // self.width), -(-along // self.height), -(-deep // depth)
        if variant.banks and not patch:
            # A column is spread over all banks when a row's words share no factor with them.
            per_word = 4 // variant.itemsize
            words = -(-self.pitch // per_word)
            while math.gcd(words, variant.banks) > 1:
                words += 1
            self.pitch = words * per_word
        self.sideways = [d for d in layout.directions if d.x or d.y]
        arrays = layout.stencil.q if patch else len(self.sideways) * (1 + variant.double_buffer)
        self.bytes = arrays * self.rows * self.pitch * variant.itemsize

    @property
    def places(self) -> list[int]:
        """The place in local memory of each work-item of a march.

        Those that take more than one step fill as few warps as may be. Side cells that take only
        one fill the last of these, since they share sectors of memory with their neighbours.
        """
        across, rows = self.width + 2 * self.halo, range(self.rows)
        inner = rows[1:-1] or rows

        def cells(rows: Iterable[int], columns: Iterable[int]) -> list[int]:
            return [row * self.pitch + column for row, column in product(rows, columns)]

        middle = range(self.halo, across - self.halo)
        sides = cells(inner, [c for c in range(1, across - 1) if c not in middle])
        sides += cells(inner, [0, across - 1])[: -len(sides) % 32]
        first = [*cells(inner, middle), *sorted(sides), *cells(rows, middle)]
        return list(dict.fromkeys(first + cells(rows, range(across))))


def _render(template: str, layout: Layout, word_bytes: int, **context: Any) -> str:
    directions, axes = layout.directions, "xyz" if layout.stencil.dim == 3 else "xz"
    seconds = map("".join, combinations_with_replacement(axes, 2))
    text = (
        _environment()
        .get_template(template)
        .render(
            layout=layout,
            variant=layout.variant,
            stencil=layout.stencil,
            dirs=directions,
            pairs=list(zip(directions[1::2], directions[2::2], strict=True)),
            axes=axes,
            summary=["excess", *(f"j{axis}" for axis in axes), *seconds],
            lanes=layout.lanes,
            half=layout.variant.storage == "fp16",
            scale=SCALES[layout.variant.storage],
            word="uint" if word_bytes == 4 else "ulong",
            **context,
        )
    )
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        neighbour=_neighbour,
        dot=_dot,
        moment=_moment,
        stress_along=_stress_along,
        flux_along=_flux_along,
        fraction=_fraction,
        arrow=lambda d: f"({d.x:2}, {d.y:2}, {d.z:2})",
        SOA_GAP=SOA_GAP,
        SOA_PAGE=SOA_PAGE,
        OUTFLOW_BIT=walls.OUTFLOW_BIT,
        FACES=walls.FACES,
        RULE_SHIFT=walls.RULE_SHIFT,
        WALL=bytes_of_cells.WALL,
        OUTFLOW=bytes_of_cells.OUTFLOW,
    )
    return environment


def _neighbour(d: Direction) -> str:
    """The names of the coordinates of the neighbour along `d`, such as "xp, y0, zm"."""
    return ", ".join(axis + "0pm"[getattr(d, axis)] for axis in "xyz")


def _signed_sum(terms: list[tuple[int, str]]) -> str:
    text = " ".join(f"{'+' if sign > 0 else '-'} {name}" for sign, name in terms if sign)
    return text[2:] if text[0] == "+" else f"-{text[2:]}"


def _dot(d: Direction, vector: str) -> str:
    """The scalar product with a lattice velocity, such as "jx - jz"."""
    return _signed_sum([(getattr(d, axis), vector + axis) for axis in "xyz"])


def _moment(pairs: list[tuple[Direction, Direction]], axes: str) -> str:
    """A first moment such as "x", or a second one such as "xz", from the pairs' sums."""
    part = "odd" if len(axes) == 1 else "even"
    return _signed_sum([(math.prod(getattr(d, a) for a in axes), f"{part}{d.i}") for d, _ in pairs])


def _stress_along(d: Direction) -> str:
    """The two parts of c·S·c for the second moments S: "along = m.xx + m.zz, across = -m.xz"."""
    axes = "".join(axis for axis in "xyz" if getattr(d, axis))
    along = "along = " + " + ".join(f"m.{axis * 2}" for axis in axes)
    sign = math.prod(getattr(d, axis) for axis in axes)
    return along if len(axes) == 1 else f"{along}, across = {_signed_sum([(sign, f'm.{axes}')])}"


def _flux_along(d: Direction, axes: str) -> str:
    """The odd part of a regularised population: the momentum along `d`, and the third moments."""
    moving = [axis for axis in axes if getattr(d, axis)]
    if len(moving) == 2:
        return _signed_sum(
            [(getattr(d, a), f"(m.j{a} + m.{b}{b}{a})") for a, b in (moving, moving[::-1])]
        )
    (a,) = moving
    across = " + ".join(f"m.{b}{b}{a}" for b in axes if b != a)
    return f"m.j{a} - {'0.5f * ' * (len(axes) == 2)}({across})"


def _fraction(weight: float) -> str:
    exact = Fraction(weight).limit_denominator(1000)
    return f"({exact.numerator}.0f / {exact.denominator})"
