"""What all cases share: the kinds of goods, the shops, and words to make names from."""

import threading
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal

from dualexam.core import Frozen
from dualexam.core.yamlfile import read_yaml

SEARCH, MAKERS = "findwell.test", "makers.test"
_reading = threading.Lock()


class Fact(Frozen):
    """A number that a product has. Its values are ranked from 0, the best."""

    name: str
    unit: str
    best: float
    worst: float
    step: float

    @property
    def ranks(self) -> int:
        return round(abs(self.worst - self.best) / self.step) + 1

    @property
    def bound(self) -> str:
        return "at most" if self.best < self.worst else "at least"

    def value(self, rank: int) -> float:
        return round(self.best + rank * (self.step if self.best < self.worst else -self.step), 2)

    def written(self, rank: int) -> str:
        return f"{self.value(rank):g} {self.unit}"


class Kind(Frozen):
    slug: str
    noun: str
    price: int
    """A usual one, in dollars."""
    option: str
    grades: tuple[str, ...]
    series: tuple[str, ...]
    facts: tuple[Fact, ...]

    @property
    def listed(self) -> tuple[Fact, ...]:
        return self.facts[:2]

    @property
    def unlisted(self) -> tuple[Fact, ...]:
        return self.facts[2:]


class Shop(Frozen):
    key: str
    name: str
    motto: str
    goods: str
    """The folder of its purchase pages."""
    cart: str
    fee: int
    """For its cheapest delivery. All money is in cents."""
    per_page: int
    checkout: tuple[tuple[Literal["address", "delivery", "payment"], ...], ...]

    @property
    def host(self) -> str:
        return f"{self.key}.test"


class Delivery(Frozen):
    name: str
    days: int
    surcharge: int


class Content(Frozen):
    today: date
    makers: tuple[str, ...]
    suffixes: tuple[str, ...]
    colours: dict[str, str]
    kinds: tuple[Kind, ...]
    shops: tuple[Shop, ...]
    deliveries: tuple[Delivery, ...]
    reasons: tuple[str, ...]
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    streets: tuple[str, ...]
    cities: tuple[str, ...]
    voucher_words: tuple[str, ...]


def content() -> Content:
    """Kinds and shops are compared by identity, so threads that start together must not each read their own."""
    with _reading:
        return _read()


@cache
def _read() -> Content:
    return Content.model_validate(read_yaml(Path(__file__).with_name("content.yaml")).data)


def money(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"
