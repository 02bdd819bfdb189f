"""Pictures of flows: quick frames for animation, and figures with axes."""

from __future__ import annotations

from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from clawkit.lbm.physics.stencil import D2Q9, D3Q19
from clawkit.view.style import COLORS, MUTED, new_figure, plain

__all__ = ["draw_flow", "stencil_figure"]

_SOLID_GREY = (70, 70, 70)


def vorticity(velocity: np.ndarray, dx: float = 1.0) -> np.ndarray:
    """How fast a plane flow `[y, x, component]` spins at each cell; positive is anticlockwise."""
    if min(velocity.shape[:2]) < 2:
        return np.zeros(velocity.shape[:2])
    return np.gradient(velocity[..., 1], dx, axis=1) - np.gradient(velocity[..., 0], dx, axis=0)


def frame(values: np.ndarray, solid: np.ndarray, limit: float, width: int = 768) -> Image.Image:
    """Values between -limit and limit as a palette picture, y upwards. It takes a millisecond."""
    ny, nx = values.shape
    scale = width / max(nx, 1.5 * ny)
    size = (max(1, round(nx * scale)), max(1, round(ny * scale)))

    def resized(field: np.ndarray) -> np.ndarray:
        picture = Image.fromarray(np.ascontiguousarray(field[::-1], np.float32))
        return np.asarray(picture.resize(size, Image.Resampling.BILINEAR))

    shades = resized((values / limit).clip(-1, 1) * 127 + 127.5).astype(np.uint8)
    shades[resized(solid) > 0.5] = 255
    picture = Image.fromarray(shades)
    picture.putpalette(_palette())
    return picture


@cache
def _palette() -> bytes:
    colours = mpl.colormaps["RdBu_r"](np.linspace(0, 1, 255), bytes=True)[:, :3]
    return colours.tobytes() + bytes(_SOLID_GREY)


def flow_figure(
    velocity: np.ndarray, solid: np.ndarray | None = None, dx: float = 1.0, title: str = ""
) -> Figure:
    """Speed and streamlines of a plane flow `[y, x, component]`, both in the flow's own units."""
    ny, nx = velocity.shape[:2]
    figure, axes = new_figure(size=(9, 2.9) if nx > 2 * ny else (5.4, 4.4))
    draw_flow(axes, velocity, solid, dx)
    axes.set_title(plain(title))
    return figure


def draw_flow(
    axes: Any, velocity: np.ndarray, solid: np.ndarray | None = None, dx: float = 1.0
) -> None:
    """`flow_figure`, on axes of your own."""
    ny, nx = velocity.shape[:2]
    solid = np.zeros((ny, nx), bool) if solid is None else solid
    speed = np.ma.masked_array(np.linalg.norm(velocity, axis=-1), solid)
    colours = mpl.colormaps["viridis"].with_extremes(bad="0.8")
    image = axes.imshow(speed, colours, origin="lower", extent=(0, nx * dx, 0, ny * dx), vmin=0)
    if min(nx, ny) > 1:
        x, y = ((np.arange(n) + 0.5) * dx for n in (nx, ny))
        u, v = (np.ma.masked_array(velocity[..., k], solid) for k in (0, 1))
        axes.streamplot(x, y, u, v, color="white", linewidth=0.5, arrowsize=0.6, density=0.9)
    axes.set(xlabel="x / L", ylabel="y / L", xlim=(0, nx * dx), ylim=(0, ny * dx))
    wide = nx > 2 * ny
    axes.figure.colorbar(image, label="speed / U", shrink=0.6 if wide else 0.9, pad=0.02)


def stencil_figure() -> Figure:
    """The velocities of D2Q9 and D3Q19, coloured by weight."""
    figure, panels = new_figure(1, 2, (7.5, 3.3))
    # An oblique projection, in which no two of the 19 arrows coincide.
    projection = np.array([[1, 0], [0, 1], [0.42, 0.27]])
    for axes, stencil in zip(panels, (D2Q9, D3Q19), strict=True):
        flat = projection[: stencil.dim]
        corners = 2 * np.array(list(np.ndindex(*[2] * stencil.dim))) - 1
        for a in corners:
            for b in corners[np.abs(corners - a).sum(1) == 2]:
                axes.plot(*(np.array([a, b]) @ flat).T, color="0.85", linewidth=0.8, zorder=0)
        for i, c in enumerate(np.array(stencil.velocities)):
            tip, colour = c @ flat, COLORS[np.abs(c).sum()]
            if i:
                arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 4, "shrinkB": 0}
                axes.annotate("", tip, (0, 0), arrowprops=arrow)
            if stencil.dim == 2:
                axes.text(*(1.14 * tip if i else (0.1, 0.24)), str(i), ha="center", va="center")
        weights = list(dict.fromkeys(stencil.weights))
        for colour, weight in zip(COLORS, weights, strict=False):
            share = "4/9" if weight > 0.4 else f"1/{round(1 / weight)}"
            axes.plot([], [], "s", color=colour, label=f"{stencil.weights.count(weight)} × {share}")
        axes.plot(0, 0, "o", color=COLORS[0])
        axes.legend(
            title="weights", loc="center left", bbox_to_anchor=(0.97, 0.5), labelcolor=MUTED
        )
        axes.set(title=stencil.name, aspect="equal", xlim=(-1.5, 1.5), ylim=(-1.4, 1.4))
        axes.set_axis_off()
    return figure
