"""What lesson 00 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_the_device_wins_the_first_contest_and_loses_on_a_small_picture(says, recorded):
    first, sizes = recorded("first_contest"), recorded("picture_sizes")
    assert first.at("NumPy").seconds > 3 * first.at("device").seconds
    says("Even the H100 loses on a small picture")
    assert sizes.at(64, "device").seconds > sizes.at(64, "NumPy").seconds
    says("It is nearly flat: a trip through the driver has a fixed price")
    assert sizes.at(1024, "device").seconds == approx(sizes.at(64, "device").seconds, rel=0.3)


def test_the_kernel_outlasts_the_copies_only_with_many_lamps(says, recorded):
    says("the H100 needs hundreds of lamps before its kernel outlasts the copies")
    parts = recorded("kernel_and_copies")
    assert parts.at(64, "kernel").seconds < parts.at(64, "copies").seconds
    assert parts.at(1024, "kernel").seconds > parts.at(1024, "copies").seconds
