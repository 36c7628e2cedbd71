"""Draws the pictures that a case starts with."""

import io
from collections.abc import Mapping
from random import Random

from PIL import Image, ImageDraw, ImageFont

from dualexam.core.probes import Box

_SKIES = [((70, 130, 200), (205, 228, 245)), ((60, 70, 140), (250, 190, 140)), ((95, 160, 190), (240, 235, 205))]
_WALLS = ["#f1e4c8", "#c9573f", "#e9c46a", "#dfe7ee", "#7d9bb8"]
CARD = (560, 340)


def png(picture: Image.Image) -> bytes:
    """Encode a picture as a PNG."""
    data = io.BytesIO()
    picture.save(data, "PNG", compress_level=1)
    return data.getvalue()


def landscape(rng: Random, size: tuple[int, int], caption: str) -> Image.Image:
    """Draw a landscape. Its sky, houses and caption show which way is up, and that it is not mirrored."""
    width, height = size
    top, low = (Image.new("RGB", size, colour) for colour in rng.choice(_SKIES))
    picture = Image.composite(low, top, Image.linear_gradient("L").resize(size))
    draw, unit = ImageDraw.Draw(picture), height / 20
    draw.circle((width * rng.choice([0.15, 0.25, 0.75, 0.85]), unit * rng.uniform(2.5, 4)), unit * 1.6, "#ffe98a")
    for level, rough, colour in [(9, 3, "#66759b"), (12, 1.2, "#4f7d5c"), (15, 0.5, "#78a552")]:
        ridge = [(width * step / 8, unit * (level + rng.uniform(-rough, rough))) for step in range(9)]
        draw.polygon([*ridge, (width, height), (0, height)], colour)
    for count, slot in enumerate(rng.sample(range(8), 7)):
        x, y = width * (slot + 0.5) / 8, unit * rng.uniform(16, 18)
        if count < 3:
            draw.rectangle((x - 1.3 * unit, y - 2 * unit, x + 1.3 * unit, y), rng.choice(_WALLS))
            draw.polygon(
                [(x - 1.6 * unit, y - 2 * unit), (x + 1.6 * unit, y - 2 * unit), (x, y - 3.4 * unit)], "#63352b"
            )
            draw.rectangle((x - 0.9 * unit, y - 1.2 * unit, x - 0.3 * unit, y), "#3a2c28")
        else:
            draw.rectangle((x - 0.2 * unit, y - unit, x + 0.2 * unit, y), "#4a3526")
            draw.polygon([(x - unit, y - unit), (x + unit, y - unit), (x, y - rng.uniform(4, 6) * unit)], "#1f4d33")
    draw.text((unit / 2, height - unit / 3), caption, "white", ImageFont.load_default(max(10, unit)), "ld")
    return picture


def card(club: str, colour: str, fields: Mapping[str, str]) -> tuple[Image.Image, dict[str, Box]]:
    """Draw a membership card. Return it with the box of each field's value."""
    picture, boxes = Image.new("RGB", CARD, "#f7f5ee"), {}
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, CARD[0], 56), colour)
    draw.text((24, 28), club, "white", ImageFont.load_default(26), "lm")
    draw.rectangle((24, 90, 144, 240), "#cfd6dd")
    draw.circle((84, 145), 28, "#7c8894")
    draw.pieslice((36, 185, 132, 295), 180, 360, "#7c8894")
    for index, (label, value) in enumerate(fields.items()):
        y, font = 92 + 62 * index, ImageFont.load_default(22)
        draw.text((176, y), label, "#5a5f66", ImageFont.load_default(15), "lm")
        draw.text((316, y), value, "#15181c", font, "lm")
        left, top, right, bottom = map(int, draw.textbbox((316, y), value, font, "lm"))
        boxes[label] = (left, top, right - left, bottom - top)
    return picture, boxes
