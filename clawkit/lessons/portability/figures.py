"""The pictures of lesson 16."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.view.figures.diagrams import (
    BLUE,
    GREEN,
    ORANGE,
    PINK,
    arrow,
    box,
    frame,
    sheet,
)
from clawkit.view.style import COLORS

__all__ = ["compiler_routes"]


def compiler_routes() -> Figure:
    """From OpenCL C to machine code: as source, or through SPIR-V."""
    figure, axes = sheet(9.2, 2.9)
    frame(axes, (0.1, 0.1), (5.2, 2.7), "your machine, ahead of time")
    frame(axes, (5.6, 0.1), (3.5, 2.7), "the user's driver, at run time")
    box(axes, (0.25, 0.3), (1.1, 2.0), ORANGE, "OpenCL C")
    box(axes, (2.1, 0.3), (1.1, 0.6), COLORS[6], "LLVM IR")
    box(axes, (4.1, 0.3), (1.05, 0.6), GREEN, "SPIR-V")
    box(axes, (6.2, 0.3), (1.0, 2.0), BLUE, "compiler")
    box(axes, (7.7, 1.45), (1.25, 0.85), PINK, "PTX", "then NVIDIA\nmachine code")
    box(axes, (7.7, 0.3), (1.25, 0.85), PINK, "machine code", "x86, Arm,\nother GPUs")
    arrow(axes, (1.38, 1.8), (6.17, 1.8), "source: any driver that has a compiler")
    arrow(axes, (1.38, 0.6), (2.07, 0.6), "Clang")
    arrow(axes, (3.23, 0.6), (4.07, 0.6), "llvm-spirv")
    arrow(axes, (5.18, 0.6), (6.17, 0.6), "      some")
    for y in (1.87, 0.72):
        arrow(axes, (7.23, y), (7.67, y))
    return figure
