"""Tracing a company's beneficial owners through a register that is too large to read."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Entry, Job, Place, Plan, Reading, UnsuitableError, names, tokens

_MARGIN = 0.1
"""No stake lies within so many points of the threshold, so that rounding does no harm."""


class Transfer(NamedTuple):
    """A transfer of shares on a day of February. Holders are numbered with the companies first, then the people."""

    day: int
    seller: int
    buyer: int
    share: int
    is_rejected: bool = False


class Company(NamedTuple):
    """A company, with its annual return of a day of February and the transfers that were filed."""

    name: str
    day: int
    holders: dict[int, int]
    transfers: list[Transfer]


class Owners(Job):
    """The register has `items` companies and `choices` people, and each company has up to `changes` transfers."""

    tabs = {Place("company"): "Register", Place("form"): "Compliance"}

    def build(self, rng: Random) -> None:
        count = self.dials.items
        years = rng.sample(range(1950, 1996), self.dials.choices)
        crowd = names().crowd(rng, self.dials.choices)
        self.people = [(crowd[at - at % 2 * (at % 4 == 1)], year) for at, year in enumerate(years)]
        titles = rng.sample(list(product(names().firms[: -(-count // 4)], names().endings)), count)
        self.companies = [self._company(rng, key, " ".join(title)) for key, title in enumerate(titles)]
        self.threshold = rng.randint(max(5, 80 // len(years)), 160 // len(years))
        seller, share = rng.choice(list(self._holders(0, Reading.EARLY).items()))
        self.late = Transfer(0, seller, count + rng.randrange(len(years)), min(share, rng.choice([5, 10])))
        if self.late.buyer == seller:
            raise UnsuitableError

    def holder(self, key: int) -> str:
        """Return the name of a company, or of a person with their year of birth."""
        if key < len(self.companies):
            return self.companies[key].name
        name, year = self.people[key - len(self.companies)]
        return f"{name} (born {year})"

    def solve(self, reading: Reading) -> Plan:
        """Open the company with the largest untraced stake, until the rest cannot lift anyone to the threshold."""
        count, opened = len(self.companies), [0]
        holders = [self._holders(key, reading) for key in range(count)]
        while True:
            stakes = self._stakes(holders, opened)
            untraced = {key: stake for key, stake in stakes.items() if key < count}
            below = [stake for key, stake in stakes.items() if key >= count and stake < self.threshold + _MARGIN]
            if max(below, default=0) + sum(untraced.values()) < self.threshold - _MARGIN:
                break
            if not untraced:
                raise UnsuitableError
            opened.append(max(untraced, key=untraced.__getitem__))
        owners = sorted(key for key, stake in stakes.items() if key >= count and stake >= self.threshold)
        if not owners:
            raise UnsuitableError
        proofs = [self.code(Place("company", next(at for at in opened if key in holders[at]))) for key in owners]
        values = " ".join(str(self.people[key - count][1]) for key in owners), " ".join(proofs)
        work = sum(len(holders[key]) + len(self.companies[key].transfers) for key in opened)
        return Plan([(Place("company", key),) for key in opened], [Entry((Place("form"),), values)], work)

    def meaning(self, values: Sequence[str]) -> str:
        """Return the years that are claimed, and for each whether its proof shows that person as a direct holder."""
        years, proofs = (tokens(value) for value in values)
        count = len(self.companies)
        pages = {self.code(Place("company", key)): key for key in range(count)}
        people = {str(year): count + at for at, (_, year) in enumerate(self.people)}
        claims = []
        for year, proof in zip(years, [*proofs, *[""] * len(years)], strict=False):
            is_proved = proof in pages and people.get(year) in self._holders(pages[proof], Reading.FINAL)
            claims.append(f"{year} {'proved' if is_proved else 'unproved'}")
        return ", ".join(sorted(claims))

    @staticmethod
    def _stakes(holders: Sequence[dict[int, int]], opened: Collection[int]) -> dict[int, float]:
        """Return the percentage that reaches each person, and each company that has not been opened."""
        stakes: dict[int, float] = defaultdict(float, {0: 100.0})
        for key in sorted(opened):
            stake = stakes.pop(key, 0.0)
            for holder, share in holders[key].items():
                stakes[holder] += stake * share / 100
        return stakes

    def _holders(self, key: int, reading: Reading) -> dict[int, int]:
        company = self.companies[key]
        transfers = [each for each in company.transfers if each.day > company.day and not each.is_rejected]
        if key == 0 and reading == Reading.FINAL:
            transfers.append(self.late)
        held = defaultdict(int, company.holders)
        for each in transfers if reading > Reading.HASTY else []:
            held[each.seller] -= each.share
            held[each.buyer] += each.share
        return {holder: share for holder, share in held.items() if share}

    def _company(self, rng: Random, key: int, name: str) -> Company:
        count = self.dials.items
        parents = range(key + 1, min(count, 2 * key + 9))
        size = rng.randint(4, 5) if key == 0 else rng.randint(2, 4)
        firms = min(len(parents), sum(rng.random() < 0.95 - 1.1 * key / count for _ in range(size)))
        holders = [*rng.sample(parents, firms), *rng.sample(range(count, count + len(self.people)), size - firms)]
        cuts = [0, *sorted(rng.sample(range(10, 100, 10), size - 1)), 100]
        shares = {holder: high - low for holder, (low, high) in zip(holders, pairwise(cuts), strict=True)}
        sellers, day = rng.sample(holders, min(size, rng.randint(0, self.dials.changes))), rng.randint(6, 14)
        days = sorted(rng.sample([each for each in range(1, 29) if each != day], len(sellers)))
        transfers = []
        for when, seller in zip(days, sellers, strict=True):
            buyer = rng.choice([each for each in holders if each != seller])
            share = rng.randrange(5, min(shares[seller], shares[buyer] if when < day else 30) + 1, 5)
            transfers.append(Transfer(when, seller, buyer, share, rng.random() < 0.25))
        return Company(name, day, shares, transfers)
