"""What a game of the parlour is, and what the one-player puzzles among them have in common."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from .rendering import Table
from .squares import pick
from .types import Initial, Outcome

Position = TypeVar("Position")


class IllegalMoveError(ValueError):
    """A move that the rules do not allow. The message is written for the agent."""


class Game(ABC):
    """A game in progress. A move replaces attributes and never changes one in place, so a shallow copy is a fork."""

    title: ClassVar[str]
    Settings: ClassVar[type[Initial]]
    moves_per_step: ClassVar[int] = 1
    """The number of moves that a scripted play puts in one action."""
    pages: tuple[str, ...]
    """The files in `rules/` that explain the game."""
    difficulty: float
    outcome: Outcome = "playing"
    report: str = ""
    """What the player is told about the last move, besides the picture."""

    @classmethod
    @abstractmethod
    def candidates(cls, rng: np.random.Generator, settings: Any) -> Iterator[Self]:
        """Yield games that can be won, for as long as they are asked for."""

    @abstractmethod
    def play(self, move: str) -> None:
        """Make a move, which is written in capitals. Raises `IllegalMoveError` if it is not allowed."""

    @abstractmethod
    def best_move(self) -> str:
        """Return the next move of a solution, given that every earlier move was one too."""

    @abstractmethod
    def tempting_move(self) -> str:
        """Return the move that looks best without any planning."""

    @abstractmethod
    def random_move(self, rng: np.random.Generator) -> str:
        """Return a well-formed move, which need not be legal."""

    @abstractmethod
    def counters(self) -> Mapping[str, str]:
        """Return the figures that are shown beside the board, by their labels."""

    @abstractmethod
    def draw(self, table: Table) -> None:
        """Draw the board."""

    def unfair(self) -> list[str]:
        """Return the reasons why a player could not win from what is shown."""
        return [] if self.is_won_by(type(self).best_move) else ["the solver's moves do not win"]

    def is_won_by(self, policy: Callable[[Self], str]) -> bool:
        """Return whether a way of choosing moves wins from here. The game is not changed."""
        fork = copy.copy(self)
        while fork.outcome == "playing":
            fork.play(policy(fork))
        return fork.outcome == "won"


class Puzzle(Game, Generic[Position]):
    """A game without an opponent, in which a goal must be reached within a number of moves."""

    def __init__(self, start: Position, solution: Sequence[str], spare: int, difficulty: float) -> None:
        self.position, self.solution, self.difficulty = start, tuple(solution), difficulty
        self.made, self.limit = 0, len(solution) + spare

    @abstractmethod
    def options(self, position: Position) -> Mapping[str, Position]:
        """Return the position after each legal move, by the move's name."""

    @abstractmethod
    def gap(self, position: Position) -> int:
        """Return how far a position looks from the goal. It is 0 only at the goal."""

    def play(self, move: str) -> None:
        options = self.options(self.position)
        if move not in options:
            raise IllegalMoveError("it is not a legal move")
        self.position, self.made = options[move], self.made + 1
        if self.gap(self.position) == 0:
            self.outcome = "won"
        elif self.made == self.limit or not self.options(self.position):
            self.outcome = "lost"

    def best_move(self) -> str:
        return self.solution[self.made]

    def tempting_move(self) -> str:
        options = self.options(self.position)
        return min(options, key=lambda move: (options[move] == self.position, self.gap(options[move])))

    def random_move(self, rng: np.random.Generator) -> str:
        return pick(rng, list(self.options(self.position)))

    def counters(self) -> Mapping[str, str]:
        return {"MOVES LEFT": str(self.limit - self.made)}
