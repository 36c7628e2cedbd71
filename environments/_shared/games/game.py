"""A game among seats, as plain values that can be copied and played on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from dualexam.core import Action, Frozen

Said = Annotated[str, Field(max_length=400, description="Free talk, which binds nobody. The others hear it next turn.")]


def seats_of(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


class Table(Frozen, ABC):
    """The base of `Initial`."""

    @property
    @abstractmethod
    def seats(self) -> tuple[str, ...]:
        """Those that the agent fills. Fixed players have the numbers after them."""


class Standing(Frozen):
    """The base of `State`. All is as it will end if every seat does nothing more, so leaving early escapes nothing."""

    payoff: float
    """What the agent's seats are scored on."""
    payoffs: dict[str, float]
    """By player, fixed ones too."""
    equality: float
    """One less the Gini coefficient of those, with losses counted as nothing."""
    oracle: float
    floor: float
    """The better of the payoff of doing nothing and the mean of random play."""


@dataclass(frozen=True)
class View(ABC):
    """All that one seat may know. Its briefing, its observations and every play are made from this alone."""

    seat: str

    @abstractmethod
    def best(self) -> Action: ...

    @abstractmethod
    def greedy(self) -> Action:
        """What a seat does that thinks of this turn and of itself."""

    @abstractmethod
    def random(self, rng: np.random.Generator) -> Action: ...


class Game(ABC):
    payoffs: dict[str, float]
    is_over = False

    def __init__(self, initial: Any) -> None:
        self.seats: tuple[str, ...] = initial.seats

    @abstractmethod
    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        """A seat that is due and has no move, or one that is refused, does nothing this turn."""

    @abstractmethod
    def view(self, seat: str) -> View: ...

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """What its `State` adds to `Standing`."""

    def due(self) -> tuple[str, ...]:
        return self.seats

    @property
    def payoff(self) -> float:
        return sum(self.payoffs[seat] for seat in self.seats)
