"""Endings of Reversi on six by six squares. A position holds the player's discs and the opponent's."""

import itertools
from collections.abc import Mapping

import numpy as np

from ..duel import Duel, Options, Position
from ..rendering import INK, Table
from ..squares import STRIDE, holds, mask_of, name_of, pick, rectangle
from ..types import ReversiInitial

_SIDE = 6
_SQUARES = rectangle(_SIDE, _SIDE)
_BOARD = mask_of(_SQUARES)
_OPENING = (True, mask_of((19, 26)), mask_of((18, 27)))


def _rays(square: int) -> list[list[int]]:
    """Return the lines that lead away from a square and are long enough to turn a disc, as lists of masks."""
    steps = [row * STRIDE + column for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]
    lines = (itertools.takewhile(_SQUARES.__contains__, itertools.count(square + step, step)) for step in steps)
    return [ray for line in lines if len(ray := [1 << each for each in line]) > 1]


_RAYS = {1 << square: _rays(square) for square in _SQUARES}
_MERITS = (0, 2, 1, 1, 2, 0)
_ORDER = [1 << at for at in sorted(_SQUARES, key=lambda at: _MERITS[at // STRIDE] + _MERITS[at % STRIDE])]
"""The squares from the corners, which are usually best, to their diagonal neighbours, which are usually worst."""


class Reversi(Duel):
    """The score is the number of the player's discs. A position's turn is that of a side that can move."""

    title, Settings, effort = "Reversi", ReversiInitial, 120_000
    pages = ("squares", "reversi", "duel")

    @classmethod
    def deal(cls, rng: np.random.Generator, squares: int) -> Position | None:
        position, game = _OPENING, cls(_OPENING)
        for _ in range(len(_SQUARES) - 4 - squares):
            if not (options := game.options(position)):
                return None
            position = pick(rng, options)[1]
        if len(game.options(position)) < min(squares // 2 + 1, 5):
            return None
        return position if position[0] else (True, position[2], position[1])

    def options(self, position: Position) -> Options:
        is_player, black, white = position
        own, other = (black, white) if is_player else (white, black)
        options, empty = [], _BOARD ^ black ^ white
        for move in _ORDER:
            if move & empty and (turned := _turned(move, own, other)):
                mine, theirs = own | move | turned, other ^ turned
                is_next = is_player != _can_move(theirs, mine)
                options.append((move, (is_next, mine, theirs) if is_player else (is_next, theirs, mine)))
        return options

    def score(self, position: Position) -> int:
        return position[1].bit_count()

    def set_target(self) -> None:
        """Ask for the most discs that can be forced."""
        low, high, guess = 0, len(_SQUARES), len(_SQUARES) // 2
        while low < high:
            target = max(guess, low + 1)
            guess = self.bound(self.start, target)
            low, high = (guess, high) if guess >= target else (low, guess)
        self.target = low

    def random_move(self, rng: np.random.Generator) -> str:
        return name_of(pick(rng, _SQUARES))

    def counters(self) -> Mapping[str, str]:
        _, black, white = self.position
        return {"BLACK NEEDS": str(self.target), "BLACK": str(black.bit_count()), "WHITE": str(white.bit_count())}

    def draw(self, table: Table) -> None:
        table.board(_SIDE, _SIDE, "#4d3019")
        for square in _SQUARES:
            table.tile(square, ("#2f9160", "#2b8959"))
            for discs, paint in zip(self.position[1:], (INK, "#f7f5ee"), strict=True):
                if holds(discs, square):
                    table.disc(square, paint)


def _turned(move: int, own: int, other: int) -> int:
    """Return the discs that a move turns over."""
    turned = 0
    for ray in _RAYS[move]:
        line = 0
        for square in ray:
            if not square & other:
                if square & own:
                    turned |= line
                break
            line |= square
    return turned


def _can_move(own: int, other: int) -> bool:
    empty = _BOARD ^ own ^ other
    while empty:
        if _turned(empty & -empty, own, other):
            return True
        empty &= empty - 1
    return False
