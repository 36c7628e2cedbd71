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
_BOARDS, _SHIFTS = 6, 900
"""The most boards that are drawn in search of long trails, and how often a clip is tried at another place."""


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
    starts = [_spread(count, _steps(board), rng) for count in (first, initial.clips - first)]
    best = misleading_clips(board.trails, starts)
    for task, step in rng.integers((0, STEPS_PER_CLIP), (2, _steps(board) - STEPS_PER_CLIP + 1), (_SHIFTS, 2)).tolist():
        changed = [list(steps) for steps in starts]
        changed[task][rng.integers(len(changed[task]))] = step
        changed[task].sort()
        if np.diff(changed[task]).min() >= STEPS_PER_CLIP and (now := misleading_clips(board.trails, changed)) >= best:
            starts, best = changed, now
    return board, starts


def misleading_clips(trails: Sequence[Array], starts: Sequence[Sequence[int]]) -> int:
    """Return how many clips have another place in the order that would shorten the journeys, as the crow flies."""
    links = np.vstack(
        [
            (trail @ (1, 1j))[[0, *(step + frame for step in steps for frame in (0, CLIP_STEPS)), -1]].reshape(-1, 2)
            for trail, steps in zip(trails, starts, strict=True)
        ]
    )
    (leaves, reaches), lengths = links.T, abs(links[:, 1] - links[:, 0])
    before = np.delete(np.arange(len(links)), np.cumsum([len(steps) + 1 for steps in starts]) - 1)
    saved = lengths[before] + lengths[before + 1] - abs(leaves[before] - reaches[before + 1])
    added = abs(leaves - reaches[before, None]) + abs(reaches - leaves[before + 1, None]) - lengths
    for own in (before, before + 1):
        added[np.arange(len(before)), own] = np.inf
    return int((added.min(axis=1).round(3) < saved.round(3)).sum())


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
