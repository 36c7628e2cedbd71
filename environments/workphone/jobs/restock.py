"""Working out a stock order from photographs of shelves, and from what has happened since they were taken."""

from collections import Counter
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Carton, Place, Plan, Reading, Trip, UnsuitableError, names, shelve
from ..._shared.jobs.generation import MARKS
from ..messages import CONTACTS, INBOX, Message, PhoneJob

_WIDTH = 396


class Product(NamedTuple):
    """A product, with its label and the number of cartons to keep in stock."""

    code: str
    name: str
    mark: int
    level: int


class Photo(NamedTuple):
    """A photograph of one rack, taken today."""

    rack: str
    minute: int
    cartons: list[Carton]


class Event(NamedTuple):
    """A booking on a day of March that needs extra cartons."""

    day: int
    product: Product
    cartons: int


class Restock(PhoneJob):
    """There are `items` products on three racks of `choices` cartons each, and `changes` colleagues have written."""

    tabs = {Place("notes"): "Notes", Place("photos"): "Photos", Place("calendar"): "Calendar"}
    tabs |= {CONTACTS: "Contacts", INBOX: "Messages"}
    width = _WIDTH

    def build(self, rng: Random) -> None:
        self.start_inbox(rng)
        count = self.dials.items
        crowd = names().crowd(rng, 4 + self.dials.changes)
        self.add_office(rng, crowd)
        marks = rng.sample(range(MARKS), min(MARKS, count + 2))
        usual = 3 * self.dials.choices // len(marks)
        self.products = [
            Product(f"P{number}", name, mark, usual + rng.randint(4, 12))
            for number, name, mark in zip(
                rng.sample(range(10, 99), count), rng.sample(names().stores, count), marks, strict=False
            )
        ]
        minutes = sorted(rng.sample(range(440, 590, 10), 6))
        self.photos = [
            Photo(rack, minute, shelve(rng, rng.choices(marks, k=self.dials.choices), _WIDTH))
            for rack, minute in zip(rng.sample("AABBCC", 6), minutes, strict=True)
        ]
        days = sorted(rng.sample(range(13, 24), count + 1))
        self.events = [Event(day, rng.choice(self.products), rng.randint(2, 6)) for day in days]
        self.staff = [self.add(name, "store") for name in crowd[4:]]
        for thread in self.staff:
            for minute in sorted(rng.sample(range(505, 625, 10), 3)):
                done = minute - rng.choice([0, 0, 30, 60])
                facts = rng.randint(1, 3), rng.choice(self.products).name, rng.choice("ABC"), done
                thread.messages.append(Message(minute, rng.choice(["took", "took", "put"]), facts))
        self.cancelled, self.grown = rng.sample(self.events, 2)
        rng.choice(self.staff).messages.append(Message(627, "cancelled", (self.cancelled.day,)))
        self.extra = rng.randint(2, 5)

    def solve(self, reading: Reading) -> Plan:
        latest = {photo.rack: key for key, photo in enumerate(self.photos)}
        named = {product.mark: product.name for product in self.products}
        stock = Counter(
            (rack, named.get(carton.mark))
            for rack, key in latest.items()
            for carton in self.photos[key].cartons
            if not carton.is_torn
        )
        heard = [each for thread in self.staff for each in thread.messages if reading > Reading.HASTY]
        for message in sorted(
            (each for each in heard if each.kind != "cancelled"), key=lambda each: int(each.facts[3])
        ):
            cartons, name, rack, minute = message.facts
            if int(minute) > self.photos[latest[str(rack)]].minute:
                stock[str(rack), str(name)] += int(cartons) if message.kind == "put" else -int(cartons)
                if stock[str(rack), str(name)] < 0:
                    raise UnsuitableError
        lines = []
        for product in self.products:
            need = product.level - sum(stock[rack, product.name] for rack in latest)
            for event in self.events:
                if event.product is product and event.day <= 19 and not (heard and event is self.cancelled):
                    need += event.cartons + self.extra * (reading == Reading.FINAL and event is self.grown)
            if need > 0:
                lines.append(f"{product.code}:{need}")
        if not lines:
            raise UnsuitableError
        trips: list[Trip] = [(Place("photos"), Place("picture", key)) for key in latest.values()]
        trips += [(Place("calendar"),), *map(self.trip_to, self.staff), *self.office_trips()]
        return Plan(trips, self.report(" ".join(lines)), 3 * self.dials.choices * len(self.products) + len(heard))
