"""Draws what all games share: the table, the panel of counters, and a board with labelled rows and columns."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .._shared.canvas import Canvas, read_figures
from ..crates.rendering import FIGURES
from .squares import STRIDE, holds, name_of, rectangle
from .types import Outcome

PAINTS = {
    "red": "#e0453a",
    "blue": "#2f7de1",
    "green": "#36a852",
    "purple": "#9559d9",
    "orange": "#f08a1d",
    "slate": "#2b3340",
}
GOLD, PALE, INK = "#ffd21f", "#c3cfe0", "#20242c"
SIDE = 80
"""The side of a square, in pixels."""


class Theme(NamedTuple):
    """The colours of the table and of a floor."""

    top: str
    bottom: str
    tiles: tuple[str, str]


THEMES = (
    Theme("#222a38", "#161b25", ("#ece5d6", "#e3dbc9")),
    Theme("#1f3a36", "#12211f", ("#f0ead2", "#e4ddc0")),
    Theme("#3a2630", "#20141b", ("#f1e4dc", "#e7d7cc")),
    Theme("#2c2848", "#181628", ("#e8e7ee", "#dcdbe5")),
)


class Table:
    """One frame of a game. `board` must be called before anything is drawn on a square."""

    def __init__(self, theme: Theme) -> None:
        self.theme, self.canvas = theme, Canvas((1280, 720), theme.top, theme.bottom)
        self._corner = (0.0, 0.0)

    def panel(self, title: str, counters: Mapping[str, str], outcome: Outcome) -> None:
        """Draw the title and the counters at the left."""
        self.canvas.text(48, 90, title.upper(), 38, GOLD, bold=True)
        shown = dict(counters) | ({} if outcome == "playing" else {"RESULT": outcome.upper()})
        for index, (label, value) in enumerate(shown.items()):
            top = 140 + 112 * index
            self.canvas.box((48, top, 260, 96), "#ffffff18", 12)
            self.canvas.text(68, top + 26, label, 17, PALE)
            self.canvas.text(68, top + 64, value, 34, "#ffffff", bold=True)

    def cover(self, canvas: Canvas) -> None:
        """Show a board that needs the whole frame, in place of the table and its panel."""
        self.canvas = canvas

    def board(self, width: int, height: int, frame: str, x: float = 810, y: float = 360, labels: bool = True) -> None:
        """Draw the frame of a board whose middle is at (x, y), with the names of its columns and rows."""
        left, top = self._corner = x - width * SIDE / 2, y - height * SIDE / 2
        self.canvas.box((left - 34, top - 34, width * SIDE + 68, height * SIDE + 68), frame, 16, "#00000060")
        for column in range(width if labels else 0):
            for edge in (top - 17, top + height * SIDE + 17):
                self.canvas.text(self.middle(column)[0], edge, name_of(column)[0], 21, "#ffffff", "mm", bold=True)
        for row in range(height if labels else 0):
            for edge in (left - 17, left + width * SIDE + 17):
                self.canvas.text(edge, self.middle(row * STRIDE)[1], str(row + 1), 21, "#ffffff", "mm", bold=True)

    def room(self, width: int, height: int, floor: int, tiles: tuple[str, str] | None = None) -> None:
        """Draw a board with tiles on its floor and brick walls elsewhere."""
        self.board(width, height, "#3d4554")
        for square in rectangle(width, height):
            if holds(floor, square):
                self.tile(square, tiles or self.theme.tiles)
            else:
                self.figure("wall", square)

    def middle(self, square: int) -> tuple[float, float]:
        """Return the middle of a square, in pixels."""
        row, column = divmod(square, STRIDE)
        return self._corner[0] + (column + 0.5) * SIDE, self._corner[1] + (row + 0.5) * SIDE

    def tile(self, square: int, shades: tuple[str, str]) -> None:
        """Fill a square with one of two shades, as on a chessboard."""
        x, y = self.middle(square)
        shade = shades[sum(divmod(square, STRIDE)) % 2]
        self.canvas.box((x - SIDE / 2, y - SIDE / 2, SIDE, SIDE), shade, 0, "#00000038", 1)

    def disc(self, square: int, paint: str, radius: float = 31) -> None:
        """Draw a round playing piece."""
        x, y = self.middle(square)
        self.canvas.oval(x + 1, y + 3, radius, radius, "#00000050")
        self.canvas.oval(x, y, radius, radius, paint)
        self.canvas.oval(x, y, radius * 0.7, radius * 0.7, paint, "#80808050")

    def figure(self, name: str, square: int) -> None:
        """Draw one of the figures of the parlour or of the crate puzzle."""
        figures = read_figures(FIGURES) | read_figures(Path(__file__).with_name("figures.yaml"))
        self.canvas.figure(figures[name], *self.middle(square))
