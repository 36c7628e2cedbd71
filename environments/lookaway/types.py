"""The settings and state of the rooms that the camera leaves."""

from typing import ClassVar, Literal, get_args

from dualexam.core import Frozen
from dualexam.core.persist import Lasting

from .._shared.scenes import Situation

Company = Literal["furniture", "people", "both"]
Event = Literal["chopping", "pouring", "building"]
Spot = Literal["far left", "left", "middle", "right", "far right"]
SPOTS: tuple[Spot, ...] = get_args(Spot)
FURNITURE = ("armchair", "lamp", "chest", "vase")
PEOPLE = ("man", "woman", "boy", "girl")
NOWHERE = "nowhere"
MOST = 12
"""Pieces, marks or blocks that there is room for."""


class Initial(Frozen):
    errand: ClassVar[int] = 0
    means: ClassVar[tuple[str, ...]] = ()

    subject: Literal[Company, Event] = "both"

    @property
    def is_event(self) -> bool:
        return self.subject in get_args(Event)


class Seen(Situation):
    things: dict[str, str] = {}
    """In a room: by colour, the spot at which a person or a piece of furniture stands, or `nowhere`."""
    progress: int = 0
    """Of an event: the pieces cut, the marks filled or the blocks stacked."""


class State(Seen, Lasting):
    kinds: dict[str, str] = {}
    """What has each colour."""
    colour: str = ""
    """Of what an event makes."""
    beats: int = 0
    """Steps so far. An event advances in every other one."""
