"""What lesson 18 says about the recorded GPU is what the recording shows."""

from pytest import approx

from clawkit.lessons.vendor_tuned_lbm.figures import vendors_figure


def test_the_toy_wants_full_warps_and_soa(says, recorded):
    says("it wants groups that fill them, and SoA")
    rate = {point.x: point.timing.mlups for point in recorded("own_search").points}
    worse = rate["SoA, width 1, groups of 8"], rate["AoS, width 1, groups of 128"]
    assert rate["SoA, width 1, groups of 128"] > 2 * max(worse)


def test_the_ladder(says, recorded, roofs):
    aos, baseline, in_place = (point.timing.mlups for point in recorded("ladder").points)
    says("the H100's baseline is near the roof already")
    assert baseline * 152 / 1000 > 0.85 * roofs.gb_per_s and in_place == approx(baseline, rel=0.1)
    says("On the H100 it is ruinous")
    assert aos < baseline / 3
    says("**Next to nothing.**")
    assert recorded("padding").at("padded").mlups == approx(
        recorded("padding").at("unpadded").mlups, rel=0.03
    )


def test_the_published_speeds(says):
    says("The speeds span a factor of sixty, and the shares of bandwidth only a factor of two")
    speeds, shares = ([bar.get_width() for bar in axes.patches] for axes in vendors_figure().axes)
    assert (max(speeds) / min(speeds), max(shares) / min(shares)) == approx((60, 2), rel=0.1)
