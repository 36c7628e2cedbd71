"""The records that the phone holds, and the formats of their times and numbers."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from dualexam.core import Frozen

NOW = datetime(2031, 3, 12, 10, 30)
ThreadMark = Literal["pinned", "muted", "archived"]


class Contact(Frozen):
    """A contact card."""

    name: str
    company: str = ""
    mobile: str = ""
    work: str = ""
    email: str = ""
    starred: bool = False


class CalendarEvent(Frozen):
    """An event in the calendar."""

    title: str
    day: date
    start: str
    """The time of day, such as `09:30`."""
    minutes: int = 60
    place: str = ""
    reminder: str = "10 minutes before"

    @property
    def end(self) -> str:
        """The time of day at which it ends."""
        return format_time(minutes_of(self.start) + self.minutes)


class TextMessage(Frozen):
    """One text message."""

    text: str
    at: datetime
    is_mine: bool = False


class Note(Frozen):
    """A note in the notes app."""

    title: str
    edited: date
    lines: tuple[str, ...]


@dataclass
class Thread:
    """The conversation with one number."""

    messages: list[TextMessage] = field(default_factory=list)
    marks: set[ThreadMark] = field(default_factory=set)
    is_unread: bool = False


@dataclass
class PhoneData:
    """Everything that is stored on the phone."""

    contacts: dict[str, Contact] = field(default_factory=dict)
    events: dict[str, CalendarEvent] = field(default_factory=dict)
    threads: dict[str, Thread] = field(default_factory=dict)
    """The conversations, by phone number."""
    notes: dict[str, Note] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    """The values of the settings, by path, such as `Display/Dark theme`."""
    sent: list[tuple[str, str]] = field(default_factory=list)
    """The number and text of each message that was sent. Deleting a message does not remove it from here."""
    keys_made: int = 0

    def new_key(self) -> str:
        """Return a key that no record has yet."""
        self.keys_made += 1
        return str(self.keys_made)

    def name_of(self, number: str) -> str:
        """Return the name of the contact who has this number, or the number itself if there is none."""
        return next((each.name for each in self.contacts.values() if number in (each.mobile, each.work)), number)

    def inbox(self, archived: bool) -> list[tuple[str, Thread]]:
        """Return the archived conversations, or the others, with pinned ones first and then the newest."""
        shown = [
            each for each in self.threads.items() if each[1].messages and ("archived" in each[1].marks) == archived
        ]
        return sorted(shown, key=lambda each: ("pinned" in each[1].marks, each[1].messages[-1].at), reverse=True)

    def agenda(self, day: date) -> list[tuple[str, CalendarEvent]]:
        """Return the events of a day, with their keys, in order of time."""
        return sorted((each for each in self.events.items() if each[1].day == day), key=lambda each: each[1].start)


def normalise_number(typed: str) -> str:
    """Return a typed number in the form `(202) 555-0142`, or just its digits if it does not fit that form."""
    found = re.fullmatch(r"1?(\d{3})(\d{3})(\d{4})", digits := re.sub(r"[^0-9]", "", typed))
    return "({}) {}-{}".format(*found.groups()) if found else digits


def minutes_of(time: str) -> int:
    """Convert a time such as `09:30` to minutes after midnight."""
    return 60 * int(time[:2]) + int(time[3:])


def format_time(minutes: int) -> str:
    """Convert minutes after midnight to a time such as `09:30`."""
    return f"{minutes // 60 % 24:02d}:{minutes % 60:02d}"


def in_days(days: int) -> date:
    """Return the date that is `days` after the phone's today."""
    return NOW.date() + timedelta(days)


def format_day(day: date) -> str:
    """Format a date such as `Wed 12 March`."""
    return f"{day:%a} {day.day} {day:%B}"
