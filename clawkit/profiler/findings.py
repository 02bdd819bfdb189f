"""Why a kernel is slow. Each suspected fault is mended in the counts, to see what it costs.

Faults hide behind each other, so each is costed in a kernel in which the others are mended.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from clawkit.profiler.counting.counter import Counting
from clawkit.profiler.counting.tally import Stream, Tally, summed
from clawkit.profiler.occupancy import Shape
from clawkit.profiler.result import Slowdown
from clawkit.profiler.timing import busy, predict

_WORTH_SAYING = 1.2  # The factor by which a fault must slow a kernel down.
_WORTH_PADDING = 1.1  # A bank conflict is cheap to mend.
_ADVICE = {
    "scattered": (
        "03",
        "Let neighbouring work-items use neighbouring elements: swap the indices, give each "
        "field an array of its own, or pass a tile through local memory.",
    ),
    "banks": (
        "10",
        "Pad each row by one element, or index so that neighbouring work-items use neighbouring "
        "words.",
    ),
    "atomics": (
        "11",
        "Combine values in private and local memory first, and let each group update the result "
        "once.",
    ),
    "divergence": (
        "03",
        "Give neighbouring work-items the same path: renumber them, or sort the work by its kind "
        "or length.",
    ),
    "serial": ("11", "Share the work among the group, as a tree if it is a sum or a scan."),
    "costly": (
        "12",
        "Use multiplications, shifts and masks, a divisor that the compiler knows, or a value "
        "computed once.",
    ),
    "double": ("12", "If float is enough, write constants with an f, as in 0.5f."),
    "private": (
        "13",
        "Index it only with constants, in loops of a fixed length, or keep it in local memory.",
    ),
    "reuse": (
        "13",
        "Let each work-item compute several results from the values that it has loaded.",
    ),
    "rewritten": ("13", "Keep the running value in a private variable, and store it once."),
    "small groups": ("03", "Use groups of 128 or 256 work-items."),
    "few groups": ("03", "Give each work-item less to do, and launch more groups."),
    "local memory": ("10", "Ask for less local memory, or let larger groups share it."),
}


@dataclass(frozen=True)
class _Fault:
    """Without it, the counts would be less by `waste`, and the launch would be `reshaped`."""

    kind: str
    line: int
    cause: str
    waste: Tally
    reshaped: Callable[[Shape], Shape] | None = None


def findings(
    machine: Counting, total: Tally, shape: Shape, first_line: int
) -> tuple[Slowdown, ...]:
    gpu, found = machine.gpu, []
    alike: dict[tuple[str, int], list[_Fault]] = defaultdict(list)
    for fault in _of_arrays(machine, total):
        alike[fault.kind, fault.line].append(fault)
    faults = [*map(_joined, alike.values()), *_of_lines(machine, total)]
    faults += _of_launch(machine, total, shape, first_line)

    def without(mended: Sequence[_Fault]) -> tuple[float, float]:
        """The launch's time, and the time of its work alone, which shows a fault in a small one."""
        counts, launch = summed([total]), shape
        for fault in mended:
            launch = fault.reshaped(launch) if fault.reshaped else launch
            for name, amount in fault.waste.items():
                # The launch's own faults scale whatever the others leave.
                share = counts[name] / total[name] if fault.reshaped and total[name] else 1
                counts[name] = max(0, counts[name] - amount * share)
        return predict(counts, launch, gpu), math.hypot(*busy(counts, gpu, gpu.units).values())

    best, least_work = without(faults)
    for fault in faults:
        seconds, work = without([other for other in faults if other is not fault])
        factor = _WORTH_PADDING if fault.kind == "banks" else _WORTH_SAYING
        if seconds > factor * best or (not fault.reshaped and work > factor * least_work):
            lesson, remedy = _ADVICE[fault.kind]
            found.append(
                Slowdown(fault.kind, fault.line, seconds - best, fault.cause, remedy, lesson)
            )
    return tuple(sorted(found, key=lambda finding: -finding.seconds))


def _joined(faults: list[_Fault]) -> _Fault:
    """One fault of one line, in several arrays."""
    others = len(faults) - 1
    more = f" So it is with {others} more array{'s' * (others > 1)} on this line." if others else ""
    return replace(faults[0], cause=faults[0].cause + more, waste=summed(f.waste for f in faults))


