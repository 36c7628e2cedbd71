"""Loads what all cases share from `content.yaml`: the kinds of product, the shops, and words to make names from."""

import threading
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

SEARCH, MAKERS = "findwell.test", "makers.test"
_reading = threading.Lock()


class NumericAttribute(Frozen):
    """A numeric attribute of a product, such as its weight. Its values are ranked from 0, which is the best."""

    name: str
    unit: str
    best: float
    worst: float
    step: float

    @property
    def ranks(self) -> int:
        """The number of values that it can have."""
        return round(abs(self.worst - self.best) / self.step) + 1

    @property
    def bound(self) -> str:
        """The words with which a requirement limits it: "at most" or "at least"."""
        return "at most" if self.best < self.worst else "at least"

    def value(self, rank: int) -> float:
        """Return the value that has this rank."""
        return round(self.best + rank * (self.step if self.best < self.worst else -self.step), 2)

    def written(self, rank: int) -> str:
        """Return the value that has this rank, as text with its unit."""
        return f"{self.value(rank):g} {self.unit}"


class ProductKind(Frozen):
    """A kind of product, such as lamps."""

    slug: str
    noun: str
    price: int
    """A typical price, in dollars."""
    option: str
    grades: tuple[str, ...]
    series: tuple[str, ...]
    facts: tuple[NumericAttribute, ...]

    @property
    def listed(self) -> tuple[NumericAttribute, ...]:
        """The attributes that shops and lists show."""
        return self.facts[:2]

    @property
    def unlisted(self) -> tuple[NumericAttribute, ...]:
        """The attributes that only the maker's sheet shows."""
        return self.facts[2:]


class ShopConfig(Frozen):
    """The settings of one shop."""

    key: str
    name: str
    motto: str
    goods: str
    """The first part of the path of its purchase pages."""
    cart: str
    fee: int
    """The price of its cheapest delivery. Money is in cents, unless stated otherwise."""
    per_page: int
    checkout: tuple[tuple[Literal["address", "delivery", "payment"], ...], ...]

    @property
    def host(self) -> str:
        """The host name of the shop's site."""
        return f"{self.key}.test"


class Delivery(Frozen):
    """A delivery option, which costs `surcharge` on top of the shop's fee."""

    name: str
    days: int
    surcharge: int


class Content(Frozen):
    """The contents of `content.yaml`."""

    today: date
    makers: tuple[str, ...]
    suffixes: tuple[str, ...]
    colours: dict[str, str]
    kinds: tuple[ProductKind, ...]
    shops: tuple[ShopConfig, ...]
    deliveries: tuple[Delivery, ...]
    reasons: tuple[str, ...]
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    streets: tuple[str, ...]
    cities: tuple[str, ...]
    voucher_words: tuple[str, ...]


def content() -> Content:
    """Return the shared content.

    Kinds and shops are compared by identity, so a lock keeps threads that start together from each reading their own
    copy.
    """
    with _reading:
        return _read()


@cache
def _read() -> Content:
    return Content.model_validate(read_yaml(Path(__file__).with_name("content.yaml")).data)


def money(cents: int) -> str:
    """Format an amount such as `$1,299.00`."""
    return f"${cents / 100:,.2f}"


def day(when: date) -> str:
    """Format a date such as `12 March 2031`."""
    return f"{when.day} {when:%B %Y}"
