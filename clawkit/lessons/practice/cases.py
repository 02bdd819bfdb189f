"""Each puzzle's launch, from a generator, the number of work-items and the size of a group."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from clawkit.learn.spec import Case, Out
from clawkit.runtime.isolation.launch import Local


def _ints(rng: Generator, *shape: int) -> np.ndarray:
    return rng.integers(-1000, 1000, shape, np.int32)


def _signs(rng: Generator, n: int) -> np.ndarray:
    """Small numbers, with -1, 0 and 1 always among them."""
    x = rng.integers(-3, 5, n, np.int32)
    x[:4] = 1, 0, -1, 2
    return x


def _bits(rng: Generator, *shape: int) -> np.ndarray:
    return rng.integers(0, 2**32, shape, np.uint32)


def _stirred(v: np.ndarray, rounds: int = 1) -> np.ndarray:
    for _ in range(rounds):
        v = (v ^ v >> 7) * np.uint32(5)
    return v


def _counter(expected: np.ndarray) -> Out:
    return Out(expected, initial=np.zeros(len(expected), np.int32))


def _length(n: int, large: int) -> int:
    """Of a loop: 1, 2 and so on in the small cases."""
    return large if n > 1000 else 1 + n // 40


def two_images(rng: Generator, n: int, group: int) -> Case:
    a, b = rng.standard_normal((2, n, n), np.float32)
    return Case({"a": a, "b": b, "y": Out(a - b), "n": n}, (n, n), (group, min(group, 8)))


def path_lengths(rng: Generator, n: int, group: int) -> Case:
    x = rng.standard_normal((2, n), np.float32)
    return Case({"x": x, "y": Out(np.hypot(*x))}, n, group)


def fair_shares(rng: Generator, n: int, group: int) -> Case:
    x = rng.standard_normal(n * (each := _length(n, 32)), np.float32)
    return Case({"x": x, "y": Out(3 * x), "each": each}, n, group)


def count_positive(rng: Generator, n: int, group: int) -> Case:
    x = _signs(rng, n)
    return Case({"x": x, "count": _counter(np.array([(x > 0).sum()]))}, n, group)


def far_total(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, _length(n, 32), n)
    return Case({"x": x, "y": Out(x.sum(axis=0)), "rows": len(x)}, n, group)


def ring_sum(rng: Generator, n: int, group: int) -> Case:
    ring = _ints(rng, 2 ** min(n // 20 - 1, 9))
    y = sum(ring[(np.arange(n) + k * k) % len(ring)] for k in range(32))
    return Case({"ring": ring, "y": Out(np.asarray(y)), "length": len(ring)}, n, group)


def spare_room(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, _length(n, 16), n)
    y = x.reshape(-1, group)[:, ::-1].reshape(x.shape)
    return Case({"x": x, "y": Out(y), "rows": len(x)}, n, group)


def odd_and_even(rng: Generator, n: int, group: int) -> Case:
    x, rounds = _bits(rng, n), _length(n, 200)
    y = x.copy()
    y[::2] = _stirred(x[::2], rounds)
    for _ in range(rounds):
        y[1::2] = (y[1::2] + np.uint32(9)) ^ y[1::2] << 3
    return Case({"x": x, "y": Out(y), "rounds": rounds}, n, group)


def lonely_maximum(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, n // group, group) - 2000
    x[np.arange(len(x)), np.resize([0, -1, 1, group // 2], len(x))] += 1999
    return Case({"x": x, "y": Out(x.max(axis=1)), "part": Local(per_item=4)}, n, group)


def own_shelf(rng: Generator, n: int, group: int) -> Case:
    x, hops = rng.integers(0, 32, (32, n), np.int32), _length(n, 64)
    x[0, :32] = np.arange(32)
    at = np.zeros(n, np.int32)
    for _ in range(hops):
        at = x[at, np.arange(n)]
    return Case({"x": x, "y": Out(at), "shelf": Local(per_item=128), "hops": hops}, n, group)


def flip_tile(rng: Generator, n: int, height: int) -> Case:
    x = _ints(rng, n, n)
    return Case({"x": x, "y": Out(x.T.copy()), "n": n}, (n, n // 32 * height), (32, height))


def sparse_tree(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, n // group, group)
    return Case({"x": x, "y": Out(x.sum(axis=1)), "part": Local(per_item=4)}, n, group)


def sixteen_bins(rng: Generator, n: int, group: int) -> Case:
    x = rng.integers(0, 16, n, np.int32)
    x[:16] = np.arange(16)
    return Case({"x": x, "bins": _counter(np.bincount(x))}, n, group)


def same_sum(rng: Generator, n: int, group: int) -> Case:
    x, offsets = _ints(rng, n), rng.integers(1, 99, _length(n, 8) ** 3 * 2 - 1, np.int32)
    y = Out(x + offsets.sum())
    return Case({"x": x, "offsets": offsets, "y": y, "count": len(offsets)}, n, group)


def many_tallies(rng: Generator, n: int, group: int) -> Case:
    x = rng.integers(0, 16, (_length(n, 32), n), np.int32)
    x[:, :16] = np.arange(16)
    most = np.max([(x == kind).sum(axis=0) for kind in range(16)], axis=0)
    return Case({"x": x, "y": Out(most), "rows": len(x)}, n, group)


def every_sixteenth(rng: Generator, n: int, group: int) -> Case:
    x, rounds = _bits(rng, n), _length(n, 200)
    y = _stirred(x)
    y[::16] = _stirred(x[::16], rounds)
    return Case({"x": x, "y": Out(y), "rounds": rounds}, n, group)


def lonely_scan(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, n // group, group)
    return Case({"x": x, "y": Out(x.cumsum(axis=1)), "part": Local(per_item=4)}, n, group)


def keep_positive(rng: Generator, n: int, group: int) -> Case:
    x = _signs(rng, n) * np.where(np.arange(n) < 4, 1, 1 + np.arange(n) % 999).astype(np.int32)
    kept = np.sort(x[x > 0])

    def judge(result: np.ndarray) -> str | None:
        return (
            None
            if np.array_equal(np.sort(result), kept)
            else "y does not hold the positive values."
        )

    count = _counter(np.array([len(kept)]))
    return Case({"x": x, "y": Out(kept, judge=judge), "count": count}, n, group)


def to_records(rng: Generator, n: int, group: int) -> Case:
    x = _ints(rng, 16, n)
    return Case({"x": x, "y": Out(x.T.copy())}, n, group)


def row_hashes(rng: Generator, n: int, group: int) -> Case:
    x, v = _bits(rng, n, 32 * _length(n, 2)), np.zeros(n, np.uint32)
    for column in x.T:
        v = _stirred(v) + column
    return Case({"x": x, "y": Out(v), "width": x.shape[1]}, n, group)
