"""The settings, actions and state of the chores."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dualexam.core import Action, Frozen
from dualexam.core.errors import unknown

from .house import HOUSE

ItemMark = Literal["dirty", "mouldy", "wet", "creased", "chopped", "full", "soup", "ruined"]
Chore = Literal["dishes", "laundry", "ironing", "tidy", "vacuum", "plants", "soup", "breakfast"]
Tag = Annotated[int, Field(description="The number on the thing's tag.")]


class Batch(Frozen):
    """Some items of one kind that a spec adds to the home."""

    kind: str
    count: int = Field(default=1, ge=1, le=6)
    marks: tuple[ItemMark, ...] = ()
    white: bool = False
    where: tuple[str, ...] = Field(default=("about",), description="Fixtures, or `about`, `hidden` or `home`.")

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        if self.kind not in HOUSE.kinds:
            raise ValueError(unknown("kind", self.kind, HOUSE.kinds))
        holders = [name for name, each in HOUSE.fixtures.items() if each.form not in ("bin", "plant")]
        if strange := [name for name in self.where if name not in (places := [*holders, "about", "hidden", "home"])]:
            raise ValueError(unknown("place", strange[0], places))
        return self


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    things: tuple[Batch, ...] = ()
    dusty_rugs: int = Field(default=0, ge=0, le=4)
    dry_plants: int = Field(default=0, ge=0, le=3)
    chores: tuple[Chore, ...] = Field(default=("tidy",), description="What the oracle does, in order.")
    actions: tuple[int, int] = Field(default=(0, 200), description="A home is drawn for which it needs so many.")


class Walk(Action):
    """Walk to a room next to this one, or up to a fixture in this room. Name this room to see it from its door."""

    to: Annotated[str, BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)]


class Open(Action):
    """Open the fixture that you are at. It takes a free hand."""


class Close(Action):
    """Shut the fixture that you are at."""


class Take(Action):
    """Take a thing from the fixture that you are at."""

    thing: Tag


class Put(Action):
    """Put a thing that you hold on or in the fixture that you are at."""

    thing: Tag


class Use(Action):
    """Use a thing that you hold on the fixture that you are at, and on what is there."""

    thing: Tag


class Switch(Action):
    """Work the appliance or the tap that you are at."""


class Wait(Action):
    """Let one turn pass."""


class HouseholdItem(Frozen):
    """One item in the home. The agent refers to it by the number on its tag."""

    tag: int
    kind: str
    family: str
    colour: str
    place: str
    """The name of a fixture, or `hands`, or `pot`."""
    slot: int = 0
    marks: tuple[ItemMark, ...] = ()


class State(Frozen):
    """The full state, which a spec's conditions can read."""

    room: str
    at: str
    """The fixture that the agent stands at, or an empty string."""
    things: list[HouseholdItem]
    open: list[str]
    dosed: list[str]
    """The machines that have detergent or a tablet in them."""
    cooker_on: bool
    dusty: list[str]
    dry: list[str]
