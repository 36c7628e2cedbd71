"""What every home has, as `house.yaml` gives it: the rooms, the fixtures and the kinds of item."""

from pathlib import Path
from typing import Literal

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

HALL, HANDS, POT = "hall", "hands", "pot"
SLOTS = 8
"""The number of items that fit on or in a fixture."""


class Fixture(Frozen):
    """A piece of furniture, an appliance, a rug or a plant that the agent can walk up to."""

    room: str
    form: Literal["tall", "low", "top", "rug", "bin", "plant"]
    door: bool = False
    height: float = 0.0
    at: tuple[float, float] | None = None
    """A fixed position on the floor. Fixtures without one stand along the walls, in a random order for each home."""


class ItemKind(Frozen):
    """A kind of item: the fixture where it belongs, and its family."""

    home: str
    family: Literal["crockery", "vegetable", "food", "laundry", "belonging", "rubbish", "tool"]


class HousePlan(Frozen):
    """The contents of `house.yaml`."""

    doors: tuple[tuple[str, str], ...]
    fixtures: dict[str, Fixture]
    about: tuple[str, ...]
    """The fixtures on which an item may be left lying about."""
    hidden: tuple[str, ...]
    """The fixtures in which an item may be hidden."""
    kinds: dict[str, ItemKind]
    always: tuple[str, ...]
    """The kinds of item that every home has."""

    def joins(self, one: str, other: str) -> bool:
        """Return whether two rooms are next to each other. The hall is next to every other room."""
        return one != other and (HALL in (one, other) or any({one, other} == set(pair) for pair in self.doors))

    def within(self, room: str) -> list[str]:
        """Return the names of the fixtures in a room."""
        return [name for name, fixture in self.fixtures.items() if fixture.room == room]


HOUSE = HousePlan.model_validate(read_yaml(Path(__file__).with_name("house.yaml")).data)
ROOMS = tuple(dict.fromkeys(fixture.room for fixture in HOUSE.fixtures.values()))


def destinations_from(room: str) -> list[str]:
    """Return where the agent can walk from a room: its fixtures, and the rooms next to it."""
    return [*HOUSE.within(room), *(other for other in ROOMS if HOUSE.joins(room, other))]
