"""Generates a board with two trails, and chooses where the clips are filmed so that nearness misleads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dualexam.core import InvalidError
from dualexam.media.images import Pixels, decode

from .._shared.canvas import Canvas
from .._shared.mazes import Array, Maze
from .._shared.plans import STYLES, Plan
from .._shared.tangles import DYES, Tangle
from .types import STEPS_PER_CLIP, Initial

CLIP_STEPS = 2
"""The number of steps that the bead takes during a clip."""
_BOARDS, _CHOICES = 12, 150
"""The most boards that are drawn in search of long trails, and how often the places of the clips are drawn."""


@dataclass(frozen=True)
class Board:
    """A board, and the bead's two trails across it."""

    trails: tuple[Array, ...]
    """The bead's place after each step of each task, in pixels."""
    pitch: int
    draw: Callable[[], Canvas]

    @cached_property
    def pixels(self) -> Pixels:
        """The board without the bead."""
        return decode(self.draw().image())


@lru_cache(maxsize=8)
def generate(initial: Initial, seed: int) -> tuple[Board, list[list[int]]]:
    """Return a board, and for each task the steps at which its clips begin.

    Raises `InvalidError` if no board has room for the clips.
    """
    rng, boards = np.random.default_rng(seed), list[Board]()
    while len(boards) < _BOARDS and not (boards and _steps(boards[-1]) == initial.length):
        boards.append((_maze if initial.board == "maze" else _tangle)(initial, rng))
    board = max(boards, key=_steps)
    if _steps(board) < STEPS_PER_CLIP * (initial.most_clips + 1):
        raise InvalidError("this `size` gives no trails that are long enough for so many `clips`")
    first = int(rng.integers(initial.clips - initial.most_clips, initial.most_clips + 1))
    counts = first, initial.clips - first
    choices = ([_spread(count, _steps(board), rng) for count in counts] for _ in range(_CHOICES))
    return board, max(choices, key=lambda starts: misleading_links(board.trails, starts))


def misleading_links(trails: Sequence[Array], starts: Sequence[Sequence[int]]) -> int:
    """Return how often the clip that comes next is not the nearest of those that have not been placed yet."""
    left, count = np.vstack([trail[list(steps)] for trail, steps in zip(trails, starts, strict=True)]), 0
    for trail, steps in zip(trails, starts, strict=True):
        for before in (0, *(step + CLIP_STEPS for step in steps[:-1])):
            count += bool(np.linalg.norm(left - trail[before], axis=1).round(3).argmin())
            left = left[1:]
    return count


def _steps(board: Board) -> int:
    return min(map(len, board.trails)) - 1


def _spread(count: int, length: int, rng: np.random.Generator) -> list[int]:
    """Return random steps of a trail in order, which keep their distance from each other and from its ends."""
    slack = np.sort(rng.integers(length - STEPS_PER_CLIP * (count + 1) + 1, size=count))
    return [int(step) for step in slack + STEPS_PER_CLIP * np.arange(1, count + 1)]


def _maze(initial: Initial, rng: np.random.Generator) -> Board:
    """Return a maze whose trails are the two ends of its longest way, so that they share no cell."""
    maze, style = Maze(*initial.size, rng), str(rng.choice(list(STYLES)))
    end = [*maze.steps_from(next(iter(maze.open)))][-1]
    way, pitch = maze.way(end, [*maze.steps_from(end)][-1]), Plan.pitch_for(maze)
    cells = min(initial.length + 1, len(way) // 2)
    trails = (pitch * (maze.centres[each] + 1)[:: rng.choice((-1, 1))] for each in (way[:cells], way[-cells:]))
    return Board(tuple(trails), pitch, lambda: Plan(maze, style).canvas)


def _tangle(initial: Initial, rng: np.random.Generator) -> Board:
    """Return a tangle whose trails are the middles of its two longest cords."""
    tangle, dye = Tangle(*initial.size, rng), DYES[rng.integers(len(DYES))]
    longest = sorted((cord.stops for cord in tangle.cords), key=len)[-2:]
    count = min(initial.length + 1, len(longest[0]))
    trails = [stops[(len(stops) - count) // 2 :][:count][:: rng.choice((-1, 1))] for stops in longest]
    order = rng.permutation(len(tangle.cords)).tolist()
    return Board(tuple(trails), tangle.pitch, lambda: tangle.drawn(order, dye))
