"""The game of Cram on an irregular floor. A position holds the empty squares that a domino can still cover."""

import numpy as np

from ..duel import Duel, Options, Position
from ..rendering import PAINTS, Table
from ..squares import STRIDE, board_for, carve, mask_of, name_of, pick, rectangle, squares_in, with_wall_moved
from ..types import DominoesInitial


class Dominoes(Duel):
    """The player scores 1 for laying the last domino, and otherwise 0."""

    title, Settings, effort = "Dominoes", DominoesInitial, 180_000
    pages = ("squares", "dominoes", "duel")

    @classmethod
    def deal(cls, rng: np.random.Generator, squares: int) -> Position | None:
        return True, carve(rng, *board_for(squares), squares), 0

    @classmethod
    def changed(cls, rng: np.random.Generator, start: Position) -> Position | None:
        floor = with_wall_moved(rng, start[1], mask_of(rectangle(*board_for(start[1].bit_count()))))
        return None if floor == start[1] else (True, floor, 0)

    def options(self, position: Position) -> Options:
        turn, free, options = not position[0], position[1], []
        for step in (1, STRIDE):
            firsts = free & free >> step
            while firsts:
                first = firsts & -firsts
                firsts ^= first
                move = first | first << step
                left = free ^ move
                options.append((move, (turn, left & (left << 1 | left >> 1 | left << STRIDE | left >> STRIDE), 0)))
        return sorted(options, key=lambda option: option[1][1].bit_count())

    def score(self, position: Position) -> int:
        return int(not position[0])

    def random_move(self, rng: np.random.Generator) -> str:
        first = pick(rng, rectangle(*board_for(self.start[1].bit_count())))
        return f"{name_of(first)} {name_of(first + pick(rng, (1, STRIDE)))}"

    def draw(self, table: Table) -> None:
        table.room(*board_for(self.start[1].bit_count()), self.start[1])
        for is_player, move in self.history:
            ends = (left, top), (right, bottom) = [table.middle(square) for square in squares_in(move)]
            paint = PAINTS["blue" if is_player else "red"]
            table.canvas.box((left - 33, top - 33, right - left + 66, bottom - top + 66), paint, 12, "#00000080")
            for x, y in ends:
                table.canvas.oval(x, y, 9, 9, "#ffffff")
