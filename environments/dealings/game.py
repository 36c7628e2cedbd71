"""What a game is: terms for each round, parties with hidden traits, and one decision of the player in each round."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from dualexam.core import Action

from .types import Initial

Terms = TypeVar("Terms")
"""A frozen dataclass with the figures of one round, which the player is shown as a row of a table."""
Trait = TypeVar("Trait")
"""A named tuple that fixes how one party behaves."""
Position = TypeVar("Position", bound=Hashable)
"""All that one round passes on to the next, including the parties' moods, which the player is not shown."""
Move = tuple[int, ...]
"""The arguments of the game's action, in order."""
Seen = tuple[object, ...]
"""What a round shows to the player, besides its gain."""

NEVER = 99
"""A threshold that nothing reaches."""


class Game(ABC, Generic[Terms, Trait, Position]):
    """The rules of a game. They involve no chance, and an instance never changes."""

    Decision: ClassVar[type[Action]]
    standing: ClassVar[tuple[str, ...]]
    """The fields of the terms that are rules: they are the same in every round, until a notice changes them."""
    traits: Sequence[Trait]
    """The traits that a party may have."""

    def __init__(self, settings: Initial) -> None:
        self.parties, self.talks = settings.parties, settings.talks

    @abstractmethod
    def draw_terms(self, rng: np.random.Generator) -> Terms:
        """Return random terms for one round."""

    @abstractmethod
    def opening(self) -> Position:
        """Return the position at the start of a season."""

    @abstractmethod
    def moves(self, position: Position) -> Sequence[Move]:
        """Return the allowed decisions. They depend only on the player's own earlier ones."""

    @abstractmethod
    def step(self, terms: Terms, traits: Sequence[Trait], position: Position, move: Move) -> tuple[Position, int, Seen]:
        """Play one round, and return the next position, the player's gain and what the player sees."""

    def closing(self, position: Position) -> int:
        """Return the points that are added after the last round."""
        return 0


AnyGame = Game[Any, Any, Any]


def between(rng: np.random.Generator, low: int, high: int) -> int:
    """Return a random whole number from `low` to `high`, both included."""
    return int(rng.integers(low, high + 1))


def several(rng: np.random.Generator, low: int, high: int, count: int) -> tuple[int, ...]:
    """Return `count` random whole numbers from `low` to `high`, both included."""
    return tuple(between(rng, low, high) for _ in range(count))


def with_talk(moves: Iterable[Move], talks_left: int) -> list[Move]:
    """Return each move with a last argument of 0 for no talk, and also of 1 while any talk is left."""
    return [(*move, talk) for move in moves for talk in ((0, 1) if talks_left else (0,))]
