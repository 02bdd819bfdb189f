"""Drawing with Pillow, for pictures that must be ready sooner than matplotlib can make them."""

from __future__ import annotations

import io
from functools import cache
from pathlib import Path

import matplotlib as mpl
from PIL import Image, ImageDraw, ImageFont

SCALE = 2  # Drawn at twice the size and reduced, which smooths the lines.
Point = tuple[float, float]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    path = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return ImageFont.truetype(path, size * SCALE, layout_engine=ImageFont.Layout.BASIC)


class Canvas:
    """A white picture; coordinates are in pixels from the top left."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * SCALE, height * SCALE), "white")
        self._draw = ImageDraw.Draw(self._image)

    def text(
        self, at: Point, text: str, anchor: str = "mm", colour: str = "#222", size: int = 12
    ) -> None:
        self._draw.text((at[0] * SCALE, at[1] * SCALE), text, colour, _font(size), anchor)

    def line(self, points: list[Point], colour: str, width: float = 1) -> None:
        self._draw.line([(x * SCALE, y * SCALE) for x, y in points], colour, round(width * SCALE))

    def box(
        self, at: Point, size: Point, fill: str | None, outline: str | None = None, width: int = 1
    ) -> None:
        corners = [at[0], at[1], at[0] + size[0], at[1] + size[1]]
        self._draw.rectangle([c * SCALE for c in corners], fill, outline, width * SCALE)

    def dot(self, at: Point, radius: float, fill: str | None, outline: str | None = None) -> None:
        corners = [at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius]
        self._draw.ellipse([c * SCALE for c in corners], fill, outline, 2 * SCALE)

    def paste(self, other: Canvas, top: int) -> None:
        self._image.paste(other._image, (0, top * SCALE))

    def png(self, colours: int = 0) -> bytes:
        """With a palette of `colours` it is small, and without one it is quick."""
        data, image = io.BytesIO(), self._image.reduce(SCALE)
        image = image.quantize(colours, Image.Quantize.FASTOCTREE) if colours else image
        image.save(data, "png", compress_level=6 if colours else 1)
        return data.getvalue()
