"""What lesson 10 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_latency_is_long_and_hidden(says, recorded):
    says("about 20 ns for its nearest cache")
    assert recorded("latency").at(4096).seconds == approx(20e-9, rel=0.15)
    says("the cost of a load falls about a hundredfold")
    crowd = recorded("occupancy")
    assert crowd.at(1).seconds / crowd.at(1024).seconds == approx(100, rel=0.3)


def test_the_register_cliff(says, recorded):
    says("The H100 falls off a cliff between 192 and 384")
    few, many, too_many = (point.timing.gflop_per_s for point in recorded("registers").points)
    assert many == approx(few, rel=0.15) and too_many < many / 5


def test_vectors(says, recorded, roofs):
    says("It gains about a third from `float4`")
    says("loses that again at `float16`")
    rate = {point.x: point.timing.gb_per_s for point in recorded("vector_width").points}
    assert (rate[4] / rate[1], rate[16] / rate[1]) == approx((4 / 3, 1), abs=0.1)
    says("waiting for memory here, with most of its arithmetic idle")
    assert rate[4] * 32 / 8 < roofs.gflop_per_s / 2


def test_strides(says, recorded):
    says("falls steeply up to stride 16, where a load has 64 bytes to itself, and more slowly")
    rate = {point.x: point.timing.gb_per_s for point in recorded("coalescing").points}
    assert rate[4] / rate[16] > 3 and 1 < rate[16] / rate[64] < 1.6
    says("The H100 levels off at 32, and odd strides cost it nothing")
    time = {point.x: point.timing.seconds for point in recorded("banks").points}
    assert (time[32] / time[16], time[64] / time[32], time[33] / time[1]) == approx(
        (2, 1, 1), rel=0.1
    )
