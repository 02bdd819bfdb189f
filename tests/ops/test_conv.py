import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit.errors import ClawkitError
from clawkit.ops.job import Job
from clawkit.ops.matrix.conv import CONV3X3_BN_RELU, Conv2D, conv2d

RUNGS = [rung.name for rung in Conv2D.rungs]
ANY_FILTER = [name for name in RUNGS if not name.startswith("winograd")]
sample = CONV3X3_BN_RELU.sample


def assert_right(queue, operator, arrays, rung, config=None):
    job = Job(queue, operator, *arrays)
    assert job.error(job.run(rung, config), rung) <= 1, ([a.shape for a in arrays], config)


def test_the_reference_is_the_definition(rng):
    x, w, gamma, beta, mean, variance = arrays = sample(rng, (2, 3, 7, 6, 4, 3, 2))
    padded = np.pad(x.astype(float), ((0, 0), (0, 0), (2, 2), (1, 1)))
    expected = np.empty((2, 4, 5, 3))
    for n, f, p, q in np.ndindex(expected.shape):
        total = (padded[n, :, 2 * p : 2 * p + 3, 3 * q : 3 * q + 2] * w[f]).sum()
        normal = (total - mean[f]) / np.sqrt(float(variance[f]) + 0.25)
        expected[n, f, p, q] = max(gamma[f] * normal + beta[f], 0)
    assert np.allclose(Conv2D((2, 3), (2, 1), relu=True, eps=0.25).reference(arrays), expected)


@pytest.mark.parametrize("rung", RUNGS)
def test_3x3_agrees_with_float64(queue, rng, rung):
    shapes = [(1, 1, 3, 3, 1), (2, 5, 11, 9, 19), (3, 17, 8, 12, 16), (1, 2, 3, 35, 33)]
    for shape, (padding, relu, count) in itertools.product(
        shapes, [(1, True, 6), (0, False, 2), ((3, 0), False, 6), (1, True, 2)]
    ):
        assert_right(queue, Conv2D(1, padding, relu), sample(rng, shape)[:count], rung)
    assert_right(queue, CONV3X3_BN_RELU, sample(rng, (1, 1, 1, 1, 1)), rung)


@pytest.mark.parametrize("rung", ["im2col", "fused"])
def test_an_oblong_filter_with_strides(queue, rng, rung):
    assert_right(queue, Conv2D((2, 3), (1, 2)), sample(rng, (2, 3, 13, 11, 5, 4, 2))[:2], rung)


@pytest.mark.full
@pytest.mark.parametrize("rung", ANY_FILTER)
@pytest.mark.parametrize(
    ("taps", "stride"), [((1, 1), 1), ((1, 1), 2), ((3, 3), 2), ((7, 7), 2), ((11, 9), (4, 1))]
)
def test_a_grid_of_filters_and_strides(queue, rng, rung, taps, stride):
    for padding, shape in itertools.product((0, 3), [(1, 1, 11, 11, 1), (2, 7, 23, 30, 35)]):
        assert_right(queue, Conv2D(stride, padding, True), sample(rng, (*shape, *taps)), rung)


@pytest.mark.full
@pytest.mark.parametrize("rung", Conv2D.rungs, ids=RUNGS)
def test_every_configuration_on_a_real_layer(queue, rng, rung):
    arrays = sample(rng, (2, 64, 56, 56, 64))
    for config in rung.configs(Job(queue, CONV3X3_BN_RELU, *arrays)):
        assert_right(queue, CONV3X3_BN_RELU, arrays, rung.name, config)


@pytest.mark.parametrize("rung", RUNGS)
def test_hard_inputs(queue, rng, rung):
    x, w, gamma, beta, _, variance = arrays = sample(rng, (2, 6, 10, 14, 5))
    offset = (x / 100 + 1000, w, gamma, beta, 1000 * w.sum((1, 2, 3)), variance / 10_000)
    assert_right(queue, Conv2D(), offset, rung)
    views = (x[::-1, ::2, :, ::2], w.transpose(0, 1, 3, 2)[:, ::2], *(v[::-1] for v in arrays[2:]))
    assert_right(queue, CONV3X3_BN_RELU, views, rung)


@pytest.mark.parametrize("rung", [*ANY_FILTER, None])
def test_a_nan_reaches_its_own_outputs_through_relu_and_no_others(queue, rng, rung):
    x, w, *statistics = sample(rng, (2, 16, 12, 12, 4))
    x[1, 2, 5, 6] = np.nan
    y = conv2d(queue, x, w, padding=1, batch_norm=statistics, relu=True, rung=rung)
    expected = np.zeros(y.shape, bool)
    expected[1, :, 4:7, 5:8] = True
    assert np.array_equal(np.isnan(y), expected)


@pytest.mark.parametrize("rung", ["direct", "winograd4"])
def test_the_tolerance_refuses_a_lost_tap(queue, rng, rung):
    x, w = sample(rng, (1, 64, 12, 12, 8))[:2]
    short = w.copy()
    short[:, -1, -1, -1] = 0
    assert Job(queue, Conv2D(), x, w).error(Conv2D().with_numpy((x, short)), rung) > 1


@given(st.tuples(*(st.integers(1, most) for most in (3, 24, 14, 14, 20))), st.integers(1, 2))
def test_the_default_choice_takes_any_shape(queue, shape, padding):
    x, w = sample(np.random.default_rng(shape), shape)[:2]
    expected = Conv2D(padding=padding).reference((x, w))
    assert np.allclose(conv2d(queue, x, w, padding=padding), expected, atol=1e-4)


X, W, VECTOR = np.ones((1, 2, 4, 4), "f4"), np.ones((3, 2, 3, 3), "f4"), np.ones(3, "f4")


@pytest.mark.parametrize(
    ("x", "w", "options", "message"),
    [
        (X[0], W, {}, "4 dimensions"),
        (X.astype(float), W, {}, "float64"),
        (X, W[:, :1], {}, r"call for \(3, 2, 3, 3\)"),
        (X[:, :, :2], W, {}, "does not fit"),
        (X[:0], W, {}, "0 elements"),
        (X, W, {"stride": 0}, "stride"),
        (X, W, {"stride": 1.5}, "stride"),
        (X, W, {"padding": "same"}, "padding"),
        (X, W, {"padding": (1, 1, 1)}, "padding"),
        (X, W, {"padding": 30_000}, "elements"),
        (X, W, {"eps": -1}, "eps"),
        (X, W, {"batch_norm": True}, "batch_norm"),
        (X, W, {"batch_norm": [VECTOR] * 3}, "gamma, beta, mean and variance"),
        (X, W, {"batch_norm": [VECTOR] * 3 + [VECTOR[1:]]}, "variance has shape"),
        (X, W, {"stride": 2, "rung": "winograd2"}, "does not suit"),
        (X, W, {"rung": "fft"}, "no rung"),
    ],
)
def test_bad_inputs_are_named(queue, x, w, options, message):
    with pytest.raises(ClawkitError, match=message):
        conv2d(queue, x, w, **options)
