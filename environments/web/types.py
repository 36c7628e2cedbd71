"""The settings, the state and the answer of the web environment."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import from_json

from dualexam.core import Finish, Frozen

TaskName = Literal[
    "price-check", "shortlist", "best-price", "successor",
    "add-to-cart", "tidy-cart", "checkout", "buy-cheapest", "reorder", "returns", "recall", "moving",
]  # fmt: skip


class Initial(Frozen):
    """The task, and how demanding it is."""

    task: TaskName = "shortlist"
    configurations: int = Field(default=3, ge=1, le=4, description="For `shortlist` and `best-price`: how many.")
    pages: int = Field(default=1, ge=1, le=2, description="For `shortlist`: purchase pages for each.")
    attributes: int = Field(default=2, ge=2, le=4, description="For `shortlist`: numeric requirements.")
    urgent: bool = Field(default=False, description="For `shortlist`: offers must also be dispatched soon.")


def _normalise_url(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?|/*([?#].*)?$", "", url.strip().lower())


def _parse_number(given: object) -> object:
    """Parse text such as `$1,299.00` or `1.2 kg` as a number. Return anything else unchanged."""
    found = re.fullmatch(r"\$?\s*([\d,]*\.?\d+)\s*[A-Za-z]*", given.strip()) if isinstance(given, str) else None
    return float(found[1].replace(",", "")) if found else given


def _parse_claims(given: object) -> object:
    """Parse a list that a model wrote as JSON text. Any other text is a closing remark, and claims nothing."""
    if isinstance(given, str):
        return from_json(given) if given.lstrip().startswith("[") else []
    return [] if given is None else given


Number = Annotated[float, BeforeValidator(_parse_number)]


# These three models are part of the `finish` tool's schema. A docstring on one would be shown to the agent.
class Attribute(Frozen):
    name: Annotated[str, AfterValidator(lambda name: name.strip().lower().replace("_", " "))]
    value: Number


class PurchasePage(Frozen):
    url: Annotated[str, AfterValidator(_normalise_url)]
    price: Number = Field(description="In dollars, for one, without delivery.")


class Claim(Frozen):
    part: Annotated[str, AfterValidator(lambda part: part.strip().upper())] = Field(description="The part number.")
    attributes: list[Attribute] = []
    pages: list[PurchasePage] = []


class Report(Finish):
    """End the task. If it asks for configurations, give them as `answer`."""

    answer: Annotated[list[Claim], BeforeValidator(_parse_claims)] = Field(default=[], max_length=200)


class Match(Frozen):
    """A configuration that meets every requirement."""

    part: str
    model: str
    """The product's name, as it appears in the addresses of its pages."""
    sheet: str
    attributes: dict[str, float]
    pages: dict[str, float]
    """The price on each purchase page that meets the requirements."""


class Placed(Frozen):
    """An order, in the form in which conditions compare it."""

    shop: str
    items: dict[str, int]
    address: str
    delivery: str
    card: str
    voucher: str = ""


class Returned(Frozen):
    """The terms of a requested return."""

    quantity: int
    reason: str
    refund: str
    method: str


class Details(Frozen):
    """The customer's details at one shop."""

    addresses: tuple[str, ...]
    """The address book, sorted, in lower case and without punctuation."""
    default: str
    phone: str
    name: str
    newsletter: bool


class Wanted(Frozen):
    """What the briefing asks for. Each task fills in only the fields that it needs."""

    configurations: int = 0
    pages: int = 0
    attributes: tuple[str, ...] = ()
    on_sheet_only: tuple[str, ...] = ()
    matches: tuple[Match, ...] = ()
    cart: dict[str, int] = {}
    """The wanted quantities of only those lines that must change. It is 0 for a line that must be removed."""
    saved: dict[str, int] = {}
    order: Placed | None = None
    cancelled: tuple[str, ...] = ()
    returns: dict[str, Returned] = {}
    old_address: str = ""
    new_address: str = ""
    phone: str = ""


class State(Frozen):
    """The pages that were opened, and the customer's accounts."""

    url: str
    opened: tuple[str, ...]
    cart: dict[str, int]
    """The quantities by `shop part`, with ` plan` added for a line that has a protection plan."""
    saved: dict[str, int]
    placed: tuple[Placed, ...]
    """The orders that were placed in the episode and not cancelled."""
    cancelled: tuple[str, ...]
    """The numbers of the earlier orders that were cancelled."""
    returns: dict[str, Returned]
    """The requested returns, by `order part`."""
    accounts: dict[str, Details]
    wanted: Wanted
