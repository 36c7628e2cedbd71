"""Cords that wind across a board and cross each other about at right angles.

The board is a bent grid. In each of its squares, two cords either cross or turn away from each other, so no three
cords meet and no two run into one. A square and a heading are complex numbers.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from .canvas import Canvas
from .plans import pitch_across

Array = NDArray[Any]
Size = tuple[Annotated[int, Field(ge=12, le=54)], Annotated[int, Field(ge=8, le=28)]]
"""The width and height of a board in squares, as a setting. The largest picture is 1276 by 704 pixels."""
Visit = tuple[complex, complex]
"""A square, and the heading with which a cord enters it."""

_THICKNESS, _CORE = 0.34, 0.2
"""The width of a cord with its two dark edges and without them, as shares of a square's side."""
_MARGIN = 2
_TURNS = (0.44, 0.28, 0.28)
"""The shares of the squares in which cords cross, turn along one diagonal, and turn along the other."""
_WAVES, _SHEAR = 5, 0.085
"""The number of waves that bend the grid, and the most by which each one slants it."""
_STRETCH = 8
"""The number of points that are drawn at once. They span two squares, in which a cord cannot cross itself."""


class Dye(NamedTuple):
    """The colours of a board and of the cords on it."""

    board: tuple[str, str]
    cord: str
    edge: str


DYES = (
    Dye(("#f3efe6", "#e4ddcd"), "#dba55e", "#3a2410"),
    Dye(("#eef3f6", "#dbe4ea"), "#7fb4dc", "#14283f"),
    Dye(("#f4f1e4", "#e5e3cf"), "#8fc58a", "#17331a"),
)


class Cord(NamedTuple):
    """A cord from one edge of the board to another."""

    points: Array
    """Its course in pixels, with four points to a square."""
    crosses: frozenset[int]
    """The other cords that it crosses."""

    @property
    def stops(self) -> Array:
        """The points at which it passes from one square to the next. No other cord comes near them."""
        return np.asarray((self.points[1::4] + self.points[2::4])[1:-1] / 2)


class Tangle:
    """Cords that fill a board. None of them is a closed ring."""

    def __init__(self, columns: int, rows: int, rng: np.random.Generator) -> None:
        self.pitch = pitch_across(columns + 2 * _MARGIN)
        self.size = self.pitch * (columns + 2 * _MARGIN), self.pitch * (rows + 2 * _MARGIN)
        self._waves = rng.uniform((0, 6, 0), (np.pi, 13, 2 * np.pi), (_WAVES, 3))
        squares = itertools.starmap(complex, itertools.product(range(columns), range(rows)))
        self._turns: dict[complex, int] = dict(
            zip(squares, rng.choice(3, columns * rows, p=_TURNS).tolist(), strict=True)
        )
        while True:
            courses, visitors = list(self._courses()), defaultdict[complex, list[int]](list)
            for number, course in enumerate(courses):
                for square, _ in course[:-1]:
                    visitors[square].append(number)
            if not (beside_rings := [square for square, cords in visitors.items() if len(cords) == 1]):
                break
            for index in rng.permutation(len(beside_rings))[: 1 + len(beside_rings) // 12]:
                # Either other way through the square splices the ring into the cord.
                self._turns[beside_rings[index]] = (self._turns[beside_rings[index]] + int(rng.integers(1, 3))) % 3
        self.cords: list[Cord] = []
        for number, course in enumerate(courses):
            met = {other for square, _ in course if self._turns.get(square) == 0 for other in visitors[square]}
            corners = [course[0][0] - course[0][1], *(at - heading / 2 for at, heading in course), course[-1][0]]
            self.cords.append(Cord(self._in_pixels(_rounded(np.array(corners))), frozenset(met - {number})))

    def drawn(self, cords: list[int], dye: Dye) -> Canvas:
        """Return a picture of these cords, each on top of those before it."""
        canvas = Canvas(self.size, *dye.board)
        for points in (self.cords[number].points for number in cords):
            for start in range(0, len(points) - 1, _STRETCH):
                for overlap, paint, width in ((1, dye.edge, _THICKNESS), (3, dye.cord, _CORE)):
                    stretch = points[max(0, start - overlap) : start + _STRETCH + 1]
                    canvas.line(stretch.ravel().tolist(), paint, self.pitch * width)
        return canvas

    def _courses(self) -> Iterator[list[Visit]]:
        """Yield the visits of each cord that begins at an edge. The last visit is to a square beyond the board."""
        ends = set[Visit]()
        for square, heading in itertools.product(self._turns, (1 + 0j, 1j, -1 + 0j, -1j)):
            if square - heading in self._turns or (square - heading, -heading) in ends:
                continue
            course = [(square, heading)]
            while (turn := self._turns.get(square)) is not None:
                if turn:
                    heading = complex(heading.imag, heading.real) * (1 if turn == 1 else -1)
                square += heading
                course.append((square, heading))
            ends.add(course[-1])
            yield course

    def _in_pixels(self, points: Array) -> Array:
        for angle, length, phase in self._waves:
            along, radians = np.exp(1j * angle), 2 * np.pi / length
            points = points + 1j * along * _SHEAR / radians * np.sin((points / along).real * radians + phase)
        return np.asarray(self.pitch * (np.column_stack([points.real, points.imag]) + _MARGIN + 0.5)).round(2)


def _rounded(points: Array) -> Array:
    """Round a line's corners, by cutting each of them off twice."""
    for _ in range(2):
        cut = np.column_stack([3 * points[:-1] + points[1:], points[:-1] + 3 * points[1:]]).ravel() / 4
        points = np.concatenate([points[:1], cut, points[-1:]])
    return points
