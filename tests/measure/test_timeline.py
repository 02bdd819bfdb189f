import json
import time

import numpy as np
import pyopencl as cl
import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.measure.timelines import recorder as recorder_module
from clawkit.measure.timelines.recorder import Recorder
from clawkit.measure.timelines.timeline import Span, Timeline, merge_timelines
from clawkit.runtime.buffers import to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.queues import make_queue
from clawkit.view.figures.timeline import plot_timeline, plot_timestamps
from clawkit.view.style import to_png

ORIGIN = Origin("card", "gpu", "platform", "1.0", "2026-01-01")


def made_up(*bars, epoch=0.0):
    spans = tuple(Span("$k_$", lane, "kernel", 0, 0, a, b, "<1>") for lane, a, b in bars)
    return Timeline(ORIGIN, spans, epoch_seconds=epoch)


@pytest.mark.parametrize("timer", ["sound", "wrong", "off"])
def test_a_chain_over_two_queues_is_in_order_on_either_clock(queue, monkeypatch, timer):
    if timer == "wrong":
        monkeypatch.setattr(recorder_module, "event_timer_works", lambda _: False)
    make = cl.CommandQueue if timer == "off" else make_queue
    compute, copy = make(queue.context), make(queue.context)
    spin, state = build_kernel(queue, "bench/spin.cl", "spin"), to_device(queue, np.ones(1, "u4"))
    recorder = Recorder({"compute": compute, "copy": copy})
    start = time.perf_counter()
    with recorder.host("prepare"):
        time.sleep(0.01)
    ran = recorder.add("spin", spin(compute, (1,), (1,), state, np.uint32(2**24)), tag=7)
    compute.flush()
    out = np.empty(1, "u4")
    recorder.add("read", cl.enqueue_copy(copy, out, state, wait_for=[ran], is_blocking=False))
    timeline = recorder.timeline()
    host, kernel, read = timeline.spans
    assert timeline.clock == "wall" or timer == "sound"
    assert timeline.lanes == ["host", "compute", "copy"]
    assert [span.kind for span in timeline.spans] == ["host", "kernel", "transfer"]
    for s in timeline.spans:
        assert 0 <= s.queued_seconds <= s.submitted_seconds <= s.started_seconds <= s.ended_seconds
    assert kernel.tag == "7"
    assert host.ended_seconds < kernel.ended_seconds <= read.ended_seconds
    assert 0.01 < timeline.seconds <= time.perf_counter() - start + 0.01


def test_a_user_event_gets_a_lane_and_a_deadline(queue):
    recorder = Recorder(queue)
    gate = recorder.add("gate", cl.UserEvent(queue.context))
    with pytest.raises(ClawkitError, match="unfinished"):
        recorder.timeline(timeout_seconds=0.02)
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert recorder.timeline().spans[0].ended_seconds >= 0.02
    with pytest.raises(ClawkitError, match="not an event"):
        recorder.add("nothing", None)


def test_busy_and_overlap():
    timeline = made_up(("a", 0, 2), ("b", 1, 3), ("a", 5, 6), ("b", 6, 7))
    assert (timeline.seconds, timeline.busy_seconds, timeline.overlap_seconds) == (7, 5, 1)


def test_perfetto_gets_microseconds_and_no_overlap_within_a_track(tmp_path):
    made_up(("a", 0, 2), ("a", 1, 3), ("b", 1, 2)).save_perfetto(tmp_path / "t.json")
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices = [(names[e["tid"]], e["ts"], e["dur"]) for e in events if e["ph"] == "X"]
    assert slices == [("a", 0, 2e6), ("a (2)", 1e6, 2e6), ("b", 1e6, 1e6)]


def test_merged_timelines_share_an_axis_and_survive_a_file(tmp_path):
    merged = merge_timelines(
        {"x": made_up(("q", 0, 1), epoch=5), "y": made_up(("q", 0, 1), epoch=3)}
    )
    assert [(s.lane, s.started_seconds) for s in merged.spans] == [("x: q", 2), ("y: q", 0)]
    merged.save(tmp_path / "t.json")
    assert Timeline.load(tmp_path / "t.json") == merged


def test_pictures_have_a_lane_for_each_queue_and_take_an_empty_timeline():
    timeline = made_up(("a", 0, 2), ("b", 1, 3))
    figure = plot_timeline(timeline, made_up())
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["a", "b"]
    assert "Recorded" in figure.axes[1].get_title()
    assert to_png(figure) != to_png(plot_timestamps(timeline, made_up()))
