"""A picture that is drawn at twice its size, because Pillow does not smooth the edges of shapes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import PIL.Image
from PIL import ImageColor, ImageDraw, ImageFont
from pydantic import TypeAdapter

from dualexam.core import Image
from dualexam.core.yamlfile import read_yaml
from dualexam.media.images import encode

Rectangle = tuple[float, float, float, float]
"""Left, top, width and height."""
Figure = tuple[tuple[Literal["oval", "box", "polygon", "line"], str, tuple[float, ...]], ...]
"""Shapes from back to front: a kind, a colour, and numbers about the figure's middle.

An oval has a centre and two radii; a box, a rectangle and a radius; a polygon, points; a line, a width and points.
"""
_FINE = 2


@cache
def read_figures(file: Path) -> dict[str, Figure]:
    return TypeAdapter(dict[str, Figure]).validate_python(read_yaml(file).data)


class Canvas:
    """Colours may have an alpha, as in `#00000040`."""

    def __init__(self, size: tuple[int, int], top: str, bottom: str | None = None) -> None:
        shades = np.linspace(ImageColor.getrgb(top), ImageColor.getrgb(bottom or top), size[1], dtype=np.uint8)
        fine = (size[0] * _FINE, size[1] * _FINE)
        self._picture = PIL.Image.fromarray(shades[:, None]).resize(fine, PIL.Image.Resampling.NEAREST)
        self._pen = ImageDraw.Draw(self._picture, "RGBA")

    def box(self, at: Rectangle, fill: str | None, radius: float = 0, edge: str | None = None, width: int = 2) -> None:
        corners = _fine((at[0], at[1], at[0] + at[2], at[1] + at[3]))
        self._pen.rounded_rectangle(corners, radius * _FINE, fill, edge, width * _FINE)

    def oval(self, x: float, y: float, across: float, down: float, fill: str, edge: str | None = None) -> None:
        self._pen.ellipse(_fine((x - across, y - down, x + across, y + down)), fill, edge, 2 * _FINE)

    def polygon(self, points: Sequence[float], fill: str) -> None:
        self._pen.polygon(_fine(points), fill)

    def line(self, points: Sequence[float], fill: str, width: float = 2) -> None:
        self._pen.line(_fine(points), fill, round(width * _FINE), "curve")

    def text(self, x: float, y: float, text: str, size: int, fill: str, anchor: str = "lm", bold: bool = False) -> None:
        stroke = size / 25 * bold
        self._pen.text((x * _FINE, y * _FINE), text, fill, _font(size), anchor, stroke_width=stroke, stroke_fill=fill)

    def figure(self, figure: Figure, x: float, y: float, scale: float = 1) -> None:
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
        return encode(np.asarray(self._picture.reduce(_FINE)))


def _fine(numbers: Sequence[float]) -> list[float]:
    return [round(number * _FINE) for number in numbers]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * _FINE)
