"""The settings, actions and state of the shop."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from dualexam.core import Action, Frozen

FilterName = Literal["in_stock", "on_sale", "free_delivery", "new_in"]
SortOrder = Literal["featured", "newest", "low price", "high price", "top rated"]
CartRow = Literal["top", "middle", "bottom"]
PerClick = Literal["1", "2", "3"]
Tick = Literal["on", "off"]
ErrandPart = Literal["query", "sort", "filters", "quantities"]
ProductColour = Literal["red", "yellow", "green", "blue", "purple"]

FILTERS: tuple[FilterName, ...] = get_args(FilterName)
ORDERS: tuple[SortOrder, ...] = get_args(SortOrder)
LINES: tuple[CartRow, ...] = get_args(CartRow)
PER_CLICK: tuple[PerClick, ...] = get_args(PerClick)
PAINTS: tuple[ProductColour, ...] = get_args(ProductColour)
MAX_QUANTITY = 30
"""The largest quantity of one product in the cart."""


class Initial(Frozen):
    """The rules that the page starts with, and what the agent is asked to do."""

    per_click: PerClick | None = "1"
    """The number of items that a click adds or removes at first. With None, it is drawn from the seed."""
    resets: Tick | None = "off"
    """Whether a search unticks the filters at first. With None, it is drawn from the seed."""
    errand: tuple[ErrandPart, ...] = Field(default=get_args(ErrandPart), min_length=1)
    """The parts of the page that the agent must change."""


class Search(Action):
    """Replace the text in the search box, and press Enter. An empty text finds everything."""

    text: Annotated[
        str,
        Field(pattern=r"^[a-z0-9 ]*$", max_length=16, description="Letters, digits and spaces."),
        BeforeValidator(lambda text: " ".join(text.lower().split()) if isinstance(text, str) else text),
    ]


class Sort(Action):
    """Choose an order in the Sort menu."""

    order: SortOrder


class SetFilter(Action):
    """Tick or untick a filter."""

    filter: FilterName
    to: Tick


class SetMaxPrice(Action):
    """Replace the number in the Max price box, and press Enter."""

    dollars: int = Field(ge=1, le=999)


class Add(Action):
    """Click + on a line of the cart."""

    line: CartRow


class Remove(Action):
    """Click - on a line of the cart."""

    line: CartRow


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
    """One line of the cart."""

    quantity: int
    colour: ProductColour | Literal["none"]
    """The colour of the product's picture."""


class Seen(Frozen):
    """The facts that the page shows."""

    view: Literal["here", "away"]
    query: str
    heading: str
    sort: str
    max_price: int
    filters: dict[FilterName, Tick]
    filters_on: int
    resets: Tick
    cart: dict[CartRow, CartLine]
    cart_count: int
    per_click: PerClick


class PageState(Seen):
    """The whole state of the page, including what probes do not read."""

    scroll: int = 0
    focus: str | None = None
    menu: SortOrder | None = None
    """The order that is marked in the Sort menu, while it is open."""


class Errand(Frozen):
    """What the agent is asked to leave on the page."""

    query: str
    sort: SortOrder
    filters: dict[FilterName, Tick]
    quantities: dict[CartRow, int]


class State(Seen):
    """The facts on the page, and the agent's errand."""

    errand: Errand
