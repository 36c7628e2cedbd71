"""What specs can say about the shop: its settings, its actions and its state."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from dualexam.core import Action, Frozen

Filter = Literal["in_stock", "on_sale", "free_delivery", "new_in"]
Order = Literal["featured", "newest", "low price", "high price", "top rated"]
Line = Literal["top", "middle", "bottom"]
PerClick = Literal["1", "2", "3"]
Tick = Literal["on", "off"]
Part = Literal["query", "sort", "filters", "quantities"]
Paint = Literal["red", "yellow", "green", "blue", "purple"]

FILTERS: tuple[Filter, ...] = get_args(Filter)
ORDERS: tuple[Order, ...] = get_args(Order)
LINES: tuple[Line, ...] = get_args(Line)
PER_CLICK: tuple[PerClick, ...] = get_args(PerClick)
PAINTS: tuple[Paint, ...] = get_args(Paint)
MOST = 30
"""Of one product in the cart."""


class Initial(Frozen):
    per_click: PerClick | None = "1"
    """With None, it is seeded."""
    resets: Tick | None = "off"
    """With None, it is seeded."""
    errand: tuple[Part, ...] = Field(default=get_args(Part), min_length=1)
    """What an agent must change."""


class Search(Action):
    """Replace the text in the search box, and press Enter. An empty text finds everything."""

    text: Annotated[
        str,
        Field(pattern=r"^[a-z0-9 ]*$", max_length=16, description="Letters, digits and spaces."),
        BeforeValidator(lambda text: " ".join(text.lower().split()) if isinstance(text, str) else text),
    ]


class Sort(Action):
    """Choose an order in the Sort menu."""

    order: Order


class SetFilter(Action):
    """Tick or untick a filter."""

    filter: Filter
    to: Tick


class SetMaxPrice(Action):
    """Replace the number in the Max price box, and press Enter."""

    dollars: int = Field(ge=1, le=999)


class Add(Action):
    """Click + on a line of the cart."""

    line: Line


class Remove(Action):
    """Click - on a line of the cart."""

    line: Line


class SetPerClick(Action):
    """Choose how many items each click on + or - adds or takes away."""

    items: PerClick


class SetResets(Action):
    """Tick or untick the box that makes each search untick all the filters."""

    to: Tick


class Scroll(Action):
    """Scroll to the top or the bottom of the page. Every control is at the top."""

    to: Literal["top", "bottom"]


class Wait(Action):
    """Do nothing for a turn."""


class CartLine(Frozen):
    quantity: int
    colour: Paint | Literal["none"]
    """Of the product's picture."""


class Seen(Frozen):
    view: Literal["here", "away"]
    query: str
    heading: str
    sort: str
    max_price: int
    filters: dict[Filter, Tick]
    filters_on: int
    resets: Tick
    cart: dict[Line, CartLine]
    cart_count: int
    per_click: PerClick


class Page(Seen):
    """All that the page keeps."""

    scroll: int = 0
    focus: str | None = None
    menu: Order | None = None
    """The order that is marked in the Sort menu, while it is open."""


class Errand(Frozen):
    """What an agent is asked to leave on the page."""

    query: str
    sort: Order
    filters: dict[Filter, Tick]
    quantities: dict[Line, int]


class State(Seen):
    errand: Errand
