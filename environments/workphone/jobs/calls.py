"""Ordering a day's service calls so that every time window is met with the least driving."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from random import Random

from ..._shared.jobs import Place, Plan, Reading, UnsuitableError, names, tokens
from ..messages import CONTACTS, INBOX, Message, PhoneJob, Thread

_Corner = tuple[int, int]
_ACROSS, _DOWN, _RIVER = 8, 11, 5
"""The size of the street grid, and the row just north of the river."""
_BLOCK, _START = 3, 660
"""The minutes that one block takes, and the time at which the van leaves."""


@dataclass(frozen=True)
class Call:
    """A call as the calendar has it, and the true window for arriving."""

    letter: str
    thread: Thread
    corner: _Corner
    minutes: int
    booked: tuple[int, int]
    window: tuple[int, int]


class Calls(PhoneJob):
    """There are `items` calls with windows of about `choices` minutes, and `changes` customers have written."""

    tabs = {Place("calendar"): "Calendar", Place("streets"): "Map", CONTACTS: "Contacts", INBOX: "Messages"}
    across, down, river = _ACROSS, _DOWN, _RIVER

    def build(self, rng: Random) -> None:
        self.start_inbox(rng)
        count = self.dials.items
        crowd = names().crowd(rng, count + 5)
        self.add_office(rng, crowd)
        self.bridges = [rng.randint(0, 1), rng.randint(3, 4), rng.randint(6, 7)]
        self.depot, *corners = rng.sample(list(product(range(_ACROSS), range(_DOWN))), count + 1)
        writers = rng.sample(range(count), min(count, self.dials.changes))
        self.calls = []
        now, here = _START, self.depot
        for at, (letter, corner) in enumerate(zip(rng.sample("ABCEFGHJKLMN"[:count], count), corners, strict=True)):
            now, minutes = now + max(self._drive(here, corner, x) for x in self.bridges), rng.choice([10, 15, 20, 25])
            opens = max(_START, (now - rng.randint(0, self.dials.choices)) // 5 * 5)
            booked = window = opens, opens + self.dials.choices + 5
            thread = self.add(crowd[5 + at], "customer")
            if at in writers:
                booked = self._write(rng, thread, window)
            self.calls.append(Call(letter, thread, corner, minutes, booked, window))
            now, here = now + minutes, corner
        self.add(crowd[4], "customer").messages.append(Message(505, "until", (_START + 60,)))
        self.calls.sort(key=lambda call: call.letter)
        corner_of = {call.letter: call.corner for call in self.calls}
        order = self.plan(Reading.EARLY).entries[0].values[0].split()
        legs = list(pairwise([self.depot, *map(corner_of.__getitem__, order), self.depot]))
        detours = {x: sum(self._drive(*leg, x) - self._drive(*leg, None) for leg in legs) for x in self.bridges}
        self.closed = max(detours, key=detours.__getitem__)
        if detours[self.closed] < 4 * _BLOCK:
            raise UnsuitableError

    def _drive(self, start: _Corner, end: _Corner, closed: int | None) -> int:
        """Return the minutes of the shortest drive between two corners, without the bridge in the column `closed`."""
        across = abs(start[0] - end[0])
        if (start[1] <= _RIVER) != (end[1] <= _RIVER):
            usable = [x for x in self.bridges if x != closed]
            across = min(abs(start[0] - x) + abs(x - end[0]) for x in usable)
        return _BLOCK * (across + abs(start[1] - end[1]))

    def solve(self, reading: Reading) -> Plan:
        """Extend partial rounds one call at a time, keeping those that no other beats in both driving and time."""
        corners = [*(call.corner for call in self.calls), self.depot]
        closed = self.closed if reading == Reading.FINAL else None
        drives = [[self._drive(start, end, closed) for end in corners] for start in corners]
        windows = [call.window if reading > Reading.HASTY else call.booked for call in self.calls]
        rounds: dict[tuple[int, int], list[tuple[int, int, str]]] = {(0, -1): [(0, _START, "")]}
        work = 0
        for _ in self.calls:
            longer: dict[tuple[int, int], list[tuple[int, int, str]]] = {}
            for (made, last), ways in rounds.items():
                left = [key for key in range(len(windows)) if not made >> key & 1]
                deadline, soonest = min(windows[key][1] for key in left), 10**6
                for driven, now, order in sorted(ways):
                    if now >= soonest or now > deadline:
                        continue
                    soonest, work = now, work + 1
                    for key in left:
                        call, leg = self.calls[key], drives[last][key]
                        if now + leg <= windows[key][1]:
                            way = driven + leg, max(now + leg, windows[key][0]) + call.minutes, order + call.letter
                            longer.setdefault((made | 1 << key, key), []).append(way)
            rounds = longer
        if not rounds:
            raise UnsuitableError
        _, order = min((way[0] + drives[last][-1], way[2]) for (_, last), ways in rounds.items() for way in ways)
        trips = [self.trip_to(call.thread) for call in self.calls if call.thread.messages]
        return Plan([(Place("streets"),), *trips, *self.office_trips()], self.report(" ".join(order)), work)

    def meaning(self, values: Sequence[str]) -> str:
        """Return the driving time of a round that meets every window, so that equally short rounds are equal."""
        order, calls = "".join(tokens(values[0])).upper(), {call.letter: call for call in self.calls}
        if sorted(order) != sorted(calls):
            return "not a round"
        now, driven, here = _START, 0, self.depot
        for call in map(calls.__getitem__, order):
            leg = self._drive(here, call.corner, self.closed)
            if now + leg > call.window[1]:
                return f"late at {call.letter}"
            now, driven, here = max(now + leg, call.window[0]) + call.minutes, driven + leg, call.corner
        return f"{driven + self._drive(here, self.depot, self.closed)} minutes of driving"

    @staticmethod
    def _write(rng: Random, thread: Thread, window: tuple[int, int]) -> tuple[int, int]:
        """Give a customer the messages that lead to `window`, and return the wider window that was booked."""
        side, more = rng.randrange(2), rng.randrange(45, 120, 15)
        kind, times = ("from", "until")[side], sorted(rng.sample(range(430, 620), 2))
        booked = (max(_START, window[0] - more), window[1]) if side == 0 else (window[0], window[1] + more)
        first = Message(times[0], kind, (window[side] + rng.choice([20, 35]) * (1 - 2 * side),))
        last = Message(times[1], "as-booked") if booked == window else Message(times[1], kind, (window[side],))
        tomorrow = Message(times[1], "next-week", (window[0] + 30,))
        thread.messages = rng.choice([[first, last], [last._replace(minute=times[0]), tomorrow]])
        return booked
