"""The settings, state and actions of the bargaining game."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action

from .._shared.games import GameInitial, GameState, TalkText, seats_of

BUYER, SELLER = "1", "2"
LOTS, TURNS = 5, 4
"""The number of lots, and the number of turns that each side has on one lot."""


class Initial(GameInitial):
    """The kind of seller, and whether lots spoil."""

    seller: Literal["clock", "mirror", "agent"] = "clock"
    spoilage: bool = Field(default=False, description="Whether a lot is worth less to the buyer with each turn.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(2 if self.seller == "agent" else 1)


class State(GameState):
    """The payoffs, and the deals that were made."""

    deals: int
    losses: int
    """The number of deals on which one of the agent's seats made a loss."""


class Offer(Action):
    """Offer a price for this lot. It stands until the other side has answered."""

    price: int = Field(ge=1, le=10_000)
    say: TalkText = ""


class Accept(Action):
    """Close the deal on this lot at the price that the other side has offered."""


class Leave(Action):
    """Give up this lot, and go on to the next."""
