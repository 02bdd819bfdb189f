"""`ck.step_through`: one work-group, a line at a time."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np

from clawkit.errors import ClawkitError
from clawkit.profiler.gpus import Gpu, find_gpu
from clawkit.profiler.launching import Prepared, prepared
from clawkit.profiler.stepping import Frame, Trace
from clawkit.runtime.isolation.launch import Size, as_size, by
from clawkit.view.canvas import Canvas
from clawkit.view.html import render
from clawkit.view.profiles.report import shown
from clawkit.view.style import COLORS, MUTED
from clawkit.view.widgets.still_picture import KeptCurrent, widget_bundle

__all__ = ["Stepper", "step_through"]

_BLUE, _ORANGE, _GREEN = COLORS[:3]
_LEFT, _SPAN, _MOST_NUMBERS = 64, 688, 256


class Stepper(KeptCurrent):
    """What `step_through` returns. `slider.value` is the step shown, counted from 1."""

    def __init__(self, launch: Prepared, group: Size, gpu: Gpu, line: int | str | None) -> None:
        self._launch, self._group, self._gpu, self._trace = launch, group, gpu, Trace(launch, group)
        frames = self._trace.frames
        self._numbers = shown({frame.line for frame in frames}, launch.text)
        wanted = [
            n
            for n, text in enumerate(launch.text, 1)
            if n == line or (isinstance(line, str) and line in text)
        ]
        start = next((k for k, frame in enumerate(frames, 1) if frame.line in wanted), 1)
        self.slider = ipywidgets.IntSlider(start, 1, len(frames), description="step")
        self._view = ipywidgets.HTML(self._html())
        self.slider.observe(self._show, "value")
        moves = {
            "Back": lambda at: at - 1,
            "Next line": lambda at: at + 1,
            "Next barrier": self._barrier_after,
        }
        buttons = [ipywidgets.Button(description=name, layout={"width": "auto"}) for name in moves]
        for button, move in zip(buttons, moves.values(), strict=True):
            button.on_click(
                lambda _, move=move: setattr(self.slider, "value", move(self.slider.value))
            )
        controls = ipywidgets.HBox([*buttons, self.slider], layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([controls, self._view]).add_class("clawkit-stepper")

    def _barrier_after(self, step: int) -> int:
        later = (k for k, frame in enumerate(self._trace.frames, 1) if k > step and frame.barrier)
        return next(later, self.slider.max)

    def _show(self, _change: object) -> None:
        self._view.value = self._html()
        self._update_still()

    def _html(self) -> str:
        step, items = self.slider.value, self._trace.group_size
        frame = self._trace.frames[step - 1]
        active, warps = len(frame.active), len(np.unique(frame.active // self._gpu.warp))
        says = (
            f"{active} of {items} work-items have run line {frame.line}, in {warps} "
            f"warp{'s' * (warps > 1)}."
        )
        if frame.barrier and active == items:
            says = f"All {items} work-items meet at the barrier on line {frame.line}."
        elif frame.barrier:
            says = (
                f"Only {active} of {items} work-items reach this barrier. OpenCL does not allow "
                "that."
            )
        return render(
            "notebook/stepper.html",
            title=f"Group {', '.join(map(str, self._group))}, step {step} of {self.slider.max}.",
            says=f"{says} {self._trace.cut_short if step == self.slider.max else ''}",
            rows=[(number, self._launch.text[number - 1]) for number in self._numbers],
            frame=frame,
            picture=_picture(frame, items, self._gpu.warp),
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        text = f"<stepper: {self._launch.program.kernel.name}, {self.slider.max} steps>"
        return widget_bundle(self.widget, text, html=self._view.value)


def _picture(frame: Frame, items: int, warp: int) -> bytes:
    grids = {
        name: (16, 18) if len(c.values) <= _MOST_NUMBERS else (64, 9)
        for name, c in frame.memory.items()
    }
    warps, seat = -(-items // warp), _SPAN / warp
    heights = [
        26 + high * math.ceil(len(frame.memory[n].values) / across)
        for n, (across, high) in grids.items()
    ]
    canvas, top = Canvas(_LEFT + _SPAN + 8, 30 + 14 * warps + sum(heights)), 22 + 14 * warps
    heading = "green: at the barrier" if frame.barrier else "blue: active"
    canvas.text((_LEFT, 10), f"Work-items ({heading})", "lm", MUTED, 11)
    active = set(frame.active.tolist())
    for row in range(warps):
        canvas.text((4, 28 + 14 * row), f"warp {row}", "lm", MUTED, 11)
    for item in range(items):
        fill = (_GREEN if frame.barrier else _BLUE) if item in active else "#e4e4e4"
        canvas.box((_LEFT + item % warp * seat, 22 + item // warp * 14), (seat - 3, 11), fill)
    for (name, cells), height in zip(frame.memory.items(), heights, strict=True):
        (across, high), wide = grids[name], _SPAN / grids[name][0]
        read, written = (frame.used.get((name, kind), set()) for kind in ("load", "store"))
        legend = "orange: just written; blue: just read; blank: never written"
        canvas.text((_LEFT, top + 14), f"local {name} ({legend})", "lm", MUTED, 11)
        for index, (value, known) in enumerate(
            zip(cells.values.tolist(), cells.known, strict=True)
        ):
            x, y = _LEFT + index % across * wide, top + 26 + index // across * high
            fill = (
                "#f5bf96"
                if index in written
                else "#b5d8ee"
                if index in read
                else "#e4e4e4"
                if known
                else "#f8f8f8"
            )
            canvas.box((x, y), (wide - 2, high - 2), fill)
            if index % across == 0:
                canvas.text((_LEFT - 6, y + high / 2), str(index), "rm", MUTED, 9)
            if known and across == 16:
                label = f"{value:.4g}" if 0.1 <= abs(value) < 1e4 else f"{value:.1g}"
                canvas.text((x + wide / 2 - 1, y + 8), label, size=10)
        top += height
    return canvas.png(colours=32)


def step_through(
    source: str | Path,
    global_size: int | Sequence[int],
    local_size: int | Sequence[int] | None,
    *arguments: Any,
    name: str | None = None,
    defines: Mapping[str, object] | None = None,
    options: Sequence[str] = (),
    gpu: str | Path | Gpu = "h100",
    group: int | Sequence[int] | None = None,
    line: int | str | None = None,
) -> Stepper:
    """Go through one work-group line by line, with its active work-items and its local memory.

    It takes what `profile` takes. `group` is the group's ID, by default the first, and the stepper
    opens where `line`, a number or some of its text, first runs. All work-items move together,
    which is one order that OpenCL allows: a missing barrier does no harm here, and `run_kernel`
    finds it.
    """
    model = find_gpu(gpu)
    launch = prepared(
        source, global_size, local_size, arguments, name, defines, options, model, False
    )
    grid = launch.shape.grid
    chosen = (0,) * len(grid) if group is None else as_size(group)
    if len(chosen) != len(grid) or not all(0 <= k < n for k, n in zip(chosen, grid, strict=True)):
        raise ClawkitError(
            f"There is no group {group} among the {by(grid)}.",
            "Give one ID for each dimension, from 0.",
        )
    return Stepper(launch, chosen, model, line)
