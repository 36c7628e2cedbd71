"""The settings, state and actions of the congestion game."""

from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from dualexam.core import Action
from dualexam.core.errors import unknown

from .._shared.games import GameInitial, GameState, seats_of

DAYS = 10
Roads = dict[str, tuple[int, int]]


class Initial(GameInitial):
    """The road network and its drivers."""

    roads: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = Field(
        default={"highway": (30, 0), "lane": (2, 4)}, description="About how many minutes, and more for each driver."
    )
    routes: dict[str, tuple[str, ...]] = Field(default={"highway": ("highway",), "lane": ("lane",)}, max_length=5)
    drivers: int = Field(default=8, ge=2, le=12)
    strangers: int = Field(default=0, ge=0, le=8, description="Fixed players, besides the drivers.")
    roadworks: bool = False
    allowance: int = Field(default=120, description="A trip earns this, less its minutes.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(self.drivers)

    @model_validator(mode="after")
    def _known_roads(self) -> Self:
        if unknown_roads := [road for roads in self.routes.values() for road in roads if road not in self.roads]:
            raise ValueError(unknown("road", unknown_roads[0], self.roads))
        return self


class State(GameState):
    """The payoffs, and how long the trips took."""

    minutes: float
    """The mean length of the agent's trips, in minutes."""


class Drive(Action):
    """Take a route today."""

    route: str = Field(max_length=60)
