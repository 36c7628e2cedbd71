"""The house's state and actions."""

from typing import Any, Literal, get_args

from dualexam.core import Action, Frozen

from .._shared.scenes import StagedSeen

ItemName = Literal["bottle", "box", "book"]
Bag = Literal["blue bag", "purple bag"]
Surface = Literal["table", "bench"]
Drawer = Literal["left drawer", "right drawer"]
Openable = Literal["door", Drawer]
Lamp = Literal["table lamp", "wall lamp"]
Movable = Literal[ItemName, Bag]
ITEMS: tuple[ItemName, ...] = get_args(ItemName)
BAGS: tuple[Bag, ...] = get_args(Bag)
SURFACES: tuple[Surface, ...] = get_args(Surface)
DRAWERS: tuple[Drawer, ...] = get_args(Drawer)
OPENINGS: tuple[Openable, ...] = get_args(Openable)
LAMPS: tuple[Lamp, ...] = get_args(Lamp)
THINGS: tuple[Movable, ...] = get_args(Movable)
COLOURS: dict[Movable, str] = {
    "bottle": "red",
    "box": "yellow",
    "book": "green",
    "blue bag": "blue",
    "purple bag": "purple",
}
UNSEEN = "out of sight"


class Stray(Frozen):
    """An item that should not be there. Only a fault adds one."""

    item: ItemName
    paint: str
    place: Surface
    spot: int


class Seen(StagedSeen):
    """The part of the state that a frame shows and the probes read."""

    things: dict[Movable, str]
    """Where each thing is seen: on a surface, in a bag, in an open drawer, or `out of sight`."""
    openings: dict[Openable, Literal["open", "closed"]]
    lamps: dict[Lamp, Literal["on", "off"]]


class State(Seen):
    """The full state, which a spec's conditions can read."""

    places: dict[Movable, str]
    """Where each thing really is, even inside a closed drawer."""
    spots: dict[Movable, int]
    """The spot of each thing that stands on a surface, counted from the left."""
    wired: Literal[Lamp, ""] = ""
    """The lamp that the door switches."""
    strays: tuple[Stray, ...] = ()
    wanted: dict[str, Any] = {}
    """The facts that the errand must reach. It is empty if the case has no errand."""


class Put(Action):
    """Take an item that you can see, and put it on a surface, in a bag or in an open drawer."""

    item: ItemName
    place: Literal[Surface, Bag, Drawer]


class Carry(Action):
    """Carry a bag, with all that is in it, to a surface."""

    bag: Bag
    to: Surface


class Open(Action):
    """Open the door or a drawer."""

    what: Openable


class Close(Action):
    """Close the door or a drawer."""

    what: Openable


class Switch(Action):
    """Switch a lamp on if it is off, and off if it is on."""

    lamp: Lamp


class Wire(Action):
    """Have the door switch this lamp, and no other: on while it is open. They must agree when you do it."""

    lamp: Lamp
