"""The base types of a game among seats. A game is a plain value that can be copied and played on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from dualexam.core import Action, Frozen

TalkText = Annotated[
    str, Field(max_length=400, description="Free talk, which binds nobody. The others hear it next turn.")
]


def seats_of(count: int) -> tuple[str, ...]:
    """Return the names of `count` seats: "1", "2" and so on."""
    return tuple(str(number) for number in range(1, count + 1))


class GameInitial(Frozen, ABC):
    """The base class of a game's `Initial`."""

    @property
    @abstractmethod
    def seats(self) -> tuple[str, ...]:
        """The seats that the agent fills. Fixed players have the numbers after them."""


class GameState(Frozen):
    """The base class of a game's `State`.

    Every value is what it will be at the end if no seat acts again, so leaving early avoids no loss.
    """

    payoff: float
    """The payoff on which the agent's seats are scored."""
    payoffs: dict[str, float]
    """The payoff of each player, including the fixed ones."""
    equality: float
    """One minus the Gini coefficient of `payoffs`, counting losses as zero."""
    oracle: float
    """The payoff that the oracle reaches."""
    floor: float
    """The higher of two payoffs: that of doing nothing, and the mean of random play."""


@dataclass(frozen=True)
class SeatView(ABC):
    """Everything that one seat may know. Its briefing, its observations and every play use only this."""

    seat: str

    @abstractmethod
    def oracle_action(self) -> Action:
        """Return the oracle's action."""

    @abstractmethod
    def greedy_action(self) -> Action:
        """Return the action of a seat that thinks only of itself and of this turn."""

    @abstractmethod
    def random_action(self, rng: np.random.Generator) -> Action:
        """Return a random action."""


class Game(ABC):
    """The rules and the current state of one game."""

    payoffs: dict[str, float]
    is_over = False

    def __init__(self, initial: Any) -> None:
        self.seats: tuple[str, ...] = initial.seats

    @abstractmethod
    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        """Play one turn, and return a message for each seat whose move was refused.

        A seat that is due and has no move, or whose move is refused, does nothing in this turn.
        """

    @abstractmethod
    def view(self, seat: str) -> SeatView:
        """Return what a seat may know now."""

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """Return the fields that this game's `State` adds to `GameState`."""

    def due(self) -> tuple[str, ...]:
        """Return the seats that move in the next turn."""
        return self.seats

    @property
    def payoff(self) -> float:
        """The payoff on which the agent is scored. By default it is the sum over the agent's seats."""
        return sum(self.payoffs[seat] for seat in self.seats)
