"""Pointing at the boxes that a screen is laid out in."""

from typing import Literal

from dualexam.core.gestures import Click
from dualexam.core.probes import Box, Point


def middle(box: Box) -> Point:
    left, top, width, height = box
    return left + width // 2, top + height // 2


def click_on(box: Box, button: Literal["left", "right"] = "left") -> Click:
    x, y = middle(box)
    return Click(x=x, y=y, button=button)


def is_in(click: Click, box: Box) -> bool:
    left, top, width, height = box
    return 0 <= click.x - left < width and 0 <= click.y - top < height
