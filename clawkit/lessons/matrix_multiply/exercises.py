"""Matrix multiply."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clawkit.learn.spec import Case, KernelExercise, Out


def _matrix(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Either sign and nothing near zero, so that every lost term shows."""
    signs = rng.choice([-1, 1], (rows, columns))
    return (signs * rng.uniform(0.5, 2, signs.shape)).astype(np.float32)


def _product(a: np.ndarray, b: np.ndarray, mistakes: dict[str, np.ndarray]) -> Out:
    allowed = (len(b) + 2) * 2.0**-23 * (abs(a) @ abs(b))
    return Out(a.astype(float) @ b, rtol=0, atol=allowed, mistakes=mistakes)


def dense_layer_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, 1, (1, 1)), (4, 4, 4, (2, 2)), (3, 7, 5, (4, 2)), (9, 5, 13, (8, 8))]
    for m, n, k, group in [*shapes, (2, 17, 1, (16, 1)), (131, 97, 61, (16, 4))]:
        x, w = _matrix(rng, m, k), _matrix(rng, n, k)
        mistakes = {"w is read as K x N, but it is stored N x K.": x @ w.reshape(k, n)}
        out = _product(x, w.T, mistakes)
        yield Case({"x": x, "w": w, "y": out, "M": m, "N": n, "K": k}, (n, m), group)


def tiled_gram_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(1, 1, 4), (4, 8, 4), (5, 11, 4), (7, 3, 4), (9, 17, 8), (3, 2, 1), (131, 67, 8)]
    for m, k, tile in shapes:
        a = _matrix(rng, m, k)
        whole = a[:, : k // tile * tile]
        mistakes = {"The last, partial tile along K is left out.": whole @ whole.T}
        out = _product(a, a.T, mistakes)
        yield Case({"a": a, "c": out, "M": m, "K": k}, (m, m), (tile, tile), defines={"TILE": tile})


def _block_case(rng: np.random.Generator, m: int, n: int, k: int, group: tuple[int, int]) -> Case:
    a, b = _matrix(rng, m, k), _matrix(rng, k, n)
    mistakes = {"All four rows of a block use its first row of A.": (a[::4] @ b).repeat(4, axis=0)}
    out = _product(a, b, mistakes)
    return Case({"a": a, "b": b, "c": out, "M": m, "N": n, "K": k}, (n // 8, m // 4), group)


def register_block_cases(rng: np.random.Generator) -> Iterator[Case]:
    shapes = [(4, 8, 1, (1, 1)), (12, 8, 7, (2, 2)), (8, 24, 5, (2, 2)), (388, 776, 37, (8, 8))]
    return (_block_case(rng, *shape) for shape in shapes)


def register_block_speed(rng: np.random.Generator) -> Case:
    return _block_case(rng, 2048, 2048, 32, (8, 16))


EXERCISES = [
    KernelExercise(
        name="dense_layer",
        title="The other matrix lies on its side",
        task="A neural network's dense layer computes `y = x @ w.T`. `x` is M x K, `w` is N x K "
        "and `y` is M x N, all stored row by row. Dimension 0 of the range runs along a row of "
        "`y`, and both dimensions are rounded up.",
        hints=[
            "`y[row, col]` is the dot product of row `row` of `x` with row `col` of `w`.",
            "A row of `x` and a row of `w` are both K long; a row of `y` is N long.",
            "Return first if `row >= M` or `col >= N`.",
        ],
        reasoning="A transpose need not be carried out: it is a change of index. The price is in "
        "the access pattern. Each work-item now walks along two rows, which a CPU's cache likes, "
        "while neighbouring work-items are K floats apart in `w`, which a GPU does not. The next "
        "exercise shows the cure.",
        cases=dense_layer_cases,
    ),
    KernelExercise(
        name="tiled_gram",
        title="Tiles with ragged edges",
        task="Compute `c = a @ a.T` through tiles in local memory. `a` is M x K and `c` is M x M. "
        "Groups are TILE x TILE, and neither M nor K need be a multiple of TILE. The stub's loads "
        "are right for whole tiles; add the edges and the barriers.",
        hints=[
            "A load beyond the last row or column should give zero, which adds nothing to a sum.",
            "A work-item outside `c` must still load its element and reach the barriers: others "
            "need it. Guard only its final store.",
            "Two barriers a round: one after the tiles are written, and one after they are read, "
            "before a fast work-item overwrites them.",
        ],
        reasoning="A work-item has two jobs, fetching for its group and summing for itself, and "
        "each job has its own bounds. Both tiles are fetched along rows of `a`, so both reads "
        "coalesce; the transposition happens in local memory, where the extra column keeps a "
        "column's elements in different banks.",
        cases=tiled_gram_cases,
        require={
            r"\b(__)?local\b": "Share the tiles through local memory.",
            r"\bbarrier\s*\(": "Share the tiles through local memory, with barriers.",
        },
    ),
    KernelExercise(
        name="register_block",
        title="Thirty-two sums at once",
        task="Each work-item computes 4 rows and 8 columns of `c = a @ b`. M is a multiple of 4 "
        "and N of 8. The stub is right, but reads two floats for every multiply-add. Reach 60% of "
        "the reference's speed. A row of the block fits one `float8`.",
        hints=[
            "Make the loop over `k` the outer one, and keep all 32 sums alive through it.",
            "Four `float8` variables hold the sums. `vload8(0, b + k * N + col)` reads the eight "
            "values of B that step `k` needs.",
            "One step is four lines like `sum0 += a[row * K + k] * b8`. Store with `vstore8`.",
        ],
        reasoning="Exchanging the loops turns 32 dot products into one outer product a step: 12 "
        "floats read for 32 multiply-adds instead of 64. The sums are also independent, so the "
        "multiply-adds of one step need not wait for each other.",
        cases=register_block_cases,
        speed=register_block_speed,
        speed_target=0.6,
    ),
]
