"""Draws the game's window on a desktop, at 1280 × 720."""

from functools import cache, cached_property, lru_cache
from string import ascii_uppercase

import numpy as np
import PIL.Image

from dualexam.core import Image, View
from dualexam.core.probes import Box
from dualexam.media.images import encode

from . import paint
from .paint import PilImage, bevel, stamp, write
from .probes import make_probe
from .rules import Face, neighbours

WIDTH, HEIGHT = 1280, 720
_TASKBAR = 34
_ABOVE, _MARGIN = 132, 42
"""The distances in pixels from the board to the top of the window, and to its other edges."""


class WindowLayout:
    """The positions of the cells, the counter and the button, for a board of one size."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.side = side = 48 if width <= 18 and height <= 10 else 32
        left = (WIDTH - width * side) // 2
        top = (HEIGHT - _TASKBAR - height * side + _ABOVE - _MARGIN) // 2
        self.board = (left, top, width * side, height * side)
        self.cells: dict[str, Box] = {
            cell: (left + index % width * side, top + index // width * side, side, side)
            for index, cell in enumerate(neighbours(width, height))
        }
        self.counter = (left - 22, top - 90, *paint.COUNTER)
        self.button = (WIDTH // 2 - 24, top - 91, 48, 48)

    @cached_property
    def view(self) -> View:
        """The probes that read the cells, and the scenery on which frames are aligned."""
        return View(
            scenery=draw(self, ("hidden",) * len(self.cells), 0, "playing"),
            moving=(self.board, self.counter, self.button),
            probes=(make_probe(self.cells, self.side),),
        )

    @cached_property
    def backdrop(self) -> PilImage:
        """The desktop and the window, without the parts that change."""
        picture = _desktop().copy()
        left, top, width, height = self.board
        x, y, across = left - _MARGIN, top - _ABOVE, width + 2 * _MARGIN
        bevel(picture, (x, y, across, height + _ABOVE + _MARGIN), 3)
        picture.paste(paint.NAVY, (x + 5, y + 5, x + across - 5, y + 31))
        picture.paste(paint.SILVER, (x + 10, y + 9, x + 28, y + 27))
        stamp(picture, "mine", (x + 10, y + 9, 18, 18), 1)
        write(picture, "Minesweeper", (x + 36, y + 18), 17, "white", "lm")
        for index, symbol in enumerate("x-"):
            bevel(picture, (x + across - 30 - 24 * index, y + 8, 22, 20), 2)
            write(picture, symbol, (x + across - 19 - 24 * index, y + 16), 16)
        bevel(picture, (x + 12, y + 36, across - 24, 58), 3, sunken=True)
        bevel(picture, self.button, 4)
        picture.paste(paint.counter(0), (left + width + 22 - paint.COUNTER[0], self.counter[1]))
        bevel(picture, (left - 4, top - 4, width + 8, height + 8), 4, sunken=True)
        size = 22 if self.side == 48 else 19
        for column in range(self.width):
            for edge in (top - 20, top + height + 21):
                write(picture, ascii_uppercase[column], (left + column * self.side + self.side // 2, edge), size)
        for row in range(self.height):
            for edge in (left - 22, left + width + 22):
                write(picture, str(row + 1), (edge, top + row * self.side + self.side // 2), size)
        return picture


@cache
def window_layout(width: int, height: int) -> WindowLayout:
    """Return the layout for a board with this many columns and rows."""
    return WindowLayout(width, height)


@lru_cache(maxsize=512)
def draw(layout: WindowLayout, faces: tuple[Face, ...], mines_left: int, mood: str) -> Image:
    """Return a frame. `faces` are in reading order, and `mood` names the sprite on the button."""
    picture = layout.backdrop.copy()
    for box, face in zip(layout.cells.values(), faces, strict=True):
        picture.paste(paint.tile(face, layout.side), box[:2])
    picture.paste(paint.counter(mines_left), layout.counter[:2])
    stamp(picture, mood, layout.button, 2)
    return encode(np.asarray(picture))


@cache
def _desktop() -> PilImage:
    """Draw the desktop. Its icons and taskbar give alignment some features that lie far from the board."""
    picture = PIL.Image.new("RGB", (WIDTH, HEIGHT), "#008080")
    icons = {"Computer": (90, 70), "Documents": (90, 190), "Notes": (90, 310), "Trash": (90, 570)}
    icons |= {"Mail": (1190, 130), "Paint": (1190, 490)}
    for name, (x, y) in icons.items():
        stamp(picture, name, (x - 32, y - 32, 64, 64), 4)
        write(picture, name, (x, y + 46), 16, "white")
    top = HEIGHT - _TASKBAR
    bevel(picture, (-2, top, WIDTH + 4, _TASKBAR + 2), 2)
    bevel(picture, (4, top + 5, 76, 26), 2)
    write(picture, "Start", (42, top + 18), 16)
    bevel(picture, (88, top + 5, 180, 26), 2, sunken=True)
    stamp(picture, "mine", (94, top + 9, 18, 18), 1)
    write(picture, "Minesweeper", (118, top + 18), 16, anchor="lm")
    bevel(picture, (WIDTH - 84, top + 5, 80, 26), 1, sunken=True)
    write(picture, "10:24", (WIDTH - 44, top + 18), 16)
    return picture
