"""Helpers that click on the rectangles of a screen's layout, and that test where a click landed."""

from typing import Literal

from dualexam.core.gestures import Click
from dualexam.core.probes import Box, Point


def middle(box: Box) -> Point:
    """Return the pixel at the middle of a box."""
    left, top, width, height = box
    return left + width // 2, top + height // 2


def click_on(box: Box, button: Literal["left", "right"] = "left") -> Click:
    """Return a click on the middle of a box."""
    x, y = middle(box)
    return Click(x=x, y=y, button=button)


def is_in(click: Click, box: Box) -> bool:
    """Return whether a click lands inside a box."""
    left, top, width, height = box
    return 0 <= click.x - left < width and 0 <= click.y - top < height
