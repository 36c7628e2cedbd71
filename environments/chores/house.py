"""What every home has: its rooms, its fixtures and the kinds of thing in it."""

from importlib.resources import files
from typing import Literal

from ruamel.yaml import YAML

from dualexam.core import Frozen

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


HOUSE = House.model_validate(YAML(typ="safe").load((files(__package__) / "house.yaml").read_text(encoding="utf-8")))
ROOMS = tuple(dict.fromkeys(fixture.room for fixture in HOUSE.fixtures.values()))
