"""What specs see: settings, state and the answer."""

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
    task: TaskName = "shortlist"
    configurations: int = Field(default=3, ge=1, le=4, description="For `shortlist` and `best-price`: how many.")
    pages: int = Field(default=1, ge=1, le=2, description="For `shortlist`: purchase pages for each.")
    attributes: int = Field(default=2, ge=2, le=4, description="For `shortlist`: numeric requirements.")
    urgent: bool = Field(default=False, description="For `shortlist`: offers must also be dispatched soon.")


def _bare(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?|/*([?#].*)?$", "", url.strip().lower())


def _number(given: object) -> object:
    """`$1,299.00` and `1.2 kg` are numbers."""
    found = re.fullmatch(r"\$?\s*([\d,]*\.?\d+)\s*[A-Za-z]*", given.strip()) if isinstance(given, str) else None
    return float(found[1].replace(",", "")) if found else given


def _parsed(given: object) -> object:
    """Some models write a list as JSON text. Other text is a closing remark, and claims nothing."""
    if isinstance(given, str):
        return from_json(given) if given.lstrip().startswith("[") else []
    return [] if given is None else given


Number = Annotated[float, BeforeValidator(_number)]


class Attribute(Frozen):
    name: Annotated[str, AfterValidator(lambda name: name.strip().lower().replace("_", " "))]
    value: Number


class PurchasePage(Frozen):
    url: Annotated[str, AfterValidator(_bare)]
    price: Number = Field(description="In dollars, for one, without delivery.")


class Claim(Frozen):
    part: Annotated[str, AfterValidator(lambda part: part.strip().upper())] = Field(description="The part number.")
    attributes: list[Attribute] = []
    pages: list[PurchasePage] = []


class Report(Finish):
    """End the task. If it asks for configurations, give them as `answer`."""

    answer: Annotated[list[Claim], BeforeValidator(_parsed)] = Field(default=[], max_length=200)


class Match(Frozen):
    """A configuration that meets every requirement."""

    part: str
    model: str
    """As in the addresses of its pages."""
    sheet: str
    attributes: dict[str, float]
    pages: dict[str, float]
    """The price on each purchase page that meets the requirements."""


class Placed(Frozen):
    shop: str
    items: dict[str, int]
    address: str
    delivery: str
    card: str
    voucher: str = ""


class Returned(Frozen):
    quantity: int
    reason: str
    refund: str
    method: str


class Details(Frozen):
    addresses: tuple[str, ...]
    """In lower case, without punctuation, and sorted."""
    default: str
    phone: str
    name: str
    newsletter: bool


class Wanted(Frozen):
    """What the briefing asks for. A task fills only its own fields."""

    configurations: int = 0
    pages: int = 0
    attributes: tuple[str, ...] = ()
    on_sheet_only: tuple[str, ...] = ()
    matches: tuple[Match, ...] = ()
    cart: dict[str, int] = {}
    """Only the lines that are to change; 0 for one that is to go."""
    saved: dict[str, int] = {}
    order: Placed | None = None
    cancelled: tuple[str, ...] = ()
    returns: dict[str, Returned] = {}
    old_address: str = ""
    new_address: str = ""
    phone: str = ""


class WebState(Frozen):
    url: str
    opened: tuple[str, ...]
    cart: dict[str, int]
    """Quantities by `shop part`, with ` plan` added for a line that has a protection plan."""
    saved: dict[str, int]
    placed: tuple[Placed, ...]
    """The episode's own orders, less those that it cancelled."""
    cancelled: tuple[str, ...]
    """Earlier orders."""
    returns: dict[str, Returned]
    """By `order part`."""
    accounts: dict[str, Details]
    wanted: Wanted
