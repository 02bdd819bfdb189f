"""What lesson 15 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_fp64_is_half_as_fast(says, recorded):
    says("The H100 is built for science and keeps a ratio of about two")
    rates = recorded("arithmetic_rate")
    assert rates.at("FP64").seconds / rates.at("FP32").seconds == approx(2, rel=0.15)


def test_fast_math_is_used(says, recorded):
    says("The H100 uses it: there `sin` keeps a small *absolute* error")
    ulps = recorded("function_errors")
    assert ulps["exp"] <= 3 and ulps["sin"] <= 4 and ulps["sin with -cl-fast-relaxed-math"] > 1000


def test_only_the_tree_repeats(says, recorded):
    says("repeatable where float atomics are not")
    assert recorded("repeatability")["tree"] == 1 < recorded("repeatability")["atomics"]
