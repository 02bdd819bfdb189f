"""What lesson 13 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_the_ladder(says, recorded, roofs):
    says("(about 21 on the H100)")
    assert roofs.ridge == approx(21, abs=1)
    rate = {point.x: point.timing.gflop_per_s for point in recorded("ladder").points}
    says("There double buffering adds little")
    assert 1 < rate["double_buffer"] / rate["vectors"] < 1.15
    says("the H100's big gain comes when each value read from local memory is used many times")
    plain, *tiled, blocked = (point.timing.gflop_per_s for point in recorded("tile_sizes").points)
    assert max(tiled) < 1.5 * plain < blocked / 2


def test_the_libraries(says, recorded, roofs):
    rate = {point.x: point.timing.gflop_per_s for point in recorded("against_blas").points}
    says("FP32 cuBLAS reaches about four fifths of it, and our kernel is within a tenth of cuBLAS")
    assert rate["PyTorch"] / roofs.gflop_per_s == approx(0.8, abs=0.05)
    assert rate["clawkit"] == approx(rate["PyTorch"], rel=0.1)
    says("leaves all the others far behind")
    assert rate.pop("PyTorch, TF32") > 3 * max(rate.values())


def test_strassen_needs_a_large_product(says, recorded):
    says("on the H100, only the largest here gains")
    both = recorded("strassen")
    ordinary = [point for point in both.points if point.series == "8 products"]
    gains = [both.at(p.x, "7 products").seconds < p.timing.seconds for p in ordinary]
    assert gains == [False, False, True]
