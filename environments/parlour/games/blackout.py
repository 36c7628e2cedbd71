"""A robot whose square is hidden. One sequence of moves must dock it from every square where it may have started."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ...crates.rendering import draw_pad
from ..game import Puzzle
from ..generation import climb, nearest
from ..rendering import PAINTS, Table
from ..search import Layer, Search
from ..squares import (
    STEPS,
    STRIDE,
    Masks,
    Numbers,
    carve,
    distance,
    mask_of,
    pick,
    sample,
    shifted,
    squares_in,
    with_wall_moved,
)
from ..types import BlackoutInitial

_EFFORT = 4_000_000
_MAX_POSITIONS = 100_000
_WORK_PER_LAYER = 500


@dataclass(frozen=True)
class Cellar:
    """The masks of the floor, of its pits and of the squares where the robot may start."""

    floor: int
    pits: int
    starts: int

    @classmethod
    def random(cls, rng: np.random.Generator, settings: BlackoutInitial) -> Self:
        """Return a random cellar."""
        floor = carve(rng, settings.width, settings.height, settings.floor)
        squares = sample(rng, squares_in(floor), settings.pits + settings.starts)
        return cls(floor, mask_of(squares[: settings.pits]), mask_of(squares[settings.pits :]))

    def changed(self, rng: np.random.Generator, board: int) -> Self:
        """Return the cellar with one wall or one start moved."""
        floor = with_wall_moved(rng, self.floor, board, self.pits | self.starts)
        if floor != self.floor:
            return replace(self, floor=floor)
        moved, to = pick(rng, squares_in(self.starts)), pick(rng, squares_in(floor ^ self.pits ^ self.starts))
        return replace(self, starts=self.starts ^ mask_of((moved, to)))

    def after(self, possible: Masks, step: int) -> Masks:
        """Return the squares where the robot may be after a step."""
        return shifted(possible, step) & self.floor | possible & ~shifted(self.floor, -step)

    def longest_walk(self, dock: int) -> int:
        """Return the number of steps to a square from the start that is farthest from it."""
        reach, steps = 1 << dock, 0
        while self.starts & ~reach:
            reach |= (reach << 1 | reach >> 1 | reach << STRIDE | reach >> STRIDE) & self.floor & ~self.pits
            steps += 1
        return steps

    def safe_steps(self, positions: Numbers) -> Layer:
        """Return the positions after each step that cannot end in a pit."""
        children = (self.after(positions, step) for step in STEPS.values())
        return Layer.of_children([np.where(each & self.pits, -1, each) for each in children])


class Blackout(Puzzle[int]):
    """A position is the mask of the squares where the robot may be.

    The difficulty is the number of moves needed beyond the walk from the farthest start, which is the obvious plan.
    """

    title, Settings, moves_per_step = "Blackout", BlackoutInitial, 4
    pages = ("blackout",)

    def __init__(self, settings: BlackoutInitial, cellar: Cellar, search: Search, goal: int) -> None:
        """Make the game whose dock is the one square of the position at the index `goal` of a search's last layer."""
        solution = [list(STEPS)[move] for move in search.path(search.depth, goal)]
        self.settings, self.cellar = settings, cellar
        (self.dock,) = squares_in(int(search.layers[-1].positions[goal]))
        super().__init__(cellar.starts, solution, settings.spare, len(solution) - cellar.longest_walk(self.dock))

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: BlackoutInitial) -> Iterator[Self]:
        attempts = climb(
            lambda: Cellar.random(rng, settings),
            lambda cellar: cellar.changed(rng, settings.board),
            partial(cls._rated, settings),
            settings.detour,
        )
        return nearest(attempts, settings.detour, _EFFORT * settings.effort)

    @classmethod
    def _rated(cls, settings: BlackoutInitial, cellar: Cellar) -> tuple[Self | None, int]:
        """Put the dock where the robot can first be located, so that no move of the solution is mere walking."""
        search, game = Search([cellar.starts], cellar.safe_steps), None
        for positions in search:
            if len(located := np.flatnonzero(np.bitwise_count(positions) == 1)):
                game = cls(settings, cellar, search, int(located[0]))
            if game is not None or search.visited > _MAX_POSITIONS:
                break
        return game, search.visited + _WORK_PER_LAYER * search.depth

    def options(self, position: int) -> Mapping[str, int]:
        if position & self.cellar.pits:
            return {}
        return {direction: self.cellar.after(position, step) for direction, step in STEPS.items()}

    def gap(self, position: int) -> int:
        danger = 1000 if position & self.cellar.pits else 0
        return danger + sum(distance(square, self.dock) for square in squares_in(position))

    def play(self, move: str) -> None:
        super().play(move)
        self.report = f"{self.report.removesuffix('.')}, {move.lower()}." if self.report else f"Sent: {move.lower()}."

    def draw(self, table: Table) -> None:
        table.room(self.settings.width, self.settings.height, self.cellar.floor)
        draw_pad(table.canvas, *table.middle(self.dock), PAINTS["green"])
        for square in squares_in(self.cellar.pits):
            table.figure("pit", square)
        for square in squares_in(self.cellar.starts):
            table.figure("robot", square)
            x, y = table.middle(square)
            table.canvas.text(x + 24, y - 23, "?", 22, "#27313f", "mm", bold=True)