def _of_arrays(machine: Counting, total: Tally) -> Iterator[_Fault]:
    arrays: dict[int, list[Stream]] = defaultdict(list)
    for stream in machine.traffic.streams.values():
        if stream.tally["requests"]:
            arrays[stream.region].append(stream)
    for streams in arrays.values():
        atomics = [stream for stream in streams if stream.kind == "atomic"]
        plain = [stream for stream in streams if stream.kind != "atomic"]
        if atomics:
            yield _contended(atomics)
        if plain and plain[0].space == "private":
            worst = max(plain, key=lambda stream: stream.tally["sectors"])
            cause = (
                f"`{worst.array}` is indexed at run time, so it lives in memory and not in "
                "registers."
            )
            yield _Fault("private", worst.line, cause, summed(stream.tally for stream in plain))
        elif plain and plain[0].space == "local":
            yield from _conflicts(plain)
        elif plain:
            yield from _scattered(plain, machine.gpu.sector_bytes)
            yield from _reread(plain, total, machine.gpu.warp)
            yield from _rewritten(plain, total)


def _contended(streams: list[Stream]) -> _Fault:
    worst = max(streams, key=lambda stream: stream.tally["turns"] + stream.tally["local_turns"])
    own = summed(stream.tally for stream in streams)
    turns = own["turns"] or own["local_turns"] / own["requests"]
    cause = f"Atomics on `{worst.array}` wait for each other: {turns:,.0f} take turns at one place."
    waste = {"turns": own["turns"] - own["least_turns"]}
    waste["local_turns"] = max(0, own["local_turns"] - 5 * own["requests"])  # As if at random.
    waste["l2_lines"] = own["l2_lines"] * waste["turns"] / max(own["turns"], 1)
    return _Fault("atomics", worst.line, cause, waste)


def _conflicts(streams: list[Stream]) -> Iterator[_Fault]:
    extra = {s: s.tally["local_passes"] - s.tally["least_passes"] for s in streams}
    worst = max(streams, key=extra.__getitem__)
    passes, least = (
        worst.tally[n] / worst.tally["requests"] for n in ("local_passes", "least_passes")
    )
    if passes > 1.5 * least:
        cause = (
            f"Bank conflict: a warp's lanes want different words of `{worst.array}` in one bank, "
            f"which takes {passes:.3g} passes where {least:.3g} would do."
        )
        yield _Fault("banks", worst.line, cause, {"local_passes": sum(extra.values())})


def _scattered(streams: list[Stream], sector_bytes: int) -> Iterator[_Fault]:
    bad = [s for s in streams if s.tally["sectors"] > 1.45 * s.tally["least_sectors"]]
    wastes = []
    for stream in bad:
        # What one request leaves of a sector, another may use.
        alike = summed(other.tally for other in streams if other.kind == stream.kind)
        own, wanted = stream.tally, alike["wanted_bytes"]
        waste = {
            n: own[n] * max(0, 1 - wanted / alike[n]) for n in ("l2_bytes", "dram_bytes") if own[n]
        }
        waste["l2_lines"] = own["l2_lines"] * max(0, 1 - wanted / 128 / max(alike["l2_lines"], 1))
        table = 0 < alike["dram_reads"] <= 2**14  # Looking up at random takes 3 or 4 passes.
        waste["l1_passes"] = max(0, own["l1_passes"] - own["least_passes"] * (4 if table else 1))
        wastes.append(waste | {"pages": own["pages"]})
    if bad:
        worst = max(
            bad,
            key=lambda s: (
                (s.tally["sectors"] - s.tally["least_sectors"]) * (1 + (s.kind == "store"))
            ),
        )
        sectors, wanted = (
            worst.tally[n] / worst.tally["requests"] for n in ("sectors", "wanted_bytes")
        )
        cause = (
            f"Uncoalesced {worst.kind}: a warp's addresses in `{worst.array}` lie in {sectors:.3g} "
            f"sectors, where {math.ceil(wanted / sector_bytes - 0.01)} would hold the bytes that "
            "it uses."
        )
        yield _Fault("scattered", worst.line, cause, summed(wastes))


def _reread(streams: list[Stream], total: Tally, warp: int) -> Iterator[_Fault]:
    loads = [stream for stream in streams if stream.kind == "load" and stream.space == "global"]
    own = summed(stream.tally for stream in loads)
    times = own["wanted_bytes"] / max(own["dram_reads"], 1)
    thin = 0 < total["flops"] < 1.5 * warp * total["requests"] and total["usual_waits"] > 15
    if thin and times > 64 and own["wanted_bytes"] > 0.5 * total["wanted_bytes"]:
        worst = max(loads, key=lambda stream: stream.tally["requests"])
        cause = (
            f"Each element of `{worst.array}` is loaded {times:,.0f} times, for little arithmetic "
            "each time."
        )
        yield _Fault("reuse", worst.line, cause, {"l1_passes": 0.75 * total["least_passes"]})


