"""The profiler's figures against those recorded on an H100."""

import pytest

from clawkit import paths
from tests.profiler.accuracy import MEASURED, misranked, pairs, rows, table_row
from tests.profiler.corpus import SETS, ways

WELL_WRITTEN = """copy: plain|copy: float4|copy: vload4|saxpy: groups of 256|heat in 2D: along rows|
move particles: arrays|transpose: padded|heat in 3D: along rows|sum: folded|sum: looped|
count: by groups|histogram: local bins|scan: doubling|multiply: tiled|bodies: tiled|filter: tiled|
flow: parts|softmax: together|waves: exact|scale: 4096 groups|small saxpy: groups of 256"""
FAULTS = {
    "transpose: naive": "scattered",
    "transpose: tiled": "banks",
    "sum: strided": "banks",
    "settle: mixed": "divergence",
    "count: each": "atomics",
    "scale: 32 groups": "few groups",
    "hash: groups of 8": "small groups",
    "stage: 47 KiB of local memory": "local memory",
    "multiply: along rows": "reuse",
    "tally: private array": "private",
    "series: pow": "costly",
    "scan: by one work-item": "serial",
    "far_total: stub": "rewritten",
}


def test_the_recordings_are_of_todays_kernels():
    every = [way for jobs in SETS.values() for job in jobs for way in ways(job).values()]
    assert {way.file: way.hash for way in every} == MEASURED["sources"]
    assert len(every) == len(MEASURED["ways"])


@pytest.mark.parametrize(
    "which", [pytest.param(n, marks=[pytest.mark.full] * (n != "held out")) for n in SETS]
)
def test_accuracy_and_findings(which):
    some = rows(which)
    assert which == "later" or sum(row.counts_agree for row in some) >= 0.95 * len(some)
    assert sum(row.within(1.5) for row in some) >= 0.9 * len(some)
    assert [row for row in some if not row.within(3)] == []
    assert len(pairs(some)) > 20 and misranked(some) == []
    assert table_row(which) in (paths.DOCS / "profiler.md").read_text(encoding="utf-8")
    for row in some:
        kinds = [finding.kind for finding in row.profile.findings]
        if row.name in WELL_WRITTEN.replace("\n", "").split("|") or row.name.endswith("solution"):
            assert kinds == [], row
        assert row.name not in FAULTS or kinds[:1] == [FAULTS[row.name]], row
