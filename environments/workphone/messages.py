"""The conversations on the phone, and the base class of jobs that end in text messages."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from .._shared.jobs import Entry, Job, Place, Trip

INBOX, CONTACTS = Place("inbox"), Place("contacts")


class Message(NamedTuple):
    """A received message. The job's template words it from its `kind` and `facts`."""

    minute: int
    kind: str
    facts: tuple[int | str, ...] = ()


@dataclass
class Thread:
    """A conversation with one number. Contacts shows its `label`."""

    name: str
    label: str
    number: int
    """The last four digits."""
    messages: list[Message] = field(default_factory=list)


class PhoneJob(Job):
    """A job on the phone. The subclass's `build` calls `start_inbox` first."""

    parents = {"thread": "inbox", "picture": "photos"}

    def start_inbox(self, rng: Random) -> None:
        """Start with no conversations."""
        self.threads: list[Thread] = []
        self._numbers = rng.sample(range(1000, 10000), 20)

    def add(self, name: str, label: str) -> Thread:
        """Add a conversation, and return it."""
        self.threads.append(Thread(name, label, self._numbers[len(self.threads)]))
        return self.threads[-1]

    def add_office(self, rng: Random, people: list[str]) -> None:
        """Add a manager who names a deputy, and three numbers that could be taken for the deputy's.

        `people` holds a pair of look-alikes, and then the manager's name.
        """
        deputy, alike, manager = people[:3]
        lines = rng.sample(["desk", "mobile"], 2)
        self.manager = self.add(manager, "manager")
        self.deputy = self.add(deputy, lines[0])
        self.add(deputy, lines[1])
        self.add(alike, lines[0])
        first = Message(400, "deputy", rng.choice([(alike, lines[0]), (deputy, lines[1])]))
        self.manager.messages = [first, Message(425, "other-deputy", (deputy, lines[0]))]

    def trip_to(self, thread: Thread) -> Trip:
        """Return the way to a conversation."""
        return INBOX, Place("thread", self.threads.index(thread))

    def office_trips(self) -> list[Trip]:
        """Return what has to be read to know whom to report to."""
        return [(CONTACTS,), self.trip_to(self.manager)]

    def report(self, text: str) -> list[Entry]:
        """Return the one message to the manager's deputy."""
        return [Entry(self.trip_to(self.deputy), (text,))]
