"""Finding the cheapest staff for open shifts, without reading everyone's messages."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Entry, Place, Plan, Reading, UnsuitableError, cheapest, names
from ..messages import CONTACTS, INBOX, Message, PhoneJob, Thread

_Team = tuple[int, ...]


class Shift(NamedTuple):
    """An open shift. A `slot` counts periods of eight hours from Monday at 06:00."""

    role: str
    slot: int


@dataclass(frozen=True)
class Worker:
    """A member of staff, with their rate for each role and the slots that they already work."""

    thread: Thread
    rates: dict[str, int]
    slots: list[int]


class Cover(PhoneJob):
    """`items` shifts are open, there are `choices` workers, and each has sent up to `changes` messages."""

    tabs = {Place("rota"): "Rota", CONTACTS: "Contacts", INBOX: "Messages"}

    def build(self, rng: Random) -> None:
        self.start_inbox(rng)
        roles = rng.sample(names().roles, self.dials.items)
        self.shifts = sorted((Shift(role, rng.randrange(21)) for role in roles), key=lambda shift: shift.slot)
        self.workers = [self._worker(rng, name) for name in names().crowd(rng, self.dials.choices)]
        rng.shuffle(self.workers)
        self.ill = self.threads[rng.choice(self.plan(Reading.EARLY).entries).trip[-1].key]

    def solve(self, reading: Reading) -> Plan:
        """Read the messages of the cheapest team, and choose again, until the cheapest team has all been read."""
        read: list[int] = []
        while True:
            teams = sorted(self._teams(self._options(read, reading), ()))
            if not teams:
                raise UnsuitableError
            unread = dict.fromkeys(
                key for cost, team in teams if cost == teams[0][0] for key in team if key not in read
            )
            if not unread:
                break
            read += unread
        ways = [self.trip_to(worker.thread) for worker in self.workers]
        entries = [Entry(ways[key], (shift.role,)) for key, shift in zip(cheapest(teams)[1], self.shifts, strict=True)]
        facts = len(self.workers) + sum(len(self.workers[key].thread.messages) for key in read)
        return Plan([(CONTACTS,), *(ways[key] for key in read)], entries, facts * len(self.shifts))

    def _teams(self, options: list[dict[int, int]], taken: _Team) -> Iterator[tuple[int, _Team]]:
        if len(taken) == len(options):
            yield sum(costs[key] for costs, key in zip(options, taken, strict=True)), taken
            return
        for key in options[len(taken)]:
            if key not in taken:
                yield from self._teams(options, (*taken, key))

    def _options(self, read: Collection[int], reading: Reading) -> list[dict[int, int]]:
        """Return, for each shift, the hourly cost of each worker who may be able to take it."""
        options: list[dict[int, int]] = [{} for _ in self.shifts]
        for key, worker in enumerate(self.workers):
            if len(worker.slots) >= 5 or (reading == Reading.FINAL and worker.thread is self.ill):
                continue
            heard = worker.thread.messages if key in read and reading > Reading.HASTY else []
            latest = {message.facts: message.kind for message in heard}
            for costs, shift in zip(options, self.shifts, strict=True):
                is_rested = all(abs(slot - shift.slot) >= 3 for slot in worker.slots)
                refuses = latest.get((shift.slot // 3,)) == "busy" or latest.get((shift.role,)) == "lapsed"
                if shift.role in worker.rates and is_rested and not refuses:
                    costs[key] = worker.rates[shift.role] + 4 * (len(worker.slots) == 4)
        return options

    def _worker(self, rng: Random, name: str) -> Worker:
        own = rng.sample(self.shifts, min(len(self.shifts), rng.randint(3, 4)))
        level = rng.randint(13, 20)
        rates = {shift.role: level + rng.randint(0, 7) for shift in own}
        thread = self.add(name, " · ".join(f"{role} €{rate}" for role, rate in sorted(rates.items())))
        slots: list[int] = []
        count = rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 5])
        for slot in rng.sample(range(21), 21):
            if len(slots) < count and all(abs(slot - other) >= 3 for other in slots):
                slots.append(slot)
        is_out: dict[int | str, bool] = {}
        for minute in sorted(rng.sample(range(380, 620), rng.randint(1, self.dials.changes))):
            shift = rng.choice(own)
            about: int | str = shift.role if rng.random() < 0.3 else shift.slot // 3
            is_out[about] = not is_out.get(about)
            kinds = ("renewed", "lapsed") if about == shift.role else ("free", "busy")
            thread.messages.append(Message(minute, kinds[is_out[about]], (about,)))
        return Worker(thread, rates, slots)
