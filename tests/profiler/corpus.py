"""The launches on which the profiler is held against an H100.

Each job is done in several ways. The jobs are dealt alternately into the half that the model's
constants were fitted on and the half that is reported. The later jobs were first measured when the
model was finished.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from clawkit import paths
from clawkit.lessons.practice.exercises import EXERCISES
from clawkit.measure.tuning import source_hash
from clawkit.runtime.building.programs import kernel_source
from clawkit.runtime.isolation.launch import KernelSpec, Local

TRUTH = paths.DATA / "profiler" / "h100-truth.json"
N, M, SIDE = 2**24, 2**22, 4096
EACH = Local(per_item=4)


@dataclass(frozen=True)
class Way:
    file: str
    kernel: str
    size: tuple
    group: tuple
    arguments: tuple

    @property
    def source(self):
        return (paths.KERNELS / "profiler" / f"{self.file}.cl").resolve()

    @property
    def hash(self):
        return source_hash(kernel_source(self.source))

    def values(self):
        """Arrays are made only when they are needed."""
        return [value() if callable(value) else value for value in self.arguments]


@cache
def _floats():
    return np.random.default_rng(0).random(2**25, np.float32)


def floats(n, dtype=np.float32):
    return lambda: _floats()[:n].astype(dtype)


def zeros(n, dtype=np.float32):
    return lambda: np.zeros(n, dtype)


def keys(n, below, ordered=False):
    return lambda: (np.sort if ordered else np.asarray)((_floats()[:n] * below).astype(np.int32))


def shuffled(n, block=1):
    """A permutation that keeps blocks of neighbours together."""
    order = lambda: np.random.default_rng(1).permutation(n // block)  # noqa: E731
    return lambda: (order()[:, None] * block + np.arange(block)).astype(np.int32).ravel()


def _in(file):
    def way(kernel, size, group, *arguments):
        return Way(
            file, kernel, *(tuple(np.atleast_1d(s).tolist()) for s in (size, group)), arguments
        )

    return way


s, g, a = _in("streams"), _in("groups"), _in("arithmetic")
X, Y, TOTAL = floats(N), zeros(N), zeros(2**20, np.int32)
SQUARE, CUBE, MATRICES = (SIDE, SIDE), (256, 256, 256), (floats(2**20),) * 2 + (zeros(2**20), 1024)
PIXELS = lambda: keys(N, 2**24)().view(np.uint8)  # noqa: E731
HALVES = (floats(N * 2, np.float16), zeros(N * 2, np.float16))

JOBS = {
    "copy": {
        "plain": s("copy", N, 256, X, Y),
        "shifted by one": s("copy_shifted", N, 256, X, Y),
        "float4": s("copy_float4", N // 4, 256, X, Y),
        "vload4": s("copy_vload4", N // 4, 256, X, Y),
        "float8": s("copy_float8", N // 8, 256, X, Y),
    },
    "move particles": {
        "structs": s("move_structs", M, 256, floats(8 * M)),
        "arrays": s("move_arrays", M, 256, floats(3 * M), floats(3 * M)),
        "vectors": s("move_vectors", M, 256, X, X),
    },
    "read with a stride": {
        f"stride {k}": s("pick", 2**20, 256, floats(2**25), Y, k) for k in (1, 2, 8, 32)
    },
    "write with a stride": {
        f"stride {k}": s("place", M, 256, X, zeros(k * M), k) for k in (1, 2, 8, 16)
    },
    "scatter": {f"blocks of {k}": s("scatter", N, 256, X, shuffled(N, k), Y) for k in (1, 8, 1024)},
    "gather": {
        **{f"blocks of {k}": s("gather", N, 256, X, shuffled(N, k), Y) for k in (1, 8, 1024)},
        "from a small table": s("gather", N, 256, X, keys(N, 2**18), Y),
    },
    "saxpy": {f"groups of {k}": s("saxpy", N, k, X, Y, N) for k in (4, 32, 256, 1024)},
    "scale": {
        "in runs": s("scale_in_runs", 2**18, 256, X, N),
        **{f"{k} groups": s("scale_across", 256 * k, 256, X, N) for k in (32, 256, 4096)},
    },
    "stage": {
        f"{k} KiB of local memory": s("scale_staged", N, 128, X, Local(1024 * k)) for k in (1, 47)
    },
    "grey": {
        "bytes": s("grey_bytes", N, 256, PIXELS, zeros(N, np.uint8)),
        "four pixels": s("grey_fours", N // 4, 256, PIXELS, zeros(N, np.uint8)),
    },
    "halves": {
        "one each": s("halves", 2 * N, 256, *HALVES),
        "vload_half4": s("halves_by_four", N // 2, 256, *HALVES),
        "vloada_half4": s("halves_aligned", N // 2, 256, *HALVES),
    },
    "transpose": {
        "naive": s("transpose", SQUARE, (32, 8), X, Y, SIDE),
        "naive, tall groups": s("transpose", SQUARE, (8, 32), X, Y, SIDE),
        "tiled": s("transpose_tiled", (SIDE, SIDE // 4), (32, 8), X, Y, SIDE),
        "padded": s("transpose_padded", (SIDE, SIDE // 4), (32, 8), X, Y, SIDE),
    },
    "heat in 2D": {
        "along rows": s("heat_2d", SQUARE, (64, 4), X, Y, SIDE, 0),
        "along columns": s("heat_2d", SQUARE, (64, 4), X, Y, SIDE, 1),
        "tall groups": s("heat_2d", SQUARE, (2, 128), X, Y, SIDE, 0),
    },
    "heat in 3D": {
        "along rows": s("heat_3d", CUBE, (64, 4, 1), X, Y, 256, 0),
        "across planes": s("heat_3d", CUBE, (64, 4, 1), X, Y, 256, 2),
        "cubic groups": s("heat_3d", CUBE, (4, 8, 8), X, Y, 256, 0),
    },
    "matrix times vector": {
        "a row each": s("rows_times_vector", 2**14, 128, X, X, Y, 1024),
        "a column each": s("columns_times_vector", 2**14, 128, X, X, Y, 1024),
        "a row a group": g("rows_by_groups", 2**21, 128, X, X, Y, EACH, 1024),
    },
    "sum": {
        "modulo": g("sum_modulo", N, 256, X, Y, EACH),
        "strided": g("sum_strided", N, 256, X, Y, EACH),
        "folded": g("sum_folded", N, 256, X, Y, EACH),
        "looped": g("sum_looped", 2**18, 256, X, Y, EACH, N),
    },
    "scan": {
        "doubling": g("scan_doubling", M, 256, X, Y, EACH),
        "by one work-item": g("scan_by_one", M, 256, X, Y, EACH),
    },
    "count": {
        "each": g("count_each", M, 256, keys(M, 4), TOTAL),
        "on 64 lines": g("count_spread", M, 256, keys(M, 4), TOTAL, 64),
        "by groups": g("count_by_groups", M, 256, keys(M, 4), TOTAL),
    },
    "histogram": {
        **{f"{k} bins": g("histogram", M, 256, keys(M, k), TOTAL) for k in (1, 16, 256, 2**16)},
        "local bins": g("histogram_local", 2**18, 256, keys(M, 256), TOTAL, M),
        "one local bin": g("histogram_local", 2**18, 256, keys(M, 1), TOTAL, M),
    },
    "compact": {
        f"one in {k}": g("keep_some", M, 256, keys(M, 64 * k), zeros(M, np.int32), TOTAL)
        for k in (2, 128)
    },
    "largest": {"atomic": g("largest", M, 256, keys(M, 2**20), TOTAL)},
    "local vectors": {
        "float2": g("banks_float2", 2**20, 256, Y, 1, 64),
        "float4": g("banks_float4", 2**20, 256, Y, 1, 64),
        "float4, stride 4": g("banks_float4", 2**20, 256, Y, 4, 64),
    },
    "local strides": {f"stride {k}": g("banks", 2**20, 256, Y, k, 64) for k in (0, 1, 4, 32)},
    "bodies": {
        "from global memory": g("bodies", 2**16, 256, X, Y, 1024),
        "tiled": g("bodies_tiled", 2**16, 256, X, Y, Local(per_item=16), 1024),
    },
    "multiply": {
        "down columns": g("multiply", (1024, 1024), (32, 8), *MATRICES, 1),
        "along rows": g("multiply", (1024, 1024), (32, 8), *MATRICES, 0),
        "tiled": g("multiply_tiled", (1024, 1024), (16, 16), *MATRICES),
        "in registers": g("multiply_blocks", (256, 256), (32, 4), *MATRICES),
    },
    "filter": {
        "from global memory": g("filter", N, 256, X, floats(33), Y),
        "tiled": g("filter_tiled", N, 256, X, floats(33), Y),
    },
    "two ways": {f"runs of {k}": a("two_ways", M, 256, X, k, 256) for k in (1, 64)},
    "settle": {
        "mixed": a("settle", M, 256, lambda: keys(M, 6)() ** 3 + 1, X),
        "sorted": a("settle", M, 256, lambda: keys(M, 6, True)() ** 3 + 1, X),
    },
    "series": {"pow": a("series_pow", N, 256, X, Y), "Horner": a("series_horner", N, 256, X, Y)},
    "mandelbrot": {
        f"groups of {x}×{y}": a("mandelbrot", (2048, 2048), (x, y), zeros(M, np.int32), 2048)
        for x, y in [(16, 16), (2, 2)]
    },
    "waves": {"exact": a("waves", M, 256, X, Y), "native": a("waves_native", M, 256, X, Y)},
    "functions": {"log": a("logarithms", M, 256, X, Y), "divide": a("quotients", M, 256, X, Y)},
    "digits": {
        "remainder": a("digits", M, 256, keys(M, 2**30), zeros(M, np.int32), 10),
        "mask": a("digits_masked", M, 256, keys(M, 2**30), zeros(M, np.int32), 10),
    },
    "hash": {f"groups of {k}": a("hash", 2**20, k, keys(M, 2**30), 256) for k in (8, 256)},
    "look up": {
        "constant": a("look_up_constant", M, 256, keys(M, 256), floats(256), Y),
        "constant, sorted": a("look_up_constant", M, 256, keys(M, 256, True), floats(256), Y),
        "global": a("look_up_global", M, 256, keys(M, 256), floats(256), Y),
    },
    "search": {
        "at random": a("search", M, 256, lambda: np.sort(floats(M)()), X, zeros(M, np.int32), M),
        "in order": a("search", M, 256, *[lambda: np.sort(floats(M)())] * 2, zeros(M, np.int32), M),
    },
    "tally": {
        "private array": a("tally_indexed", 2**19, 256, keys(N, 16), TOTAL),
        "packed": a("tally_packed", 2**19, 256, keys(N, 16), TOTAL),
    },
    "small saxpy": {f"groups of {k}": s("saxpy", 2**14, k, X, Y, 2**14) for k in (1, 256)},
    "small scale": {f"{k} groups": s("scale_across", 256 * k, 256, X, 2**18) for k in (1, 1024)},
}
FITTED, REPORTED = list(JOBS)[::2], list(JOBS)[1::2]

p, SPARSE = _in("applications"), (X, keys(N, 4096), X, Y, 32)
LATTICES = (2048, 2048), (128, 1), lambda: np.resize(floats(N)(), 9 * M), zeros(9 * M), 2048
LATER = {
    "sparse product": {
        "by rows": p("sparse", 2**19, 256, *SPARSE, 32, 1),
        "by columns": p("sparse", 2**19, 256, *SPARSE, 1, 2**19),
    },
    "flow": {"cells": p("flow", *LATTICES, 9, 1), "parts": p("flow", *LATTICES, 1, M)},
    "blur": {k: p(k, SQUARE, (32, 8), X, Y, SIDE, 2) for k in ("blur", "blur_in_memory")},
    "softmax": {
        "alone": p("softmax_alone", 2**15, 128, X, Y, 512),
        "together": p("softmax_together", 2**22, 128, X, Y, EACH, 512),
    },
    "sort": {k: p(f"sort_{k}", M, 256, X, Y, EACH) for k in ("bitonic", "by_rank")},
    "deposit": {
        f"{k} cells": p("deposit", 2**20, 256, X, keys(2**20, k), TOTAL) for k in (2**12, 2**20)
    },
}


def puzzle(exercise):
    launch = exercise.speed(np.random.default_rng(0))._launch(KernelSpec(""))
    sizes, folder = (
        (launch.global_size, launch.local_size),
        f"../practice/exercises/{exercise.name}",
    )
    return {
        k: Way(f"{folder}/{k}", exercise.name, *sizes, launch.arguments)
        for k in ("stub", "solution")
    }


@cache
def ways(job):
    return (JOBS | LATER).get(job) or puzzle(next(e for e in EXERCISES if e.name == job))


SETS = {"fitted": FITTED, "held out": REPORTED, "later": [*LATER, *(e.name for e in EXERCISES)]}
