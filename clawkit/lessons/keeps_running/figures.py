"""The pictures of lesson 09."""

from __future__ import annotations

from matplotlib.figure import Figure

from clawkit.video.soak import Soak
from clawkit.view.figures.diagrams import BLUE, GREEN, ORANGE, RED, graph
from clawkit.view.style import COLORS, new_figure

__all__ = ["plot_soak", "supervision_diagram"]


def supervision_diagram() -> Figure:
    """The two processes, and where each of the seven rules lives."""
    figure, axes = new_figure(size=(9.6, 2.9))
    supervisor = "SUPERVISOR: owns the state\n\n1  rebuild and resume\n4  watchdog\n7  trace file"
    worker = "WORKER: may die at any time\n\n6  allow-list\n5  measured transfers\n2  buffer pool"
    boxes = {
        "supervisor": (0.0, 1.0, supervisor, BLUE),
        "worker": (2.0, 1.0, f"{worker}\n3  event window", RED),
        "device": (3.3, 1.0, "driver\nand device", ORANGE),
        "shared": (
            1.0,
            0.0,
            "shared memory: the unfinished frames, and the last finished one",
            GREEN,
        ),
    }
    arrows = [("supervisor", "worker", "calls with a deadline"), ("worker", "device", "queues")]
    graph(axes, boxes, [*arrows, ("supervisor", "shared", ""), ("worker", "shared", "")])
    axes.set(xlim=(-0.6, 3.7), ylim=(-0.2, 1.5))
    return figure


def plot_soak(result: Soak) -> Figure:
    """Frames delivered over time with each fault marked, and memory over the frames."""
    figure, (progress, memory) = new_figure(1, 2, (9.6, 3.2))
    frames = [sample.frame for sample in result.memory]
    progress.plot([sample.seconds for sample in result.memory], frames, color="black")
    for color, kind in zip(COLORS[1:], result.faults_by_kind, strict=False):
        moments = [frame for frame, fault in result.faults if fault == kind]
        progress.hlines(moments, 0, result.seconds, color, "dashed", lw=1, label=kind)
    progress.set(xlabel="time (s)", ylabel="frames delivered", title="Progress, and the faults")
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 4}
    if result.faults:
        progress.legend(**below)
    for name in ("supervisor", "worker", "pool"):
        mebibytes = [getattr(sample, f"{name}_bytes") / 2**20 for sample in result.memory]
        memory.plot(frames, mebibytes, label=name)
    memory.set(xlabel="frames delivered", ylabel="memory (MiB)", title="Memory", ylim=(0, None))
    memory.legend(**below)
    return figure
