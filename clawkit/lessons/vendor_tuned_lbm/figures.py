"""Lesson 18's pictures: streaming in place, the search, and other vendors."""

from __future__ import annotations

import csv
import difflib
import textwrap

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clawkit import paths
from clawkit.lbm.generation.generator import generate
from clawkit.lbm.generation.variant import Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.tuning.profiles import PROFILES
from clawkit.measure.tuning import Tuning
from clawkit.view.figures.sweeps import origin_label
from clawkit.view.html import fragment
from clawkit.view.style import COLORS, LIVE, MUTED, RECORDED, new_figure
from clawkit.view.tables import table
from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["compare_profiles", "in_place_diagram", "search_figure", "vendors_figure"]

_PALE = "#E6E9EC"


def _box(axes: Axes, x: float, y: float, text: str, color: str) -> None:
    style = {"boxstyle": "square,pad=0.45", "facecolor": color, "edgecolor": "none"}
    ink = "black" if color == _PALE else "white"
    axes.text(x, y, text, ha="center", va="center", color=ink, bbox=style, family="monospace")


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    style = {"arrowstyle": "->", "color": MUTED, "shrinkA": 13, "shrinkB": 13}
    axes.annotate("", end, start, arrowprops=style)


def in_place_diagram() -> Figure:
    """The slots that one cell reads and writes in each step of the AA pattern, in one dimension."""
    figure, panels = new_figure(1, 2, (9.2, 3.0))
    steps = {
        "First step: exchange with the neighbours": (1, 4),
        "Second step: stay at home": (2, 3),
    }
    for axes, (title, slots) in zip(panels, steps.items(), strict=True):
        places = [slot + 0.5 * (slot // 2) for slot in range(6)]
        for row, colors in ((0, (LIVE, RECORDED)), (2, (RECORDED, LIVE))):
            for slot, x in enumerate(places):
                used = slot in slots
                mark = ("→" if colors[slots.index(slot)] == LIVE else "←") if used else " "
                _box(axes, x, row, f" {mark} ", colors[slots.index(slot)] if used else _PALE)
        axes.text(3, 1, "collide", ha="center", va="center")
        for slot in slots:
            _arrow(axes, (places[slot], 0), (3, 1))
            _arrow(axes, (3, 1), (places[slot], 2))
        axes.set(xlim=(-0.6, 6.6), ylim=(2.4, -0.4), title=title)
        axes.set_xticks([0.5, 3, 5.5], ["left cell's slots", "this cell's", "right cell's"])
        axes.set_yticks([0, 2], ["reads", "writes"])
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    return figure


def search_figure(live: Tuning, recorded: Tuning) -> Figure:
    """Every trial of two searches, in the order tried, with the winner in colour."""
    rows = max(len(live.trials), len(recorded.trials))
    figure, panels = new_figure(1, 2, (9.6, 1.3 + 0.48 * rows))
    for axes, tuning, color in zip(panels, (live, recorded), (LIVE, RECORDED), strict=True):
        for row, trial in enumerate(tuning.trials):
            mlups = trial.timing.mlups if trial.timing else 0
            bar = axes.barh(row, mlups, 0.4, color=color if trial is tuning.best else "#B9C0C7")
            axes.bar_label(bar, [f"{mlups:,.0f}" if mlups else "rejected"], padding=3, fontsize=8)
            name = textwrap.shorten(str(Variant.from_dict(trial.config)), 76, placeholder="…")
            axes.text(0, row - 0.25, f" {name}", fontsize=8, va="bottom")
        axes.set(yticks=[], ylim=(rows - 0.5, -0.8), xlabel="MLUPS")
        axes.margins(x=0.15)
        axes.set_title(origin_label(tuning.origin, recorded=tuning is recorded))
    return figure


def vendors_figure() -> Figure:
    """Published speeds of one solver on four vendors' GPUs, against their bandwidth."""
    lines = (paths.DATA / "cfd" / "published_lbm_speeds.csv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    figure, panels = new_figure(1, 2, (9.2, 3.8), sharey=True)
    vendors = list(dict.fromkeys(row["vendor"] for row in rows))
    names = [f"{row['vendor']} {row['device']}" for row in rows]
    colors = [COLORS[vendors.index(row["vendor"])] for row in rows]
    mlups, gb_per_s = (np.array([float(r[k]) for r in rows]) for k in ("fp32_mlups", "gb_per_s"))
    shares = 100 * mlups * 153 / 1000 / gb_per_s
    labels = "MLUPS, D3Q19 in FP32", "share of data-sheet bandwidth (%)"
    for axes, values, label in zip(panels, (mlups, shares), labels, strict=True):
        axes.bar_label(axes.barh(names, values, color=colors), fmt="{:,.0f}", padding=3, size=8)
        axes.set_xlabel(label)
        axes.margins(x=0.15)
    panels[0].invert_yaxis()
    figure.suptitle("Published: FluidX3D's README, commit 8986874", fontsize=10)
    return figure


class _ProfileComparison:
    def __init__(self, problem: Problem) -> None:
        self._sources = {name: generate(problem, p.guess) for name, p in PROFILES.items()}
        names = list(PROFILES)
        self.controls = {
            side: ipywidgets.Dropdown(options=names, value=name, description=side)
            for side, name in zip(("left", "right"), names, strict=False)
        }
        self.view = ipywidgets.HTML(self._html())
        for control in self.controls.values():
            control.observe(lambda _: setattr(self.view, "value", self._html()), "value")
        self.widget = ipywidgets.VBox([ipywidgets.HBox(list(self.controls.values())), self.view])

    def _html(self) -> str:
        names = [control.value for control in self.controls.values()]
        left, right = ([s.strip() for s in self._sources[name].splitlines()] for name in names)
        rows = [[PROFILES[name].reason for name in names]]
        for kind, a, b, c, d in difflib.SequenceMatcher(None, left, right).get_opcodes():
            for k in range(0 if kind == "equal" else max(b - a, d - c)):
                rows.append([left[a + k] if a + k < b else "", right[c + k] if c + k < d else ""])
        return fragment(
            '<div class="jp-RenderedHTMLCommon" style="max-height:24em;overflow:auto;'
            'font:12px/1.35 monospace">{% include "notebook/table.html" %}</div>',
            table=table(names, rows, f"Lines that differ: {len(rows) - 1}"),
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return widget_bundle(self.widget, "<two profiles' sources>", html=self.view.value)


def compare_profiles(problem: Problem) -> _ProfileComparison:
    """Pick two vendors' profiles, and see the lines in which their generated kernels differ."""
    return _ProfileComparison(problem)
