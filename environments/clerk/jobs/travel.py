"""Booking the cheapest round trip that fits several site visits into one day."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Entry, Job, Place, Plan, Reading, UnsuitableError, names

_CHANGE = 10
"""The minutes that it takes to change from one service to another."""
_NOTES = {"weekdays": True, "weekends": False, "not-wednesdays": False, "not-fridays": True}
_NOTES |= {"from-march-17": True, "from-march-24": False}
"""Whether a service with each footnote runs on the day of the trip, Wednesday 19 March."""
_DAY = 19


class Service(NamedTuple):
    """A service between two towns. Times are in minutes after midnight."""

    code: str
    operator: int
    start: str
    end: str
    leaves: int
    arrives: int
    note: str
    fare: int
    seats: int


class Notice(NamedTuple):
    """A delay to a service between two days of March, or its cancellation if `delay` is 0."""

    service: Service
    delay: int
    first: int
    last: int


class Visit(NamedTuple):
    """A stay of `minutes` that must fall within a site's hours."""

    town: str
    minutes: int
    opens: int
    closes: int


class Travel(Job):
    """`items` sites are to be visited, by some of `choices` services, about which there are `changes` notices."""

    parents = {"timetable": "fares", "notices": "fares"}

    def build(self, rng: Random) -> None:
        towns = rng.sample(names().towns, self.dials.items + 2)
        self.home, self.party = towns[0], rng.randint(2, 3)
        self.visits = []
        for town in towns[2:]:
            opens = rng.randrange(420, 660, 30)
            self.visits.append(Visit(town, rng.choice([30, 40, 45, 60]), opens, opens + rng.randrange(450, 660, 30)))
        firms, kinds = rng.sample(names().firms, 4), ("Rail", "Coaches", "Express", "Lines")
        self.tabs = {Place("trip"): "Travel desk"}
        self.tabs |= {Place("fares", key): f"{firm} {kinds[key]}" for key, firm in enumerate(firms)}
        self.letters = [dict(zip(rng.sample(list(_NOTES), len(_NOTES)), "abcdef", strict=True)) for _ in firms]
        self.services = []
        legs = [leg for _ in range(self.dials.items) for leg in self._tour(rng)]
        while len(legs) < self.dials.choices:
            (start, end), leaves = rng.sample(towns, 2), rng.randrange(360, 1260, 5)
            legs.append((start, end, leaves, leaves + rng.randrange(25, 65, 5)))
        numbers = rng.sample(range(100, 1000), len(legs))
        for at, (number, (start, end, leaves, arrives)) in enumerate(zip(numbers, legs, strict=True)):
            note = rng.choice([*_NOTES, *[""] * 14])
            fare, seats = rng.randint(14, 36), rng.choice([1, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 14, 20])
            code = f"{firms[at % 4][0]}{number}"
            self.services.append(Service(code, at % 4, start, end, leaves, arrives, note, fare, seats))
        self.services.sort(key=lambda each: (each.start, each.leaves))
        self.notices: list[Notice] = []
        tempting = self._booked(Reading.HASTY)
        others = [each for each in self.services if each not in tempting]
        for service in sorted(
            [*rng.sample(tempting, 2), *rng.sample(others, self.dials.changes)][: self.dials.changes]
        ):
            days = rng.choice([(17, 21), (19, 19), (10, 19), (19, 28), (12, 18), (20, 26)])
            self.notices.append(Notice(service, rng.choice([0, 15, 25, 40]), *days))
        self.sold_out = rng.choice(self._booked(Reading.EARLY))

    def seats(self, service: Service, reading: Reading) -> int:
        """Return how many seats are left on a service."""
        return 0 if reading == Reading.FINAL and service is self.sold_out else service.seats

    def solve(self, reading: Reading) -> Plan:
        running = self._running(reading)
        towns = {town for each in running for town in (each.start, each.end)} | {self.home}
        departures = {town: [each for each in running if each.start == town] for town in towns}
        sites = {visit.town: (1 << at, visit) for at, visit in enumerate(self.visits)}
        work = 0

        @cache
        def onward(town: str, now: int, seen: int) -> tuple[int, bool, tuple[str, ...]] | None:
            """Return the least fare from here, whether it is tied, and its services."""
            nonlocal work
            if town == self.home and seen == (1 << len(sites)) - 1:
                return 0, False, ()
            ways = []
            for each in departures[town]:
                if each.leaves >= now + _CHANGE:
                    work, visited = work + 1, seen
                    if town in sites:
                        bit, visit = sites[town]
                        visited |= bit * (max(now, visit.opens) + visit.minutes <= min(each.leaves, visit.closes))
                    if rest := onward(each.end, each.arrives, visited):
                        ways.append((each.fare + rest[0], rest[1], (each.code, *rest[2])))
            if not ways:
                return None
            fare, is_tied, codes = min(ways)
            return fare, is_tied or sum(way[0] == fare for way in ways) > 1, codes

        if (best := onward(self.home, 0, 0)) is None or best[1]:
            raise UnsuitableError
        trips = [(Place("fares", key), Place("timetable", key), Place("notices", key)) for key in range(4)]
        entry = Entry((Place("trip"),), (" ".join(best[2]), str(best[0] * self.party)))
        return Plan(trips, [entry], work)

    def _tour(self, rng: Random) -> Iterator[tuple[str, str, int, int]]:
        """Yield the legs of a round trip that leaves time for each visit, though perhaps not within its hours."""
        here, now = self.home, rng.randrange(360, 480, 5)
        for visit in sorted(self.visits, key=lambda visit: visit.closes + rng.randint(0, 300)):
            arrives = now + rng.randrange(25, 55, 5)
            yield here, visit.town, now, arrives
            here, now = visit.town, max(arrives, visit.opens) + visit.minutes + rng.randrange(0, 25, 5)
        yield here, self.home, now, now + rng.randrange(25, 55, 5)

    def _running(self, reading: Reading) -> Sequence[Service]:
        """Return the services that the party can take, at their true times."""
        notices = self.notices if reading > Reading.HASTY else []
        delays = {each.service: each.delay for each in notices if each.first <= _DAY <= each.last}
        return [
            each._replace(leaves=each.leaves + delays.get(each, 0), arrives=each.arrives + delays.get(each, 0))
            for each in self.services
            if _NOTES.get(each.note, True) and self.seats(each, reading) >= self.party and delays.get(each) != 0
        ]

    def _booked(self, reading: Reading) -> list[Service]:
        codes = self.plan(reading).entries[0].values[0].split()
        return [each for each in self.services if each.code in codes]
