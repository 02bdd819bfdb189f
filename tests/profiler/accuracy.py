"""The profiler against the H100. `python -m tests.profiler.accuracy` draws the docs' figure."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import clawkit as ck
from clawkit import paths, storage
from clawkit.profiler.result import Profile
from clawkit.view.style import new_figure, to_png
from tests.profiler.corpus import SETS, TRUTH, ways

MEASURED = storage.read_json(TRUTH, "gpu-truth", 1)


@dataclass(frozen=True)
class Row:
    job: str
    name: str
    profile: Profile
    truth: dict

    @property
    def ratio(self):
        return self.profile.seconds / self.truth["seconds"]

    def within(self, factor):
        return 1 / factor <= self.ratio <= factor

    @property
    def counts(self):
        """Pairs of the profiler's figure and the hardware's."""
        t, p = self.truth, self.profile
        local = (
            t["local_load_passes"] + t["local_store_passes"],
            t["local_loads"] + t["local_stores"],
        )
        theirs = (t["load_sectors"], t["loads"]), (t["store_sectors"], t["stores"]), local
        ours = p.sectors_per_load, p.sectors_per_store, p.passes_per_local_access
        return [
            (mine, amount / (requests or 1))
            for mine, (amount, requests) in zip(ours, theirs, strict=True)
        ]

    @property
    def counts_agree(self):
        return all(abs(ours - theirs) <= 0.05 * theirs for ours, theirs in self.counts)

    def __repr__(self):
        counts = ", ".join(f"{ours:.3g} for {theirs:.3g}" for ours, theirs in self.counts)
        return f"{self.name}: {self.ratio:.2f} of {self.truth['seconds'] * 1e6:.0f} us; {counts}"


@cache
def rows(which):
    found = []
    for job in SETS[which]:
        for name, way in ways(job).items():
            profile = ck.profile(way.source, way.size, way.group, *way.values(), name=way.kernel)
            found.append(Row(job, f"{job}: {name}", profile, MEASURED["ways"][f"{job}: {name}"]))
    return found


def pairs(some):
    """(faster, slower) for two ways of one job that differ by over 1.3 times."""
    ranked = sorted(some, key=lambda row: row.truth["seconds"])
    alike = [(a, b) for a, b in combinations(ranked, 2) if a.job == b.job]
    return [(a, b) for a, b in alike if b.truth["seconds"] > 1.3 * a.truth["seconds"]]


def misranked(some):
    return [(a, b) for a, b in pairs(some) if a.profile.seconds >= b.profile.seconds]


def table_row(which):
    some = rows(which)
    counts = [
        sum(r.counts_agree for r in some),
        *(sum(r.within(k) for r in some) for k in (1.5, 3)),
    ]
    right = f"{len(pairs(some)) - len(misranked(some))} of {len(pairs(some))}"
    return f"| {which.capitalize()} | {len(some)} | {' | '.join(map(str, counts))} | {right} |"


def main():
    figure, axes = new_figure(size=(6.4, 5.2))
    axes.fill_between(
        [4, 1e4], [4 / 1.5, 1e4 / 1.5], [6, 1.5e4], color="#eee", label="within 1.5 times"
    )
    for which, marker in zip(SETS, "+ox", strict=True):
        points = [(r.truth["seconds"] * 1e6, r.profile.seconds * 1e6) for r in rows(which)]
        axes.plot(*zip(*points, strict=True), marker, fillstyle="none", label=which)
        print(table_row(which), *misranked(rows(which)), sep="\n")
        for row, point in zip(rows(which), points, strict=True):
            if not row.within(1.5):
                axes.annotate(f" {row.name}", point, size=7, va="center")
            if not (row.within(1.5) and row.counts_agree):
                print(row)
    axes.set(xscale="log", yscale="log", xlabel="recorded (µs)", ylabel="predicted (µs)")
    axes.set_title("{device}, driver {driver}".format(**MEASURED["origin"]))
    axes.legend()
    storage.write_atomic(paths.KERNELS.parent / "docs/images/profiler-accuracy.png", to_png(figure))


if __name__ == "__main__":
    main()
