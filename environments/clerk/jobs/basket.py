"""Splitting a requisition between suppliers at the least cost."""

from dataclasses import dataclass
from math import ceil
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Entry, Job, Place, Plan, Reading, UnsuitableError, names

_NEVER = 10**6


class Offer(NamedTuple):
    """A line of a price list. `item` is its place in the requisition, or None for a look-alike."""

    code: str
    name: str
    item: int | None
    pack: int
    price: int
    stock: int


@dataclass(frozen=True)
class Supplier:
    """A supplier's price list and terms."""

    name: str
    offers: list[Offer]
    delivery: int
    free_from: int
    rebate: int
    rebate_from: int

    def bill(self, goods: int) -> int:
        """Return what an order costs, given the value of its goods."""
        if goods == 0:
            return 0
        return goods + self.delivery * (goods < self.free_from) - self.rebate * (goods >= self.rebate_from)


class Agreement(NamedTuple):
    """A negotiated price, which holds unless it ended before today, 12 March."""

    supplier: int
    offer: Offer
    price: int
    until: int


class Basket(Job):
    """`items` articles are to be bought from `choices` suppliers, with `changes` negotiated prices."""

    parents = {"terms": "shop", "agreements": "requisition"}

    def build(self, rng: Random) -> None:
        goods = [rng.sample(pair, 2) for pair in rng.sample(names().goods, self.dials.items)]
        self.needs = [(wanted, rng.randrange(60, 260, 10)) for wanted, _ in goods]
        worth = [rng.randint(50, 150) for _ in goods]
        self.suppliers = [
            self._supplier(rng, f"{firm} Lab", goods, worth) for firm in rng.sample(names().firms, self.dials.choices)
        ]
        self.tabs = {Place("requisition"): "Purchasing"}
        self.tabs |= {Place("shop", key): each.name for key, each in enumerate(self.suppliers)}
        real = [
            (key, offer) for key, each in enumerate(self.suppliers) for offer in each.offers if offer.item is not None
        ]
        self.agreements = [
            Agreement(key, offer, offer.price - max(1, offer.price // 7), rng.choice([7, 11, 12, 20, 31]))
            for key, offer in rng.sample(real, min(len(real), self.dials.changes))
        ]
        entry = rng.choice(self.plan(Reading.EARLY).entries)
        self.short_at = self.suppliers[entry.trip[-1].key]
        code, packs = rng.choice(entry.values[0].split()).split(":")
        self.short, self.left = next(each for each in self.short_at.offers if each.code == code), int(packs) - 1

    def stock(self, offer: Offer, reading: Reading) -> int:
        """Return how many packs of an offer are in stock."""
        return self.left if reading == Reading.FINAL and offer is self.short else offer.stock

    def solve(self, reading: Reading) -> Plan:
        lines = [self._lines(key, reading) for key in range(len(self.suppliers))]
        everything, work = (1 << len(self.needs)) - 1, 0
        best: dict[int, tuple[int, bool, tuple[int, ...]]] = {0: (0, False, ())}  # The cost, a tie, and the shares.
        for supplier, own in zip(self.suppliers, lines, strict=True):
            goods = {0: 0}
            for item, (value, _) in own.items():
                goods |= {share | 1 << item: total + value for share, total in goods.items()}
            bills, sold = {share: supplier.bill(total) for share, total in goods.items()}, max(goods)
            after: dict[int, tuple[int, bool, tuple[int, ...]]] = {}
            for bought, (cost, is_tied, shares) in best.items():
                share = rest = sold & ~bought
                while True:
                    work += 1
                    total, known = cost + bills[share], after.get(bought | share, (_NEVER, False, ()))[0]
                    if total <= known:
                        after[bought | share] = total, is_tied or total == known, (*shares, share)
                    if share == 0:
                        break
                    share = (share - 1) & rest
            best = after
        if everything not in best or best[everything][1]:
            raise UnsuitableError
        entries = [
            Entry(
                (Place("shop", key),), (" ".join(text for item, (_, text) in lines[key].items() if share >> item & 1),)
            )
            for key, share in enumerate(best[everything][2])
            if share
        ]
        trips = [(Place("shop", key), Place("terms", key)) for key in range(len(lines))]
        return Plan([(Place("requisition"), Place("agreements")), *trips], entries, work)

    def _lines(self, key: int, reading: Reading) -> dict[int, tuple[int, str]]:
        """Return the cost and the order line of each article that a supplier can deliver in full."""
        agreed = {each.offer: each.price for each in self.agreements if each.until >= 12 and reading > Reading.HASTY}
        lines = {}
        for offer in self.suppliers[key].offers:
            if offer.item is not None:
                packs = ceil(self.needs[offer.item][1] / offer.pack)
                if packs <= self.stock(offer, reading):
                    lines[offer.item] = packs * agreed.get(offer, offer.price), f"{offer.code}:{packs}"
        return lines

    def _supplier(self, rng: Random, name: str, goods: list[list[str]], worth: list[int]) -> Supplier:
        offers, numbers = [], iter(rng.sample(range(100, 1000), 2 * len(goods)))
        for item, (wanted, alike) in enumerate(goods):
            for text, chance, share in ((wanted, 0.9, 1.0), (alike, 0.6, 0.8)):
                if rng.random() < chance:
                    pack = rng.choice([20, 24, 25, 40, 48, 50])
                    packs = ceil(self.needs[item][1] / pack)
                    price = round(worth[item] * share * rng.uniform(0.88, 1.14) / packs)
                    stock, code = packs + rng.choice([-1, 0, 0, 1, 2, 4, 7, 12]), f"{name[0]}{next(numbers)}"
                    offers.append(Offer(code, text, item if text == wanted else None, pack, price, stock))
        whole = sum(worth)
        free_from, rebate_from = (round(whole * rng.uniform(*span), -1) for span in ((0.16, 0.3), (0.3, 0.48)))
        offers.sort(key=lambda offer: offer.name)
        return Supplier(name, offers, rng.randint(9, 26), int(free_from), rng.randint(14, 38), int(rebate_from))
