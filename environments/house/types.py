"""The house's state and actions."""

from typing import Any, Literal, get_args

from dualexam.core import Action, Frozen

from .._shared.scenes import Situation

Item = Literal["bottle", "box", "book"]
Bag = Literal["blue bag", "purple bag"]
Surface = Literal["table", "bench"]
Drawer = Literal["left drawer", "right drawer"]
Opening = Literal["door", Drawer]
Lamp = Literal["table lamp", "wall lamp"]
Thing = Literal[Item, Bag]
ITEMS: tuple[Item, ...] = get_args(Item)
BAGS: tuple[Bag, ...] = get_args(Bag)
SURFACES: tuple[Surface, ...] = get_args(Surface)
DRAWERS: tuple[Drawer, ...] = get_args(Drawer)
OPENINGS: tuple[Opening, ...] = get_args(Opening)
LAMPS: tuple[Lamp, ...] = get_args(Lamp)
THINGS: tuple[Thing, ...] = get_args(Thing)
COLOURS: dict[Thing, str] = {
    "bottle": "red",
    "box": "yellow",
    "book": "green",
    "blue bag": "blue",
    "purple bag": "purple",
}
UNSEEN = "out of sight"


class Stray(Frozen):
    """An item that should not be there, in a wrong frame."""

    item: Item
    paint: str
    place: Surface
    spot: int


class Seen(Situation):
    things: dict[Thing, str]
    """A surface, a bag, an open drawer, or `out of sight`."""
    openings: dict[Opening, Literal["open", "closed"]]
    lamps: dict[Lamp, Literal["on", "off"]]


class State(Seen):
    places: dict[Thing, str]
    """As `things`, and through closed drawers."""
    spots: dict[Thing, int]
    """For a thing on a surface: its place there, from the left."""
    wired: Literal[Lamp, ""] = ""
    """The lamp that the door switches."""
    strays: tuple[Stray, ...] = ()
    wanted: dict[str, Any] = {}


class Put(Action):
    """Take an item that you can see, and put it on a surface, in a bag or in an open drawer."""

    item: Item
    place: Literal[Surface, Bag, Drawer]


class Carry(Action):
    """Carry a bag, with all that is in it, to a surface."""

    bag: Bag
    to: Surface


class Open(Action):
    """Open the door or a drawer."""

    what: Opening


class Close(Action):
    """Close the door or a drawer."""

    what: Opening


class Switch(Action):
    """Switch a lamp on if it is off, and off if it is on."""

    lamp: Lamp


class Wire(Action):
    """Have the door switch this lamp, and no other: on while it is open. They must agree when you do it."""

    lamp: Lamp
