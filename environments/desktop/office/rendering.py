"""Draws scans of paper slips, such as receipts and stock cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

_ACROSS, _DOWN = 5, 2
SLIPS_PER_SCAN = _ACROSS * _DOWN
_SLOT, _SLIP = (220, 260), (202, 240)
_PAPERS = ["#fdfcf7", "#fbf3d5", "#eaf2fa", "#f9e9e6", "#edf6e9"]
_DESKS = ["#6d5a48", "#4d5966", "#55645a"]


@dataclass(frozen=True)
class Slip:
    """A slip of paper with a title, up to eight labelled values, and perhaps a stamp."""

    title: str
    fields: Sequence[tuple[str, object]]
    stamp: str = ""


def scan(rng: Random, slips: Sequence[Slip]) -> Image.Image:
    """Draw slips lying side by side, each a little askew. The picture fits the image editor without scrolling."""
    picture = Image.new("RGB", (_SLOT[0] * _ACROSS, _SLOT[1] * _DOWN), rng.choice(_DESKS))
    for place, slip in enumerate(slips):
        paper = _paper(slip, rng.choice(_PAPERS)).rotate(rng.uniform(-1, 1), Image.Resampling.BICUBIC, expand=True)
        row, column = divmod(place, _ACROSS)
        left, top = (_SLOT[0] - paper.width) // 2, (_SLOT[1] - paper.height) // 2
        picture.paste(paper, (_SLOT[0] * column + left, _SLOT[1] * row + top), paper)
    return picture


def _paper(slip: Slip, colour: str) -> Image.Image:
    paper, (width, height) = Image.new("RGBA", _SLIP, colour), _SLIP
    draw = ImageDraw.Draw(paper)
    draw.text((width / 2, 21), slip.title, "#14171b", _font(18), "mm")
    draw.line((10, 39, width - 10, 39), "#8a8f96")
    for index, (label, value) in enumerate(slip.fields):
        draw.text((10, 56 + 23 * index), label, "#3c4149", _font(15), "lm")
        draw.text((width - 10, 56 + 23 * index), str(value), "#10131f", _font(16), "rm")
    if slip.stamp:
        draw.rounded_rectangle((30, height - 52, width - 30, height - 16), 6, outline="#b3261e", width=3)
        draw.text((width / 2, height - 34), slip.stamp, "#b3261e", _font(20), "mm")
    return paper


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
