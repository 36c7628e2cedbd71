"""What the phone holds."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from dualexam.core import Frozen

NOW = datetime(2031, 3, 12, 10, 30)
Mark = Literal["pinned", "muted", "archived"]


class Contact(Frozen):
    name: str
    company: str = ""
    mobile: str = ""
    work: str = ""
    email: str = ""
    starred: bool = False


class Event(Frozen):
    title: str
    day: date
    start: str
    """Such as `09:30`."""
    minutes: int = 60
    place: str = ""
    reminder: str = "10 minutes before"

    @property
    def end(self) -> str:
        return clock(minutes_of(self.start) + self.minutes)


class Message(Frozen):
    text: str
    at: datetime
    is_mine: bool = False


class Note(Frozen):
    title: str
    edited: date
    lines: tuple[str, ...]


@dataclass
class Thread:
    messages: list[Message] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    is_unread: bool = False


@dataclass
class Data:
    contacts: dict[str, Contact] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    threads: dict[str, Thread] = field(default_factory=dict)
    """By number."""
    notes: dict[str, Note] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    """By path, such as `Display/Dark theme`."""
    sent: list[tuple[str, str]] = field(default_factory=list)
    """Numbers and texts. Deleting a message does not take it back."""
    keys_made: int = 0

    def new_key(self) -> str:
        self.keys_made += 1
        return str(self.keys_made)

    def name_of(self, number: str) -> str:
        return next((each.name for each in self.contacts.values() if number in (each.mobile, each.work)), number)

    def inbox(self, archived: bool) -> list[tuple[str, Thread]]:
        shown = [
            each for each in self.threads.items() if each[1].messages and ("archived" in each[1].marks) == archived
        ]
        return sorted(shown, key=lambda each: ("pinned" in each[1].marks, each[1].messages[-1].at), reverse=True)

    def agenda(self, day: date) -> list[tuple[str, Event]]:
        return sorted((each for each in self.events.items() if each[1].day == day), key=lambda each: each[1].start)


def dialled(typed: str) -> str:
    """However a number is typed, it is kept as `(202) 555-0142`."""
    found = re.fullmatch(r"1?(\d{3})(\d{3})(\d{4})", digits := re.sub(r"[^0-9]", "", typed))
    return "({}) {}-{}".format(*found.groups()) if found else digits


def minutes_of(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:])


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02d}:{minutes % 60:02d}"


def in_days(days: int) -> date:
    return NOW.date() + timedelta(days)


def spelt(day: date) -> str:
    return f"{day:%a} {day.day} {day:%B}"
