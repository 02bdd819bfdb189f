"""Two views for debugging: memory that grows, and time spent waiting against time spent running."""

from __future__ import annotations

from statistics import median

from matplotlib.figure import Figure

from clawkit.errors import ClawkitError
from clawkit.lessons.debugging.ledger import BufferLedger
from clawkit.measure.timelines.timeline import Timeline
from clawkit.measure.timing import format_seconds
from clawkit.view.style import new_figure, plain
from clawkit.view.tables import Table, table

__all__ = ["delay_table", "plot_growth"]


def plot_growth(ledger: BufferLedger, step: str = "frame") -> Figure:
    """Live bytes at each of the ledger's marks: a line for each of the eight largest owners."""
    marks, growth = list(ledger.marks), ledger.growth()
    if not marks:
        raise ClawkitError("The ledger has no marks.", "Call its mark() once in each iteration.")
    owners = dict.fromkeys(owner for mark in marks for owner in mark)
    curves = {owner: [mark.get(owner, 0) for mark in marks] for owner in owners}
    largest = sorted(curves, key=lambda owner: -max(curves[owner]))[:8]
    peak = max(curves[largest[0]]) if largest else 0
    unit, size = ("MiB", 2**20) if peak >= 2**20 else ("KiB", 2**10)
    figure, axes = new_figure()
    for owner in largest:
        trend = f"grows {growth[owner] / 1024:,.1f} KiB a {step}" if owner in growth else "steady"
        axes.plot([n / size for n in curves[owner]], label=plain(f"made in {owner}: {trend}"))
    axes.set(xlabel=plain(step), ylabel=f"live buffers ({unit})", ylim=(0, None))
    axes.grid()
    if largest:
        axes.legend(loc="upper left")
    return figure


def delay_table(timeline: Timeline) -> Table:
    """For each name in a timeline, the medians of its host delay and of its device time."""
    rows = []
    for name in dict.fromkeys(span.name for span in timeline.spans if span.kind != "host"):
        spans = [span for span in timeline.spans if span.name == name]
        parts = [
            median(span.submitted_seconds - span.queued_seconds for span in spans),
            median(span.started_seconds - span.submitted_seconds for span in spans),
            median(span.delay_seconds for span in spans),
            median(span.seconds for span in spans),
        ]
        rows.append([name, len(spans), *map(format_seconds, parts)])
    header = ["command", "runs", "queued → submitted", "submitted → started"]
    caption = f"Medians on {timeline.origin.device} ({timeline.clock} clock)"
    return table([*header, "host delay (both)", "device time"], rows, caption)
