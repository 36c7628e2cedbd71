"""The pond's state and actions."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedSeen

Species = Literal["fish", "ducklings", "lilies", "dragonflies"]
Population = Literal[Species, "frogs", "bank frogs"]
Season = Literal["spring", "summer", "autumn"]
SPECIES: tuple[Species, ...] = get_args(Species)
POPULATIONS: tuple[Population, ...] = get_args(Population)
SEASONS: tuple[Season, ...] = get_args(Season)
MAX_COUNT, FROGS = 6, 4
"""The largest size of any population, and the total number of frogs."""


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    counts: dict[Population, int]
    """The size of each population. `frogs` counts only the frogs in the water."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    season: Season
    last_season: Season
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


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
