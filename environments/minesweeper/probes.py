"""The probe that reads the cells, with the other fair ways to draw each face.

A first frame may show no flag and no 5, so a generator cannot know how ours look. The probe accepts these styles too.
"""

from collections.abc import Mapping
from itertools import product
from string import ascii_uppercase
from typing import get_args

import numpy as np
from PIL import ImageDraw, ImageFont

from dualexam.core import Glyphs
from dualexam.core.probes import Box
from dualexam.media.images import Pixels, encode

from .paint import INKS, drawings, tile
from .rules import Face

_SIZES = (0.5, 0.62, 0.75)
"""The heights of a glyph, as fractions of the cell."""
STYLES = 1 + 3 * len(_SIZES)


def make_probe(cells: Mapping[str, Box], side: int) -> Glyphs:
    """Return the probe that reads these cells, which are `side` pixels wide."""
    templates = {face: encode(np.hstack(styles(face, side))) for face in get_args(Face)}
    regions = {f"cells.{cell}": box for cell, box in cells.items()}
    return Glyphs(templates=templates, styles=STYLES, regions=regions, strangers=encode(np.hstack(letters(side))))


def styles(face: Face, side: int) -> list[Pixels]:
    """Return `STYLES` tiles of a face. The first is the game's own."""
    own = np.asarray(tile(face, side))
    if face in ("hidden", "0", "mine"):
        return [own] * STYLES
    other = _flag if face == "flag" else _digit
    return [own, *(other(face, side, size, kind) for size, kind in product(_SIZES, range(3)))]


def letters(side: int) -> list[Pixels]:
    """Return tiles with a capital letter in place of a digit. The letter I is left out, since a 1 may look like it."""
    kinds = product(ascii_uppercase.replace("I", ""), (0.44, *_SIZES), (0, 2))
    return [_written(letter, "black", side, size, weight) for letter, size, weight in kinds]


def _digit(face: Face, side: int, size: float, weight: int) -> Pixels:
    return _written(face, INKS["".join(drawings()[face]).strip(".")[0]], side, size, weight)


def _written(character: str, ink: str, side: int, size: float, weight: int) -> Pixels:
    picture = tile("0", side).copy()
    stroke = side * size * 0.04 * weight
    font = ImageFont.load_default((side * size - 2 * stroke) / 0.7)
    ImageDraw.Draw(picture).text((side / 2 + 1, side / 2), character, ink, font, "mm", stroke_width=stroke)
    return np.asarray(picture)


def _flag(face: Face, side: int, size: float, kind: int) -> Pixels:
    """Draw a flag that flies left or right from a stand, or right from a bare pole."""
    picture = tile("hidden", side).copy()
    draw = ImageDraw.Draw(picture)
    pole, tip = ((0.1, -0.45), (-0.1, 0.45), (-0.3, 0.4))[kind]

    def at(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(side * (0.5 + x * size), side * (0.5 + y * size)) for x, y in points]

    draw.polygon(at((pole, -0.5), (tip, -0.22), (pole, 0.06)), "red")
    draw.line(at((pole, -0.5), (pole, 0.5)), "black", side // 16)
    if kind < 2:
        draw.polygon(at((-0.35, 0.5), (pole, 0.28), (0.35, 0.5)), "black")
    return np.asarray(picture)
