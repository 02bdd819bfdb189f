"""What lesson 07 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_only_three_queues_overlap(says, recorded):
    says("The queue is in-order, so upload 1 waits too")
    says("a driver may still run everything in turn, as the H100's does here")
    one, two, three, out_of_order = (point.timing.seconds for point in recorded("layouts").points)
    assert (two, out_of_order) == approx((one, one), rel=0.05)
    assert three < 0.85 * one


def test_overlap_does_not_shorten_a_frame(says, recorded):
    says("overlapping copies even slow each other down")
    split = recorded("timelines").split

    def copying(layout):
        return sum(span.seconds for span in split[layout].spans if span.kind == "transfer")

    assert copying("three queues") > copying("one queue")


def test_fusion_gains_but_the_stream_does_not(says, recorded):
    says("The H100 has arithmetic to spare, and gains")
    apart, fused = (point.timing.seconds for point in recorded("fusion").points)
    assert apart > 1.1 * fused
    says("the stream's length hardly changes, because the copies set its pace")
    lines = recorded("timelines")
    assert lines.fused["three queues"].seconds == approx(
        lines.split["three queues"].seconds, rel=0.1
    )
