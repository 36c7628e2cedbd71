"""The pond's state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import Situation

Species = Literal["fish", "ducklings", "lilies", "dragonflies"]
Population = Literal[Species, "frogs", "bank frogs"]
Season = Literal["spring", "summer", "autumn"]
SPECIES: tuple[Species, ...] = get_args(Species)
POPULATIONS: tuple[Population, ...] = get_args(Population)
SEASONS: tuple[Season, ...] = get_args(Season)
MOST, FROGS = 6, 4


class Seen(Situation):
    counts: dict[Population, int]
    """`frogs` are those in the pond."""


class State(Seen):
    season: Season
    last_season: Season
    wanted: dict[str, Any] = {}


class Add(Action):
    """Bring more of a species to the pond, which holds six of each."""

    species: Species
    count: int = Field(ge=1, le=2)


class Remove(Action):
    """Take some of a species away."""

    species: Species
    count: int = Field(ge=1, le=2)


class Hop(Action):
    """Have frogs hop between the pond and its paved bank."""

    to: Literal["pond", "bank"]
    count: int = Field(ge=1, le=2)


class PassDay(Action):
    """Let a day pass. In spring each pair of fish has one young, in summer each frog in the pond eats one
    dragonfly, and in autumn each pair of ducklings eats one lily."""


class SetSeason(Action):
    """Make it another season. Nothing changes until a day passes."""

    season: Season
