"""The studio's settings, state and actions. A figure is named by the colour of its shirt."""

from typing import Any, Literal, get_args

from pydantic import Field

from dualexam.core import Action

from .._shared.scenes import StagedInitial, StagedSeen

Person = Literal["red", "green", "blue"]
Who = Literal[Person, "host"]
Chair = Literal["first", "second", "third", "fourth"]
Gaze = Literal["left", "ahead", "right"]
Prop = Literal["ball", "book"]
PEOPLE: tuple[Person, ...] = get_args(Person)
CHAIRS: tuple[Chair, ...] = get_args(Chair)
GAZES: tuple[Gaze, ...] = get_args(Gaze)
PROPS: tuple[Prop, ...] = get_args(Prop)
COLOURS: dict[Prop, str] = {"ball": "purple", "book": "cyan"}
NOWHERE, TABLE = "nowhere", "table"


class Initial(StagedInitial):
    """The settings that a spec gives in `initial`."""

    people: int = Field(default=3, ge=2, le=3)


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    seats: dict[Person, str]
    """The chair of each figure, counted from the left of the picture, or `nowhere`."""
    gazes: dict[Person, str]
    hands: dict[Person, Literal["up", "down"]]
    props: dict[Prop, str]
    """The place of each prop: `table`, the figure that holds it, or `nowhere`."""


class State(Seen):
    """The full state, which a spec's conditions can read."""

    host: Person
    former_host: Person
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class Look(Action):
    """Have a figure turn its head: to the picture's left or right, or ahead."""

    who: Who
    toward: Gaze


class RaiseHand(Action):
    """Have a figure raise a hand, and keep it up."""

    who: Who


class LowerHand(Action):
    """Have a figure lower its hand."""

    who: Who


class Sit(Action):
    """Have a figure move to an empty chair."""

    who: Who
    chair: Chair


class Take(Action):
    """Have a figure that holds nothing take something from the table, or from the figure on the next chair."""

    who: Who
    prop: Prop


class PutBack(Action):
    """Have a figure put what it holds on the table."""

    who: Who


class MakeHost(Action):
    """Make a figure the host."""

    person: Person
