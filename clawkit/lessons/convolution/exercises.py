"""Convolution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clawkit.learn.spec import Case, HostExercise, KernelExercise, Out, expect


def _either_sign(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Nothing near zero, so that every lost term shows."""
    return (rng.choice([-1, 1], shape) * rng.uniform(0.5, 2, shape)).astype(np.float32)


def _filtered(image: np.ndarray, w: np.ndarray, stride: int, mode: Any = "constant") -> np.ndarray:
    patches = sliding_window_view(np.pad(image.astype(float), 1, mode), (3, 3))
    return np.tensordot(patches[::stride, ::stride], w, 2)


def padded_conv_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, 1, (1, 1)), (5, 7, 1, (4, 2)), (8, 5, 2, (4, 4)), (7, 13, 3, (2, 2))]
    shapes += [(1, 6, 2, (2, 2)), (6, 1, 1, (2, 4)), (3, 11, 5, (2, 2))]
    for height, width, stride, group in [*shapes, (9, 17, 1, (8, 8)), (301, 257, 2, (16, 4))]:
        x, w = _either_sign(rng, height, width), _either_sign(rng, 3, 3)
        expected = _filtered(x, w, stride)
        mistakes = {
            "The border repeats the edge pixels; it should be zero.": (
                _filtered(x, w, stride, "edge")
            ),
            "The filter's rows and columns have changed places.": _filtered(x, w.T, stride),
            "The filter is flipped; a network applies it as it lies.": (
                _filtered(x, w[::-1, ::-1], stride)
            ),
        }
        out = Out(expected, atol=1e-4, mistakes=mistakes)
        sizes = {"H": height, "W": width, "stride": stride}
        yield Case({"x": x, "w": w, "y": out, **sizes}, expected.shape[::-1], group)


def check_fold(fold: Callable[..., Any], _queue: object, rng: np.random.Generator) -> None:
    layers = [((3, 3, 3, 3), 1e-5), ((5, 2, 1, 7), 0.1), ((1, 4, 3, 3), 1e-3), ((4, 1, 1, 1), 0.5)]
    for (filters, *taps), eps in layers:
        w = _either_sign(rng, filters, *taps).astype(float)
        beta, mean = _either_sign(rng, 2, filters).astype(float)
        gamma = rng.uniform(0.5, 2, filters) * np.resize([-1, 1, 1, 0], filters)
        variance = rng.uniform(0.5, 2, filters) * (np.arange(filters) != 1)
        given = [array.copy() for array in (w, gamma, beta, mean, variance)]
        with np.errstate(all="ignore"):
            answer = fold(*given, eps)
        expect(isinstance(answer, tuple | list) and len(answer) == 2, "Return (weights, bias).")
        weights, bias = map(np.asarray, answer)
        unchanged = map(np.array_equal, given, (w, gamma, beta, mean, variance))
        expect(all(unchanged), "The caller's arrays were changed: make new ones.")
        expect(
            (weights.shape, bias.shape) == (w.shape, (filters,)),
            f"The shapes are {weights.shape} and {bias.shape}, not {w.shape} and {(filters,)}.",
        )
        expect(
            not np.isinf(weights[variance == 0]).any(),
            "A filter whose variance is zero gets infinite weights: that is what eps is for.",
        )
        patches = rng.standard_normal((20, *taps))
        scale = gamma / np.sqrt(variance + eps)
        sums, folded = (np.tensordot(patches, v, ([1, 2, 3], [1, 2, 3])) for v in (w, weights))
        expect(
            np.allclose(folded, sums * scale, atol=1e-3),
            "The weights are wrong. Each filter needs its own gamma / sqrt(variance + eps), "
            "along the first axis.",
        )
        cause = ": the mean is scaled too" if np.allclose(bias, beta - mean) else ""
        expect(
            np.allclose(folded + bias, (sums - mean) * scale + beta, atol=1e-3),
            f"The weights are right and the bias is not{cause}.",
        )


def winograd_pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, 1), (1, 2, 4), (3, 8, 4), (5, 13, 4), (2, 65, 32), (7, 50_001, 64)]
    for channels, n, group in shapes:
        x = _either_sign(rng, channels, n + 2)
        g0, g1, g2 = g = _either_sign(rng, 3, channels).astype(float)
        u = np.stack([g0, (g0 + g1 + g2) / 2, (g0 - g1 + g2) / 2, g2], 1).astype(np.float32)
        each = np.einsum("cns,sc->cn", sliding_window_view(x, 3, axis=1), g)
        mistakes = {"Only the last channel counts: add the channels up.": each[-1]}
        out = Out(each.sum(0), atol=1e-4, mistakes=mistakes)
        yield Case({"x": x, "u": u, "y": out, "C": channels, "n": n}, (n + 1) // 2, group)


EXERCISES = [
    KernelExercise(
        name="padded_conv",
        title="A border that is not there",
        task="Apply the 3 x 3 filter `w` to the H x W image `x`, with one pixel of zero padding "
        "and a step of `stride`. Output (p, q) is centred on pixel (p * stride, q * stride). The "
        "stub works out the output's size, P x Q; the range is rounded up from (Q, P).",
        hints=[
            "Tap (r, s), with weight `w[3 * r + s]`, lies over row `p * stride + r - 1` and column "
            "`q * stride + s - 1`.",
            "Skip a tap that lies outside the image. Test the row and the column separately.",
        ],
        reasoning="Padding costs no memory if the kernel simply leaves those taps out. A test on "
        "the flat index is not enough: column -1 of one row is the last pixel of the row above, a "
        "legal address with the wrong value.",
        cases=padded_conv_cases,
    ),
    HostExercise(
        name="fold_batch_norm",
        title="Fusion without a kernel",
        task="Return `(weights, bias)` such that a convolution with `weights`, plus `bias`, equals "
        "a convolution with `w` followed by `gamma * (y - mean) / sqrt(variance + eps) + beta`. "
        "`w` is (F, C, R, S), and the others have one value for each filter.",
        hints=[
            "Write the normalisation as `y * scale + shift`.",
            "A convolution is linear in its weights, so scaling a filter scales its output.",
            "Broadcasting lines up the last axes. `scale[:, None, None, None]` reaches the first.",
        ],
        reasoning="Once training is over the statistics are constants, so the normalisation can "
        "be multiplied into the weights once, on the host. All that remains of it is one addition "
        "for each output. ReLU is not linear, so it can be fused but not folded.",
        check=check_fold,
    ),
    KernelExercise(
        name="winograd_pair",
        title="Two outputs from four products",
        task="Convolve C rows of `n + 2` samples with a 3-tap filter each, and add the channels, "
        "by Winograd's F(2, 3). Work-item i makes `y[2i]` and `y[2i + 1]`; `n` may be odd. `u` "
        "is C x 4, and holds each filter already transformed: "
        "`g0, (g0+g1+g2)/2, (g0-g1+g2)/2, g2`.",
        hints=[
            "From samples d0 to d3 form `d0 - d2`, `d1 + d2`, `d2 - d1` and `d1 - d3`, and "
            "multiply each by its value of `u`.",
            "Add those four products up over the channels. Only then transform back: "
            "`m0 + m1 + m2` and `m1 - m2 - m3`.",
            "If `n` is odd the last work-item has no second output, and no d3 either.",
        ],
        reasoning="The backward transform is linear, so it is done once, after the sum over the "
        "channels, and the loop has four multiplications where the direct method has six. With "
        "many filters the forward transform is shared too, and the loop is a matrix product.",
        cases=winograd_pair_cases,
    ),
]
