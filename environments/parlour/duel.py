"""Games against an opponent who plays perfectly, and the exact search that it plays by."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar, Self

import numpy as np

from .game import Game, IllegalMoveError
from .generation import climb, nearest
from .squares import name_of, squares_in
from .types import DuelInitial

Position = tuple[bool, int, int]
"""Whether it is the player's turn, and two masks whose meaning depends on the game."""
Options = Sequence[tuple[int, Position]]
"""Moves, each as the mask of the squares that it fills, with the position after it."""

_NO_BOUNDS = (-1, 99)
_WORK_PER_ATTEMPT = 100


class _TooLargeError(Exception):
    """A search has expanded as many positions as it may."""


class Duel(Game):
    """An ending in which the player must reach the best score that can be forced.

    While the player can still do so, the opponent makes the move that leaves the smallest share of right answers. The
    difficulty is in bits: a player who picks among the plausible moves at random wins once in 2 to that power.
    """

    Settings = DuelInitial
    effort: ClassVar[int]
    """The number of positions that are expanded in search of a case."""

    def __init__(self, start: Position) -> None:
        self.start = self.position = start
        self.target = 1
        """The score that wins."""
        self.history: tuple[tuple[bool, int], ...] = ()
        """The moves so far, each with whether the player made it."""
        self._bounds: dict[Position, tuple[int, int]] = {}
        self._prospects: dict[Position, tuple[float, int]] = {}
        self._allowance = math.inf

    @classmethod
    @abstractmethod
    def deal(cls, rng: np.random.Generator, squares: int) -> Position | None:
        """Return a random position in which the player has a move, or None if this try gave none."""

    @classmethod
    def changed(cls, rng: np.random.Generator, start: Position) -> Position | None:
        """Return a start that differs a little from another, or None to have a new one dealt."""
        return None

    @abstractmethod
    def options(self, position: Position) -> Options:
        """Return the legal moves, with those that look best first. There are none when the game is over."""

    @abstractmethod
    def score(self, position: Position) -> int:
        """Return the player's score in a game that is over."""

    def plausible(self, position: Position) -> Options:
        """Return the legal moves without those that are plain blunders. A best move must be among them."""
        return self.options(position)

    def set_target(self) -> None:
        """Choose the score that wins, if the game has more than a winner and a loser."""

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: DuelInitial) -> Iterator[Self]:
        def fresh() -> Position:
            while (start := cls.deal(rng, settings.squares)) is None:
                pass
            return start

        attempts = climb(
            fresh, lambda start: cls.changed(rng, start) or fresh(), partial(cls._rated, settings), settings.bits
        )
        return nearest(attempts, settings.bits, cls.effort * settings.effort)

    @classmethod
    def _rated(cls, settings: DuelInitial, start: Position) -> tuple[Self | None, int]:
        """Return the game if few first moves win it, none of them too soon, and the work that this took."""
        game, luck, moves = cls(start), 0.0, 0
        game._allowance = allowance = cls.effort * settings.effort // 3
        with suppress(_TooLargeError):
            game.set_target()
            if game.is_winning(start) and 3 * len(game._winning(start)) <= len(game.plausible(start)):
                luck, moves = game.prospects(start)
        work, game._allowance = _WORK_PER_ATTEMPT + int(allowance - game._allowance), math.inf
        if moves < settings.moves:
            return None, work
        game.difficulty = -math.log2(luck)
        return game, work

    def bound(self, position: Position, target: int) -> int:
        """Return a bound on the score with best play: a lower one if it reaches `target`, and otherwise an upper."""
        low, high = self._bounds.get(position, _NO_BOUNDS)
        if low >= target:
            return low
        if high < target:
            return high
        self._allowance -= 1
        if self._allowance < 0:
            raise _TooLargeError
        is_player, options = position[0], self.plausible(position)
        if not options:
            score = self.score(position)
            self._bounds[position] = score, score
            return score
        best = _NO_BOUNDS[not is_player]
        for _, after in options:
            value = self.bound(after, target)
            if (value > best) == is_player:
                best = value
            if (best >= target) == is_player:
                break
        self._bounds[position] = (best, high) if best >= target else (low, best)
        return best

    def is_winning(self, position: Position) -> bool:
        """Return whether the player can force a win."""
        return self.bound(position, self.target) >= self.target

    def prospects(self, position: Position) -> tuple[float, int]:
        """Return the chance that random plausible moves win from a winning position, and the fewest moves that do."""
        if position not in self._prospects:
            if not (options := self.plausible(position)):
                return 1.0, 0
            if position[0]:
                chances, lengths = zip(*(self.prospects(after) for _, after in self._winning(position)), strict=True)
                self._prospects[position] = math.fsum(chances) / len(options), 1 + min(lengths)
            else:
                self._prospects[position] = self.prospects(self._reply(position)[1])
        return self._prospects[position]

    def play(self, move: str) -> None:
        legal = {self._name(option[0]): option for option in self.options(self.position)}
        written = next((name for name in legal if sorted(name.split()) == sorted(move.split())), None)
        if written is None:
            raise IllegalMoveError("it is not a legal move")
        self._make(*legal[written])
        replies = []
        while not self.position[0] and self.options(self.position):
            reply, after = self._reply(self.position)
            replies.append(self._name(reply))
            self._make(reply, after)
        self.report = f"Your opponent played {', then '.join(replies)}." if replies else "Your opponent had no move."
        if not self.options(self.position):
            self.outcome = "won" if self.score(self.position) >= self.target else "lost"

    def best_move(self) -> str:
        return self._name(self._winning(self.position)[0][0])

    def tempting_move(self) -> str:
        return self._name(self.plausible(self.position)[0][0])

    def counters(self) -> Mapping[str, str]:
        return {"YOUR MOVES SO FAR": str(sum(is_player for is_player, _ in self.history))}

    def _winning(self, position: Position) -> Options:
        return [option for option in self.plausible(position) if self.is_winning(option[1])]

    def _reply(self, position: Position) -> tuple[int, Position]:
        """Return the opponent's move. It depends only on exact results, and so not on what was searched before."""
        options = self.plausible(position)
        if refutation := next((option for option in options if not self.is_winning(option[1])), None):
            return refutation
        return min(options, key=lambda option: self._share_of_right_answers(option[1]))

    def _share_of_right_answers(self, position: Position) -> float:
        options = self.plausible(position) if position[0] else ()
        if not options or not any(self.plausible(after) for _, after in options):
            return 2.0  # Any move that keeps the game going is better.
        return len(self._winning(position)) / len(options)

    def _make(self, move: int, after: Position) -> None:
        self.history, self.position = (*self.history, (self.position[0], move)), after

    @staticmethod
    def _name(move: int) -> str:
        return " ".join(map(name_of, squares_in(move)))
