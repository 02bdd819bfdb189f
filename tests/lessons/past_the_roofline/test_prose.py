"""What lesson 19 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_half_the_bytes_double_the_speed(says, recorded):
    says("The H100 gains about the factor of two that the bytes promise")
    plain, half = (point.timing.mlups for point in recorded("fewer_bytes").points)
    assert half / plain == approx(2, rel=0.1)


def test_the_gains_do_not_multiply(says, recorded):
    says("the two gains do not multiply")
    rate = {
        (point.series, point.x): point.timing.mlups for point in recorded("past_the_roof").points
    }
    product = rate["fp16", "one step"] * rate["fp32", "several steps"] / rate["fp32", "one step"]
    assert rate["fp16", "several steps"] < 0.9 * product


def test_some_loads_should_be_late(says, recorded):
    says("The middle way wins. A few spilled values lose about as much as hiding no load at all")
    none, some, every = (point.timing.mlups for point in recorded("late_loads").points)
    assert some > 1.1 * max(none, every) and none == approx(every, rel=0.2)


def test_moments_are_fastest(says, recorded, roofs):
    says("the solver's fastest kernel in FP32: about three times the roof that we began with")
    bgk, moments = (point.timing.mlups for point in recorded("fewer_numbers").points)
    assert moments > bgk and moments * 152 / 1000 == approx(3 * roofs.gb_per_s, rel=0.1)


def test_roundings_grow_slowly_in_a_vortex(says, recorded):
    says("they grow far more slowly than the count of steps")
    assert all(errors[-1] < 10 * errors[0] for errors in recorded("fp16_error").errors)
