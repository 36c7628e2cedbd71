"""Endings of four in a row. A position holds the player's discs and the opponent's."""

from collections.abc import Mapping

import numpy as np

from ..duel import Duel, Options, Position
from ..rendering import GOLD, PAINTS, Table
from ..squares import STRIDE, holds, mask_of, name_of, pick, rectangle, sample, squares_in
from ..types import FourInitial

_WIDTH, _HEIGHT = 7, 6
_SQUARES = rectangle(_WIDTH, _HEIGHT)
_BOARD, _BOTTOM = mask_of(_SQUARES), mask_of(_SQUARES[-_WIDTH:])
_COLUMNS = [mask_of(_SQUARES[column::_WIDTH]) for column in (3, 2, 4, 1, 5, 0, 6)]
_LINES = (1, STRIDE - 1, STRIDE + 1)
_WON = 1 << 62
"""A bit that is set in the mask of a player who has made a line."""


class Four(Duel):
    """The player scores 2 for making a line, and 1 for a draw. The target is a draw where no win can be forced."""

    title, Settings, effort = "Four in a row", FourInitial, 240_000
    pages = ("squares", "four", "duel")

    def __init__(self, start: Position) -> None:
        super().__init__(start)
        self._threats: dict[int, int] = {}

    @classmethod
    def deal(cls, rng: np.random.Generator, squares: int) -> Position | None:
        """Play random moves that seldom make a line of three, since such lines tend to decide the game early."""
        position = (squares % 2 == 0, 0, 0)
        game = cls(position)
        for _ in range(len(_SQUARES) - squares):
            options = game.plausible(position)
            position = min((after for _, after in sample(rng, options, 3)), key=game._count_threats)
            if (position[1] | position[2]) & _WON:
                return None
        return position if len(game.plausible(position)) >= 4 else None

    @classmethod
    def changed(cls, rng: np.random.Generator, start: Position) -> Position | None:
        """Swap the colours of two discs, such that neither side has a line."""
        game = cls(start)
        for _ in _SQUARES:
            swapped = mask_of(pick(rng, squares_in(discs)) for discs in start[1:])
            position = (True, start[1] ^ swapped, start[2] ^ swapped)
            if not any(map(_has_line, position[1:])) and len(game.plausible(position)) >= 4:
                return position
        return None

    def options(self, position: Position) -> Options:
        return self._drops(position, _landings(position))

    def plausible(self, position: Position) -> Options:
        """Return the moves that win at once, or else those that do not let the other side win at once."""
        own, other = position[1:] if position[0] else position[:0:-1]
        landings, dangers = _landings(position), self._completing(other)
        safe = landings & ~(dangers << STRIDE)
        options = self._drops(position, landings & self._completing(own) or landings & dangers or safe or landings)
        if len(options) < 2:
            return options
        side, empty = 2 - position[0], ~(own | other)
        return sorted(options, key=lambda option: -(self._completing(option[1][side]) & empty).bit_count())

    def score(self, position: Position) -> int:
        return 1 + (position[1] >= _WON) - (position[2] >= _WON)

    def set_target(self) -> None:
        self.target = 2 if self.bound(self.start, 2) >= 2 else 1

    def counters(self) -> Mapping[str, str]:
        return {"YELLOW NEEDS": "a win" if self.target == 2 else "a draw"}

    def random_move(self, rng: np.random.Generator) -> str:
        return name_of(pick(rng, _SQUARES))

    def draw(self, table: Table) -> None:
        table.board(_WIDTH, _HEIGHT, "#1f56b5")
        for square in _SQUARES:
            table.canvas.oval(*table.middle(square), 35, 35, table.theme.bottom, "#163f87")
            for discs, paint in zip(self.position[1:], (GOLD, PAINTS["red"]), strict=True):
                if holds(discs, square):
                    table.disc(square, paint)

    def _drops(self, position: Position, landings: int) -> Options:
        is_player, yellow, red = position
        winning = self._completing(yellow if is_player else red)
        options = []
        for column in _COLUMNS:
            if move := landings & column:
                added = move | _WON if move & winning else move
                options.append((move, (False, yellow | added, red) if is_player else (True, yellow, red | added)))
        return options

    def _count_threats(self, position: Position) -> int:
        _, yellow, red = position
        return ((self._completing(yellow) | self._completing(red)) & ~(yellow | red)).bit_count()

    def _completing(self, discs: int) -> int:
        """Return the squares that would complete a line of some discs."""
        if discs not in self._threats:
            squares = discs >> STRIDE & discs >> 2 * STRIDE & discs >> 3 * STRIDE
            for step in _LINES:
                before, behind = discs << step, discs >> step
                squares |= before & discs << 2 * step & (discs << 3 * step | behind)
                squares |= behind & discs >> 2 * step & (discs >> 3 * step | before)
            self._threats[discs] = squares & _BOARD
        return self._threats[discs]


def _has_line(discs: int) -> bool:
    return any(discs & discs >> step & discs >> 2 * step & discs >> 3 * step for step in (*_LINES, STRIDE))


def _landings(position: Position) -> int:
    """Return the lowest empty square of each column, or none if the game is over."""
    taken = position[1] | position[2]
    return 0 if taken >= _WON else (taken >> STRIDE | _BOTTOM) & ~taken
