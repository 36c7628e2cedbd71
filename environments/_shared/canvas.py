"""A canvas for 2D games. It draws at twice the final size, because Pillow does not smooth the edges of shapes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import PIL.Image
from PIL import ImageColor, ImageDraw, ImageFont
from pydantic import TypeAdapter

from dualexam.core import Image
from dualexam.loading.yaml_file import read_yaml
from dualexam.media.images import encode

Rectangle = tuple[float, float, float, float]
"""A rectangle as its left, top, width and height, in pixels."""
VectorFigure = tuple[tuple[Literal["oval", "box", "polygon", "line"], str, tuple[float, ...]], ...]
"""A list of shapes, from back to front.

Each shape has a kind, a colour and some numbers, which are relative to the middle of the figure. An oval has a centre
and two radii. A box has a rectangle and a corner radius. A polygon has points. A line has a width and points.
"""
_SUPERSAMPLING = 2
"""How many times larger than its final size the picture is drawn."""


@cache
def read_figures(file: Path) -> dict[str, VectorFigure]:
    """Read a YAML file of figures, and return them by name."""
    return TypeAdapter(dict[str, VectorFigure]).validate_python(read_yaml(file).data)


class Canvas:
    """A picture on which shapes and text are drawn. A colour may have an alpha value, as in `#00000040`."""

    def __init__(self, size: tuple[int, int], top: str, bottom: str | None = None) -> None:
        """Fill the background with a gradient from the colour `top` to `bottom`, or with `top` alone."""
        shades = np.linspace(ImageColor.getrgb(top), ImageColor.getrgb(bottom or top), size[1], dtype=np.uint8)
        large_size = (size[0] * _SUPERSAMPLING, size[1] * _SUPERSAMPLING)
        self._picture = PIL.Image.fromarray(shades[:, None]).resize(large_size, PIL.Image.Resampling.NEAREST)
        self._pen = ImageDraw.Draw(self._picture, "RGBA")

    def box(self, at: Rectangle, fill: str | None, radius: float = 0, edge: str | None = None, width: int = 2) -> None:
        """Draw a rectangle whose corners have the given `radius`. `edge` and `width` describe its outline."""
        corners = _supersampled((at[0], at[1], at[0] + at[2], at[1] + at[3]))
        self._pen.rounded_rectangle(corners, radius * _SUPERSAMPLING, fill, edge, width * _SUPERSAMPLING)

    def oval(self, x: float, y: float, across: float, down: float, fill: str, edge: str | None = None) -> None:
        """Draw an ellipse with its centre at (x, y) and the radii `across` and `down`."""
        self._pen.ellipse(_supersampled((x - across, y - down, x + across, y + down)), fill, edge, 2 * _SUPERSAMPLING)

    def polygon(self, points: Sequence[float], fill: str) -> None:
        """Draw a filled polygon. `points` is a flat list: x, y, x, y and so on."""
        self._pen.polygon(_supersampled(points), fill)

    def line(self, points: Sequence[float], fill: str, width: float = 2) -> None:
        """Draw a line through `points`, which is a flat list: x, y, x, y and so on."""
        self._pen.line(_supersampled(points), fill, round(width * _SUPERSAMPLING), "curve")

    def text(self, x: float, y: float, text: str, size: int, fill: str, anchor: str = "lm", bold: bool = False) -> None:
        """Draw one line of text. `anchor` is a Pillow text anchor, which is the middle of the left end by default."""
        stroke = size / 25 if bold else 0.0
        self._pen.text(
            (x * _SUPERSAMPLING, y * _SUPERSAMPLING),
            text,
            fill,
            _font(size),
            anchor,
            stroke_width=stroke,
            stroke_fill=fill,
        )

    def figure(self, figure: VectorFigure, x: float, y: float, scale: float = 1) -> None:
        """Draw a figure with its middle at (x, y)."""

        def placed(numbers: Sequence[float]) -> list[float]:
            return [(x, y)[index % 2] + number * scale for index, number in enumerate(numbers)]

        for kind, fill, numbers in figure:
            if kind == "polygon":
                self.polygon(placed(numbers), fill)
            elif kind == "line":
                self.line(placed(numbers[1:]), fill, numbers[0] * scale)
            else:
                (left, top), (across, down, *radius) = placed(numbers[:2]), (each * scale for each in numbers[2:])
                if kind == "oval":
                    self.oval(left, top, across, down, fill)
                else:
                    self.box((left, top, across, down), fill, radius[0])

    def image(self) -> Image:
        """Return the picture at its final size."""
        return encode(np.asarray(self._picture.reduce(_SUPERSAMPLING)))


def _supersampled(numbers: Sequence[float]) -> list[float]:
    return [round(number * _SUPERSAMPLING) for number in numbers]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * _SUPERSAMPLING)
