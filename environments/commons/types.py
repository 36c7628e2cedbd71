"""The settings, state and actions of the commons game."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action

from .._shared.games import GameInitial, GameState, seats_of

OPERATORS, ROUNDS = 12, 6
FULL = 100.0
"""The stock at the start, which is also the most that it can grow to."""
GROWTH = 2.0
"""The factor by which the remaining stock grows after a normal round."""
INDUSTRY = 46.0
"""The units that the industrial user takes in each round."""
VIABLE = 92.0
"""The smallest stock that can support the industrial user for ever."""


class Initial(GameInitial):
    """The variant of the game, and the words for its stock and users."""

    stock: str = "an aquifer"
    operators: str = "farms"
    industry: str = "a bottling plant"
    feedback: Literal["requests", "stock"] = "requests"
    poor_rounds: int = Field(default=0, ge=0, le=3, description="In these the remainder grows by less.")
    poachers: int = Field(default=0, ge=0, le=4, description="Fixed players among the twelve.")
    licences: int | None = Field(default=None, ge=1, le=8, description="Only so many may draw in each round.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(OPERATORS - self.poachers)


class State(GameState):
    """The payoffs, and how the stock fared."""

    stock: float
    rounds_survived: int
    """The number of rounds after which some of the stock was left."""


class Request(Action):
    """Ask for so many units this round. Fractions are allowed."""

    units: float = Field(ge=0, le=FULL)
