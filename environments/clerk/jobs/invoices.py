"""Matching invoices against orders, photographs of deliveries and an amended contract."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Carton, Entry, Job, Place, Plan, Reading, Trip, names, shelve
from ..._shared.jobs.generation import MARKS

_WIDTH = 960


@dataclass(frozen=True)
class Order:
    """An order of one article, with the invoice for it. Days are of February."""

    number: str
    article: str
    mark: int
    day: int
    ordered: int
    deposit: int
    price: int
    """The price in the original contract."""
    invoice: str
    billed: int


class Delivery(NamedTuple):
    """A delivery in the warehouse's log."""

    order: str
    day: int
    cartons: list[Carton]


class Amendment(NamedTuple):
    """A change of one article's price, from a day of February."""

    article: str
    day: int
    price: int
    is_signed: bool
    """Whether the buyer has signed it too."""


class Invoices(Job):
    """There are `items` invoices, `choices` cartons in each photograph, and `changes` amendments for each article."""

    tabs = {Place("orders"): "Orders", Place("invoice"): "Invoices", Place("log"): "Warehouse"}
    tabs |= {Place("contract"): "Contracts", Place("form"): "Payments"}
    parents = {"delivery": "log", "amendment": "contract"}
    width = _WIDTH

    def build(self, rng: Random) -> None:
        count = self.dials.items
        self.firm = rng.choice(names().firms)
        self.orders: list[Order] = []
        self.deliveries: list[Delivery] = []
        self.amendments: list[Amendment] = []
        drawn = rng.sample(names().stores, count), rng.sample(range(MARKS), count), rng.sample(range(41, 70), count)
        for article, mark, stem in zip(*drawn, strict=True):
            first, second = rng.sample(range(10), 2)
            number, day, price = f"PO-{stem}{first}{second}", rng.randint(10, 22), rng.randint(18, 60)
            alike = [each for each in range(MARKS) if each != mark and (each % 3 == mark % 3 or each // 3 == mark // 3)]
            for order in (f"PO-{stem}{second}{first}", number):
                own = round(self.dials.choices * rng.uniform(0.35, 0.55))
                marks = [mark] * own + rng.choices(alike, k=self.dials.choices - own)
                self.deliveries.append(Delivery(order, day + rng.randint(2, 6), shelve(rng, marks, _WIDTH)))
            ordered, billed, deposit = own + rng.randint(-2, 3), own + rng.randint(-1, 3), rng.choice([0, 0, 15, 25])
            self.orders.append(Order(number, article, mark, day, ordered, deposit, price, f"INV-{stem * 37}", billed))
            for start in rng.sample(range(max(1, day - 12), day + 5), self.dials.changes):
                self.amendments.append(Amendment(article, start, price + rng.randint(-6, 9), rng.random() < 0.6))
        self.deliveries.sort(key=lambda each: (each.day, each.order))
        self.amendments.sort(key=lambda each: (each.day, each.article))
        self.invoices = rng.sample(self.orders, count)
        self.spoiled, self.spoiled_count = rng.choice(self.orders), rng.randint(1, 3)

    def solve(self, reading: Reading) -> Plan:
        trips: list[Trip] = [tuple(Place("invoice", key) for key in range(len(self.invoices)))]
        values: list[str] = []
        for order in self.invoices:
            key = next(key for key, each in enumerate(self.deliveries) if each.order == order.number)
            trips.append((Place("log"), Place("delivery", key)))
            sound = sum(each.mark == order.mark and not each.is_torn for each in self.deliveries[key].cartons)
            if reading == Reading.FINAL and order is self.spoiled:
                sound -= self.spoiled_count
            price, source = order.price, Place("contract")
            for key, each in reversed(list(enumerate(self.amendments if reading > Reading.HASTY else []))):
                if each.article == order.article and each.day <= order.day:
                    trips.append((Place("contract"), Place("amendment", key)))
                    if each.is_signed:
                        price, source = each.price, Place("amendment", key)
                        break
            amount = max(0, min(sound, order.ordered, order.billed) * price - order.deposit)
            values += [str(amount), self.code(source)]
        trips.sort(key=lambda trip: trip[0].view)
        work = len(self.orders) * self.dials.choices + len(trips)
        return Plan([(Place("contract"),), *trips], [Entry((Place("form"),), tuple(values))], work)
