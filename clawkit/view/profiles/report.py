"""A profile as HTML that needs no running kernel: findings, the source's heat, the roofline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from clawkit.errors import ClawkitError
from clawkit.measure.hardware.roofline import Roofs
from clawkit.measure.timing import Timing, format_seconds
from clawkit.profiler.result import Line, Profile
from clawkit.view.figures.roofline import draw_roofline
from clawkit.view.html import render
from clawkit.view.profiles.warp import warp_picture
from clawkit.view.style import new_figure, plain, to_png

_MOST_PICTURES = 40
_CONTEXT = 8


@dataclass(frozen=True, repr=False)
class Report:
    """One profile, or two versions of a kernel side by side."""

    profiles: tuple[Profile, ...]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.profiles))

    def _repr_html_(self) -> str:
        return profile_html(self.profiles, roofline=True)


def compared(first: object, second: object) -> Report:
    profiles = [one for one in (first, second) if one is not None]
    if not all(isinstance(one, Profile) for one in profiles):
        raise ClawkitError(
            "A profile can stand only beside another.", "Pass two results of ck.profile."
        )
    return Report(tuple(one for one in profiles if isinstance(one, Profile)))


def profile_html(profiles: Sequence[Profile], roofline: bool) -> str:
    return render(
        "notebook/profile.html",
        profiles=profiles,
        listings=[_listing(profile) for profile in profiles],
        roofline=roofline and _roofline(profiles),
        notes=dict.fromkeys(note for profile in profiles for note in profile.notes),
        seconds=format_seconds,
    )


def shown(numbers: Iterable[int], text: Sequence[str]) -> list[int]:
    """These lines of a source, each with what stands above it as far as an empty line."""
    near = set()
    for number in numbers:
        above = range(number, max(number - _CONTEXT, 0), -1)
        near |= {*takewhile(lambda n: text[n - 1].strip(), above)}
    gaps = {n for n in range(2, len(text)) if {n - 1, n + 1} <= near}
    return sorted(near | gaps)


def _listing(profile: Profile) -> list[tuple[Line, list[tuple[str, bytes]], bool]]:
    """Each line to show, with its captioned pictures, and whether they start open."""
    blamed = [finding.line for finding in profile.findings]
    numbers = [line.number for line in profile.lines if line.instructions] + blamed
    ranked = sorted(profile.lines, key=lambda line: (line.number not in blamed, -line.share))
    drawn = [(line.number, access) for line in ranked for access in line.accesses][:_MOST_PICTURES]
    rows = []
    for number in shown(numbers, [line.text for line in profile.lines]):
        pictures = [(str(a), warp_picture(a, profile.gpu)) for at, a in drawn if at == number]
        rows.append((profile.lines[number - 1], pictures, [number] == [n for n, _ in drawn[:1]]))
    return rows


def _roofline(profiles: Sequence[Profile]) -> bytes:
    gpu = profiles[0].gpu
    points = {
        f"{one.kernel}{f' ({side})' * (len(profiles) > 1)}": Timing(
            one.origin, (one.seconds,), bytes_moved=one.dram_bytes, flops=one.flops
        )
        for one, side in zip(profiles, ("left", "right"), strict=False)
        if one.flops and one.dram_bytes and one.gpu == gpu
    }
    if not points:
        return b""
    figure, axes = new_figure(size=(6.0, 3.5))
    draw_roofline(axes, Roofs(gpu.origin, gpu.memory_gb_per_s, gpu.gflop_per_s), points, path=True)
    axes.set_title(plain(f"Predicted for {gpu}, from counted FLOPs and bytes"))
    return to_png(figure)
