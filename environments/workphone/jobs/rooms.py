"""Giving every booking of a nearly full guest house a room that suits it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Place, Plan, Reading, UnsuitableError, names, tokens
from ..messages import CONTACTS, INBOX, Message, PhoneJob, Thread

_FEATURES = ("dog", "no stairs", "bath", "desk")
_FIRST = 17
_MOST_BOOKINGS = 26


class Room(NamedTuple):
    """A room, with its number of beds and what it offers."""

    number: int
    beds: int
    features: frozenset[str]


@dataclass(frozen=True)
class Stay:
    """What a booking needs. Days are of March, and the room is free again on the day that the guests leave."""

    arrives: int
    leaves: int
    guests: int
    needs: frozenset[str]

    def fits(self, room: Room) -> bool:
        """Return whether a room has the beds and everything else that is needed."""
        return self.guests <= room.beds and self.needs <= room.features

    def overlaps(self, other: "Stay") -> bool:
        """Return whether two stays share a night."""
        return self.arrives < other.leaves and other.arrives < self.leaves


class Booking(NamedTuple):
    """A booking, with its stay for each `Reading`."""

    letter: str
    name: str
    stays: tuple[Stay, Stay, Stay]


class Rooms(PhoneJob):
    """There are `items` rooms for `choices` nights, and `changes` guests have written."""

    tabs = {Place("bookings"): "Bookings", Place("rooms"): "Rooms", CONTACTS: "Contacts", INBOX: "Messages"}

    def build(self, rng: Random) -> None:
        self.start_inbox(rng)
        self.rooms = [
            Room(number, rng.randint(2, 4), frozenset(rng.sample(_FEATURES, rng.choice([2, 3, 3]))))
            for number in range(1, self.dials.items + 1)
        ]
        stays = [stay for room in self.rooms for stay in self._fill(rng, room)]
        if not self.dials.changes < len(stays) <= _MOST_BOOKINGS:
            raise UnsuitableError
        rng.shuffle(stays)
        crowd = names().crowd(rng, 4 + len(stays))
        self.add_office(rng, crowd)
        self.writers: list[Thread] = []
        self.bookings = []
        for at, (name, stay) in enumerate(zip(rng.sample(crowd[4:], len(stays)), stays, strict=True)):
            booked = early = stay
            if at == 0:
                booked, self.late = self._change(rng, stay)
                early, self.caller = booked, name
            elif at <= self.dials.changes:
                self.writers.append(self.add(name, "guest"))
                booked, change = self._change(rng, stay)
                self.writers[-1].messages = [change]
                if spare := [each for each in _FEATURES if each not in stay.needs]:
                    wish = rng.choice(spare)
                    self.writers[-1].messages = [Message(440, "needs", (wish,)), change, Message(600, "drops", (wish,))]
            self.bookings.append(Booking("", name, (booked, early, stay)))
        self.bookings.sort(key=lambda booking: (booking.stays[0].arrives, booking.name))
        self.bookings = [each._replace(letter=chr(ord("A") + at)) for at, each in enumerate(self.bookings)]

    def solve(self, reading: Reading) -> Plan:
        """Search depth first, always placing the booking that has the fewest rooms left."""
        stays, work = [booking.stays[reading] for booking in self.bookings], 0
        most = 2 * self.dials.search + 100
        clashes = [{key for key, other in enumerate(stays) if stay.overlaps(other)} for stay in stays]

        def place(options: dict[int, list[int]]) -> dict[int, int] | None:
            nonlocal work
            if not options:
                return {}
            if (work := work + 1) > most:
                raise UnsuitableError
            key = min(options, key=lambda key: len(options[key]))
            for room in options[key]:
                rest = {
                    other: [each for each in rooms if each != room] if other in clashes[key] else rooms
                    for other, rooms in options.items()
                    if other != key
                }
                if (found := place(rest)) is not None:
                    return {key: room, **found}
            return None

        given = place({key: [room.number for room in self.rooms if stay.fits(room)] for key, stay in enumerate(stays)})
        if given is None:
            raise UnsuitableError
        text = " ".join(f"{booking.letter}{given[key]}" for key, booking in enumerate(self.bookings))
        trips = [(Place("rooms"),), *map(self.trip_to, self.writers), *self.office_trips()]
        return Plan(trips, self.report(text), work)

    def meaning(self, values: Sequence[str]) -> str:
        """Return the first fault of an allocation, or that it has none, so that all sound allocations are equal."""
        pairs, rooms = sorted(tokens(values[0].replace(":", ""))), {str(room.number): room for room in self.rooms}
        if [pair[0].upper() for pair in pairs] != [booking.letter for booking in self.bookings]:
            return "not an allocation"
        placed: list[tuple[Room, Stay]] = []
        for pair, booking in zip(pairs, self.bookings, strict=True):
            room, stay = rooms.get(pair[1:]), booking.stays[Reading.FINAL]
            if room is None or not stay.fits(room):
                return f"{booking.letter} has an unsuitable room"
            if any(taken == room and stay.overlaps(other) for taken, other in placed):
                return f"{booking.letter} has an occupied room"
            placed.append((room, stay))
        return "every booking has a room"

    def _fill(self, rng: Random, room: Room) -> list[Stay]:
        """Return stays that suit a room and fill it for every night."""
        stays, day, end = [], _FIRST, _FIRST + self.dials.choices
        while day < end:
            leaves = min(end, day + rng.randint(2, 5))
            needs = frozenset(rng.sample(sorted(room.features), rng.choice([0, 1, 1, 1, 2])))
            stays.append(Stay(day, leaves, rng.randint(1, room.beds), needs))
            day = leaves
        return stays

    @staticmethod
    def _change(rng: Random, stay: Stay) -> tuple[Stay, Message]:
        """Return a stay as it was first booked, and the message that turns it into `stay`."""
        ways = [
            (replace(stay, needs=stay.needs - {need}), Message(520, "needs", (need,))) for need in sorted(stay.needs)
        ]
        if stay.guests > 1:
            ways.append((replace(stay, guests=stay.guests - 1), Message(490, "one-more")))
        if stay.leaves - stay.arrives > 1:
            ways.append((replace(stay, leaves=stay.leaves - 1), Message(545, "longer")))
            ways.append((replace(stay, arrives=stay.arrives + 1), Message(560, "earlier")))
        if not ways:
            raise UnsuitableError
        return rng.choice(ways)
