"""What lesson 19 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_half_the_bytes_double_the_speed(says, recorded):
    says("The H100 gains about the factor of two that the bytes promise")
    plain, half = (point.timing.mlups for point in recorded("fewer_bytes").points)
    assert half / plain == approx(2, rel=0.1)


def test_the_gains_multiply(says, recorded):
    says("both together gain about the product of what each gains alone")
    rate = {
        (point.series, point.x): point.timing.mlups for point in recorded("past_the_roof").points
    }
    product = rate["fp16", "one step"] * rate["fp32", "several steps"] / rate["fp32", "one step"]
    assert rate["fp16", "several steps"] == approx(product, rel=0.1)


def test_roundings_grow_slowly_in_a_vortex(says, recorded):
    says("they grow far more slowly than the count of steps")
    assert all(errors[-1] < 10 * errors[0] for errors in recorded("fp16_error").errors)
