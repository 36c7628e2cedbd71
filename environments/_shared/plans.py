"""Draws a maze from above. A larger maze gives a larger picture, and a small one is enlarged."""

from collections.abc import Collection
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from .canvas import Canvas
from .mazes import Maze

_LEAST_PITCH, _LEAST_WIDTH = 22, 720
"""The least length of one pitch of a maze and the least width of its plan, in pixels."""
_MARKER, _WALL, _LETTERS = 0.385, 0.18, 0.55
"""The radius of a marker, the thickness of a wall and the size of a marker's text, in pitches."""
_DOOR, _INK = "#ffab5e", "#14161a"
Size = tuple[Annotated[int, Field(ge=12, le=56)], Annotated[int, Field(ge=8, le=30)]]
"""The width and height of a maze in pitches, as a setting. The largest plan is 1276 by 704 pixels."""


def pitch_across(pitches: int) -> int:
    """Return the length of a pitch in pixels, in a picture that is this many pitches wide. A small one is enlarged."""
    return max(_LEAST_PITCH, 2 * round(_LEAST_WIDTH / pitches / 2))


class Style(NamedTuple):
    """The colours of a plan."""

    ground: tuple[str, str]
    wall: str
    ridge: str


STYLES = {
    "hedges": Style(("#e9dfc4", "#dccfab"), "#24502a", "#3f7a3a"),
    "stone": Style(("#cfe2ae", "#bdd59b"), "#46433f", "#6f6a63"),
    "brick": Style(("#efe6d8", "#e2d6c4"), "#6e2f22", "#9a4a35"),
    "steel": Style(("#e2e5e8", "#cfd4d9"), "#1f3a68", "#3560a3"),
}


class Plan:
    """A picture of a maze's walls, on which markers can be drawn."""

    def __init__(self, maze: Maze, style: str, doors: Collection[int] = ()) -> None:
        """Draw the walls, and paint the floor of the cells that are `doors`."""
        self._maze, (ground, wall, ridge) = maze, STYLES[style]
        self.pitch = pitch = pitch_across(maze.size[0] + 2)  # The plan has a margin of one pitch.
        self.canvas = Canvas((pitch * (maze.size[0] + 2), pitch * (maze.size[1] + 2)), *ground)
        for cell in doors:
            self.canvas.polygon((pitch * (maze.outline(cell) + 1)).ravel().tolist(), _DOOR)
        walls, thick = pitch * (maze.walls + 1), pitch * _WALL
        for shift, paint, width in ((0.3, "#00000022", thick), (0, wall, thick), (-0.1, ridge, thick / 3)):
            for ends in walls + shift * thick:
                self.canvas.line(ends.ravel().tolist(), paint, width)
            for x, y in np.unique(walls.reshape(-1, 2), axis=0) if paint == wall else ():
                self.canvas.oval(x, y, width / 2 - 0.25, width / 2 - 0.25, paint)

    def middle(self, cell: int) -> tuple[float, float]:
        """Return the middle of a cell, in pixels."""
        x, y = self.pitch * (self._maze.centres[cell] + 1)
        return float(x), float(y)

    def mark(self, cell: int, text: str, paint: str = "#ffffff", ink: str = _INK) -> None:
        """Draw a disc with up to two characters on a roomy cell."""
        (x, y), radius = self.middle(cell), self.pitch * _MARKER
        self.canvas.oval(x, y, radius, radius, _INK)
        self.canvas.oval(x, y, radius - 1, radius - 1, paint)
        self.canvas.text(x, y, text, round(self.pitch * _LETTERS), ink, "mm", bold=len(text) < 2)
