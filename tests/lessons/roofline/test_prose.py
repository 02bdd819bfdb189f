"""What lesson 11 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_the_ridges(says, recorded, roofs):
    says("about 20 FLOPs for each *byte* that it moves, over 70 for each `float`")
    assert roofs.ridge == approx(20, rel=0.15) and 4 * roofs.ridge > 70
    says("several thousand or more from an ordinary, pageable array, and still over a thousand")
    slopes = recorded("other_roofs")
    assert (
        roofs.gflop_per_s / slopes["upload"]
        > 3000
        > roofs.gflop_per_s / slopes["pinned upload"]
        > 1000
    )


def test_arithmetic_is_free_on_the_slope_only(says, recorded):
    says("On the slope, more arithmetic is **free**")
    says("Past the ridge every further FLOP costs time")
    rate = {point.x: point.timing.gb_per_s for point in recorded("intensity_sweep").points}
    assert (rate[1] / rate[4], rate[256] / rate[1024]) == approx((1, 4), rel=0.1)
