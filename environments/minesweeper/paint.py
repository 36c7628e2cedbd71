"""The pieces of the classic look: pixel sprites, bevels, tiles and seven-segment counters."""

from functools import cache
from importlib.resources import files

import PIL.Image
from PIL import ImageDraw, ImageFont

from dualexam.core.probes import Box

from .rules import Face

PilImage = PIL.Image.Image
SILVER, GREY, WHITE, NAVY = "#c0c0c0", "#808080", "#ffffff", "#000080"
INKS = {
    "B": "#0000ff",
    "G": "#008000",
    "K": "#000000",
    "R": "#ff0000",
    "W": WHITE,
    "Y": "#ffff00",
    "d": GREY,
    "m": "#800000",
    "n": NAVY,
    "s": SILVER,
    "t": "#008080",
}
"""The colour that each character of `sprites.txt` stands for."""
_LIT = {"-": "g", "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg"}
_LIT |= {"5": "acdfg", "6": "acdefg", "7": "abc", "8": "abcdefg", "9": "abcdfg"}
_SEGMENTS = {
    "a": [(4, 2), (21, 2), (17, 6), (8, 6)],
    "b": [(23, 4), (23, 21), (19, 19), (19, 8)],
    "c": [(23, 25), (23, 42), (19, 38), (19, 27)],
    "d": [(4, 44), (21, 44), (17, 40), (8, 40)],
    "e": [(2, 25), (2, 42), (6, 38), (6, 27)],
    "f": [(2, 4), (2, 21), (6, 19), (6, 8)],
    "g": [(4, 23), (8, 21), (17, 21), (21, 23), (17, 25), (8, 25)],
}
"""The outline of each segment of a seven-segment digit."""
COUNTER = (80, 47)
"""The width and height of a counter, in pixels."""


@cache
def drawings() -> dict[str, list[str]]:
    """Return each sprite of `sprites.txt` by name, as rows of characters."""
    blocks = (files(__package__) / "sprites.txt").read_text(encoding="ascii").split("\n\n")
    return {name: rows for name, *rows in map(str.split, blocks)}


def stamp(picture: PilImage, name: str, box: Box, scale: int) -> None:
    """Draw a sprite in the middle of `box`."""
    rows = drawings()[name]
    left = box[0] + (box[2] - scale * len(rows[0])) // 2
    top = box[1] + (box[3] - scale * len(rows)) // 2
    for y, row in enumerate(rows):
        for x, ink in enumerate(row):
            if ink != ".":
                corner = (left + x * scale, top + y * scale)
                picture.paste(INKS[ink], (*corner, corner[0] + scale, corner[1] + scale))


def bevel(picture: PilImage, box: Box, depth: int, *, sunken: bool = False) -> None:
    """Draw a raised or sunken grey panel, whose edges are `depth` pixels wide."""
    left, top, right, bottom = box[0], box[1], box[0] + box[2] - 1, box[1] + box[3] - 1
    lit, shaded = (GREY, WHITE) if sunken else (WHITE, GREY)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((left, top, right, bottom), SILVER)
    for i in range(depth):
        draw.line([(left + i, bottom - i), (right - i, bottom - i), (right - i, top + i)], shaded)
        draw.line([(left + i, bottom - i - 1), (left + i, top + i), (right - i - 1, top + i)], lit)


def write(picture: PilImage, text: str, at: tuple[int, int], size: int, ink: str = "black", anchor: str = "mm") -> None:
    """Draw one line of text."""
    font = ImageFont.load_default(size)
    ImageDraw.Draw(picture).text(at, text, ink, font, anchor, stroke_width=size / 50, stroke_fill=ink)


@cache
def tile(face: Face, side: int) -> PilImage:
    """Return the picture of a cell that is `side` pixels wide."""
    scale = side // 16
    picture = PIL.Image.new("RGB", (side, side), GREY)
    if face in ("hidden", "flag"):
        bevel(picture, (0, 0, side, side), 2 * scale)
    else:
        picture.paste("#ff0000" if face == "mine" else SILVER, (scale, scale, side, side))
    if face not in ("hidden", "0"):
        inset = scale if face == "mine" else 0
        stamp(picture, face, (inset, inset, side - inset, side - inset), scale)
    return picture


@cache
def counter(number: int) -> PilImage:
    """Return the picture of a three-digit counter."""
    picture = PIL.Image.new("RGB", COUNTER, "black")
    draw = ImageDraw.Draw(picture)
    for place, digit in enumerate(f"{max(-99, min(number, 999)):03d}"):
        for name, corners in _SEGMENTS.items():
            draw.polygon([(x + 1 + 26 * place, y) for x, y in corners], "#ff0000" if name in _LIT[digit] else "#380000")
    return picture
