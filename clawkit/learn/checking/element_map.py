"""A map of which elements of an array are right, wrong or never written."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

RIGHT, UNWRITTEN, WRONG = 0, 1, 2
_LOOKS = {
    RIGHT: (".", "#CFE3F0", "right"),
    UNWRITTEN: ("?", "#555555", "never written"),
    WRONG: ("X", "#D55E00", "wrong"),
}


@dataclass(frozen=True)
class ElementMap:
    """`states` has the array's shape. A 1D array is folded into rows of `width`."""

    name: str
    states: np.ndarray
    width: int = 64

    def _grid(self, most_rows: int) -> tuple[np.ndarray, int, str]:
        """The cells, the array's rows or elements in one row of cells, and a caption."""
        states = self.states.astype(np.int8)
        flat = states.ndim == 1
        if flat:
            block = -(-states.size // (most_rows * self.width))
            folded = _shrink(states[None], 1, block)[0]
            width = min(self.width, folded.size)
            grid = np.pad(folded, (0, -folded.size % width), constant_values=-1).reshape(-1, width)
            step = block * width
        else:
            states = states.reshape(-1, states.shape[-1])
            step, across = -(-len(states) // most_rows), -(-states.shape[1] // 80)
            grid, block = _shrink(states, step, across), step * across
        caption = f"{self.name}, by {'index' if flat else 'row and column'}"
        return grid, step, caption + (f"; a mark is the worst of {block}" if block > 1 else "")

    def text(self) -> str:
        grid, step, caption = self._grid(12)
        key = ", ".join(f"{mark} {meaning}" for mark, _, meaning in _LOOKS.values())
        rows = [
            f"{index * step:>7} {''.join(_LOOKS[state][0] for state in row if state >= 0)}"
            for index, row in enumerate(grid)
        ]
        return "\n".join([f"{caption} ({key}):", *rows])

    def png(self) -> bytes:
        from clawkit.view.canvas import Canvas

        grid, step, caption = self._grid(48)
        cell = min(20, 640 // grid.shape[1], max(6, 300 // len(grid)))
        canvas = Canvas(max(440, 70 + cell * grid.shape[1]), 58 + cell * len(grid))
        canvas.text((58, 13), caption, "lm")
        for (row, column), state in np.ndenumerate(grid):
            if state >= 0:
                at = (58 + column * cell, 26 + row * cell)
                canvas.box(at, (cell - 1.5, cell - 1.5), _LOOKS[state][1])
        for row in range(0, len(grid), -(-13 // cell)):
            canvas.text((53, 26 + (row + 0.5) * cell), str(row * step), "rm", size=10)
        for index, (_, colour, meaning) in enumerate(_LOOKS.values()):
            left, top = 58 + (0, 70, 190)[index], 36 + cell * len(grid)
            canvas.box((left, top), (11, 11), colour)
            canvas.text((left + 16, top + 6), meaning, "lm", size=11)
        return canvas.png()


def _shrink(states: np.ndarray, down: int, across: int) -> np.ndarray:
    padding = [(0, -states.shape[0] % down), (0, -states.shape[1] % across)]
    padded = np.pad(states, padding, constant_values=-1)
    return padded.reshape(-1, down, padded.shape[1] // across, across).max(axis=(1, 3))
