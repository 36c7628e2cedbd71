"""What every home has: its rooms, its fixtures and the kinds of thing in it."""

from pathlib import Path
from typing import Literal

from dualexam.core import Frozen
from dualexam.core.yamlfile import read_yaml

HALL, HANDS, POT = "hall", "hands", "pot"
SLOTS = 8
"""How many things fit on or in a fixture."""


class Fixture(Frozen):
    room: str
    form: Literal["tall", "low", "top", "rug", "bin", "plant"]
    door: bool = False
    height: float = 0.0
    at: tuple[float, float] | None = None
    """On the floor. The others stand along the walls, in an order that each home draws."""


class Kind(Frozen):
    home: str
    family: Literal["crockery", "vegetable", "food", "laundry", "belonging", "rubbish", "tool"]


class House(Frozen):
    doors: tuple[tuple[str, str], ...]
    fixtures: dict[str, Fixture]
    about: tuple[str, ...]
    hidden: tuple[str, ...]
    kinds: dict[str, Kind]
    always: tuple[str, ...]

    def joins(self, one: str, other: str) -> bool:
        return one != other and (HALL in (one, other) or any({one, other} == set(pair) for pair in self.doors))

    def within(self, room: str) -> list[str]:
        return [name for name, fixture in self.fixtures.items() if fixture.room == room]


HOUSE = House.model_validate(read_yaml(Path(__file__).with_name("house.yaml")).data)
ROOMS = tuple(dict.fromkeys(fixture.room for fixture in HOUSE.fixtures.values()))


def ways_from(room: str) -> list[str]:
    """Its fixtures, and the rooms next to it."""
    return [*HOUSE.within(room), *(other for other in ROOMS if HOUSE.joins(room, other))]
