"""One request of a warp, drawn on its sectors or on its banks."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from clawkit.profiler.gpus import Gpu
from clawkit.profiler.result import Access
from clawkit.view.canvas import Canvas
from clawkit.view.style import COLORS, MUTED

_BLUE, _ORANGE = COLORS[:2]
_WIDTH, _LEFT, _SPAN = 720, 52, 660


@lru_cache(maxsize=64)
def warp_picture(access: Access, gpu: Gpu) -> bytes:
    used = {lane: offset for lane, offset in enumerate(access.offsets) if offset >= 0}
    return (_banks if access.space == "local" else _sectors)(access, used, gpu).png(colours=32)


def _sectors(access: Access, used: dict[int, int], gpu: Gpu) -> Canvas:
    canvas, size, seat = Canvas(_WIDTH, 122), gpu.sector_bytes, _SPAN / gpu.warp
    sectors = sorted({offset // size for offset in used.values()})
    gaps = [later > earlier + 1 for earlier, later in zip(sectors, sectors[1:], strict=False)]
    wide = min(_SPAN / (len(sectors) + 0.3 * sum(gaps)), 8 * seat)
    lefts = {s: _LEFT + wide * (k + 0.3 * sum(gaps[:k])) for k, s in enumerate(sectors)}
    for left in lefts.values():
        canvas.box((left, 72), (wide, 22), "#f7d9c4")
    for lane in range(gpu.warp):
        middle = _LEFT + (lane + 0.5) * seat
        canvas.text((middle, 12), str(lane), colour="#222" if lane in used else "#ccc", size=10)
        if lane in used:
            left = lefts[used[lane] // size] + wide * (used[lane] % size) / size
            part = wide * min(access.width / size, 1)
            canvas.box((left, 72), (part, 22), _BLUE)
            canvas.line([(middle, 21), (left + part / 2, 71)], _BLUE)
    for left in lefts.values():
        canvas.box((left, 72), (wide, 22), None, "#222")
    canvas.text((4, 12), "lanes", "lm", MUTED, 11)
    canvas.text((4, 83), "sectors", "lm", MUTED, 11)
    wanted = len(set(used.values())) * access.width
    reach = max(used.values()) + access.width - min(used.values())
    legend = f"{len(sectors) * size:,} bytes travel, and it uses {wanted:,} (blue)."
    canvas.text((_LEFT, 109), f"{legend} Its addresses span {reach:,} bytes.", "lm", MUTED, 11)
    return canvas


def _banks(access: Access, used: dict[int, int], gpu: Gpu) -> Canvas:
    words: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for lane, offset in used.items():
        for word in range(offset // 4, (offset + access.width + 3) // 4):
            words[word % gpu.banks][word].append(lane)
    depth, wide = max(map(len, words.values())), _SPAN / gpu.banks
    high = 18 if depth <= 8 else 11
    canvas = Canvas(_WIDTH, 46 + high * depth)
    fill = _BLUE if access.cost <= -(-len(used) * access.width // (4 * gpu.banks)) else _ORANGE
    for bank in range(gpu.banks):
        left = _LEFT + bank * wide
        canvas.text((left + wide / 2, 11), str(bank), colour=MUTED, size=10)
        canvas.box((left, 21), (wide - 2, high * depth - 1), "#eee")
        for row, lanes in enumerate(words[bank].values()):
            canvas.box((left, 21 + row * high), (wide - 2, high - 1), fill)
            label = f"{lanes[0]}{'+' * (len(lanes) > 1)}"
            canvas.text(
                (left + wide / 2 - 1, 21 + (row + 0.5) * high), label, colour="white", size=9
            )
    canvas.text((4, 11), "banks", "lm", MUTED, 11)
    legend = (
        "A box is a word, with the lane that wants it (+: and others). A bank serves one word a "
        "pass."
    )
    canvas.text((_LEFT, 35 + high * depth), legend, "lm", MUTED, 11)
    return canvas
