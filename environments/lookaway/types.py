"""The settings and state of the rooms that the camera leaves."""

from typing import ClassVar, Literal, get_args

from dualexam.core import Frozen
from dualexam.core.persist import Lasting

from .._shared.scenes import StagedSeen

RoomContents = Literal["furniture", "people", "both"]
Activity = Literal["chopping", "pouring", "building"]
RoomSpot = Literal["far left", "left", "middle", "right", "far right"]
SPOTS: tuple[RoomSpot, ...] = get_args(RoomSpot)
FURNITURE = ("armchair", "lamp", "chest", "vase")
PEOPLE = ("man", "woman", "boy", "girl")
NOWHERE = "nowhere"
MAX_PROGRESS = 12
"""The largest number of pieces, marks or blocks that there is room for."""


class Initial(Frozen):
    """The settings that a spec gives in `initial`. This environment has no errands."""

    errand: ClassVar[int] = 0
    means: ClassVar[tuple[str, ...]] = ()

    subject: Literal[RoomContents, Activity] = "both"

    @property
    def is_event(self) -> bool:
        """True if the subject is work at a table, and False if it is a room."""
        return self.subject in get_args(Activity)


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    things: dict[str, str] = {}
    """In a room: the spot of the person or piece of furniture with each colour, or `nowhere`."""
    progress: int = 0
    """At the table: the number of pieces cut, marks filled or blocks stacked."""


class State(Seen, Lasting):
    """The full state, which a spec's conditions can read."""

    kinds: dict[str, str] = {}
    """The kind of person or furniture that has each colour."""
    colour: str = ""
    """The colour of what the worker makes."""
    beats: int = 0
    """The number of steps so far. The work advances in every other step."""
