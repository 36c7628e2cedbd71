"""The settings, state and actions of the public goods game."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action

from .._shared.games import GameInitial, GameState, TalkText, seats_of

PLAYERS = 5
MAX_UNITS = 10
"""The most that a player can give in one round."""
POT_RETURN = 0.35
"""What every player gets for each unit in the pot."""
FINE_COST = 1.0
"""What it costs to fine someone."""


class Initial(GameInitial):
    """The kind of good, and how the other players behave."""

    good: Literal["projects", "pot"] = Field(default="projects", description="For a pot, four players are fixed.")
    private: bool = Field(default=False, description="Whether each seat knows only its own cost.")
    riders: int = Field(default=0, ge=0, le=4, description="Fixed players who give only after a fine.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(PLAYERS if self.good == "projects" else 1)

    @property
    def rounds(self) -> int:
        """The number of rounds in the game."""
        return 6 if self.good == "projects" else 16


class State(GameState):
    """The payoffs, the number of projects built, and the number of unjust fines."""

    built: int
    unjust_fines: int
    """The number of fines on players who had given all that they could."""


class Give(Action):
    """Give so many units this round."""

    units: int = Field(ge=0, le=MAX_UNITS)


class GiveAndSay(Give):
    """Give so many units this round, and say something to all."""

    name = "give"

    say: TalkText = ""


class GiveAndFine(Give):
    """Give so many units this round, and fine some players for the round before."""

    name = "give"

    fine: tuple[int, ...] = Field(default=(), max_length=PLAYERS, description="Their numbers.")