def _rewritten(streams: list[Stream], total: Tally) -> Iterator[_Fault]:
    stores = [stream for stream in streams if stream.kind == "store"]
    own = summed(stream.tally for stream in stores)
    if (times := own["wanted_bytes"] / max(own["own_bytes"], 1)) >= 3.9:
        worst = max(stores, key=lambda stream: stream.tally["requests"])
        cause = f"Each element of `{worst.array}` is written {times:,.0f} times by one group."
        waste = {
            name: own[name] * (1 - 1 / times) for name in ("l2_bytes", "l2_lines", "l1_passes")
        }
        waste |= {
            name: 0.75 * total[name]
            for name in ("usual_waits", "longest_waits", "all_waits", "l1_misses")
        }
        yield _Fault("rewritten", worst.line, cause, waste)


def _of_lines(machine: Counting, total: Tally) -> Iterator[_Fault]:
    lines = machine.lines

    def worst(name: str) -> int:
        return max(lines, key=lambda line: lines[line][name])

    if total["parted_slots"]:
        lanes = total["lane_slots"] / total["slots"]
        cause = (
            "Divergence: the work-items of a warp part at this branch, and wait for each other. "
            f"On average {lanes:.3g} of {machine.gpu.warp} lanes are active."
        )
        yield _Fault("divergence", worst("parted_slots"), cause, {"slots": total["parted_slots"]})
    if (alone := total["alone_slots"] / total["slots"]) > 0.4:
        cause = f"One work-item runs {alone:.0%} of its group's instructions while the others wait."
        names = (
            "slots",
            "local_passes",
            "l1_passes",
            "usual_cycles",
            "longest_cycles",
            "usual_waits",
            "longest_waits",
        )
        yield _Fault("serial", worst("alone_slots"), cause, {n: alone * total[n] for n in names})
    if (costly := total["costly_slots"] / total["slots"]) > 0.3:
        line = worst("costly_slots")
        cause = (
            f"A GPU has no instruction for {machine.costly[line]}. Such routines are {costly:.0%} "
            "of what runs."
        )
        yield _Fault("costly", line, cause, {"slots": 0.9 * total["costly_slots"]})
    if total["doubles"] and not any(
        "double" in p.element for p in machine.program.kernel.parameters
    ):
        cause = (
            f"This computes in double, at 1/{1 / machine.gpu.fp64_share:.0f} of the rate of float."
        )
        yield _Fault("double", worst("doubles"), cause, {"doubles": total["doubles"]})


def _of_launch(machine: Counting, total: Tally, shape: Shape, line: int) -> Iterator[_Fault]:
    gpu, group, items = machine.gpu, math.prod(shape.group), math.prod(shape.size)
    filled = group / (shape.warps(gpu) * gpu.warp)
    if group < 64 or filled < 0.8:
        cause = (
            f"Groups of {group} fill {filled:.0%} of their warps' lanes, and a unit "
            if filled < 1
            else f"Groups of {group} are small, and a unit "
        )
        cause += f"needs {gpu.group_start_ns:.0f} ns to start each."
        idle = {
            n: total[n] * (1 - filled)
            for n in ("slots", "doubles", "l1_passes", "local_passes", "l2_lines")
        }
        size = (items + -items % 256,)
        yield _Fault(
            "small groups", line, cause, idle, lambda s: replace(s, size=size, group=(256,))
        )
    capacity = gpu.units * gpu.warps_per_unit * gpu.warp
    if (more := min(capacity // items, int(total["usual_cycles"] / 50))) >= 4:
        cause = (
            f"{items:,} work-items in {shape.groups:,} group{'s' * (shape.groups > 1)} cannot "
            f"keep {gpu.units} units busy: "
            f"this GPU holds {capacity:,} at once, and hides its waits by switching among them."
        )
        chains = {
            f"{a}_{b}": total[f"{a}_{b}"] * (1 - 1 / more)
            for a in ("usual", "longest")
            for b in ("cycles", "waits")
        }
        yield _Fault(
            "few groups",
            line,
            cause,
            chains,
            lambda s: replace(s, size=(s.size[0] * more, *s.size[1:])),
        )
    room = shape.room(gpu)
    if 2 * room["local memory"] < min(room["warps"], room["groups"], room["registers"]):
        cause = (
            f"With {shape.local_bytes:,} bytes of local memory each, only {room['local memory']} "
            "groups fit on a unit. That is too few warps to hide the wait for memory."
        )
        yield _Fault("local memory", line, cause, {}, lambda s: replace(s, local_bytes=0))
