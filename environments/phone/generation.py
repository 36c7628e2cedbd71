"""Fills a phone from a seed."""

from collections.abc import Sequence
from datetime import timedelta
from string import Template
from typing import Any, TypeVar

import numpy as np

from .content import content, options_at, setting_paths
from .data import NOW, CalendarEvent, Contact, Note, PhoneData, TextMessage, Thread, format_time, in_days

T = TypeVar("T")


class PhoneBuilder:
    """Draws a phone's everyday contents, and lets a task add its own people, messages and events to `data`."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self.life, self.data = rng, content("life"), PhoneData()
        self._first_names: list[str] = self.shuffled(self.life["first"])
        self._numbers = self.shuffled([f"({area}) 555-01{end:02d}" for area in (202, 312) for end in range(100)])
        self.data.settings = {path: self.one(options_at(path)) for path in setting_paths()}
        for title, lines in self.life["notes"].items():
            self.note(title, lines, self.between(1, 60))
        for index in range(30):
            contact = self.data.contacts[self.person(**{"work": self.number()} if index % 5 == 0 else {})]
            if index < 14:
                self.chat(contact.mobile, [], hours_ago=self.between(1, 240))
        for days in range(-9, 20):
            for hour in self.shuffled([8, 11, 14, 17])[: self.between(0, 2)]:
                self.routine(days, 60 * hour, 60)

    def between(self, least: int, most: int) -> int:
        """Draw a whole number from `least` to `most`, including both."""
        return int(self._rng.integers(least, most + 1))

    def one(self, options: Sequence[T]) -> T:
        """Draw one of the options."""
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return the items in a random order."""
        return [items[index] for index in self._rng.permutation(len(items))]

    def number(self) -> str:
        """Return a phone number that nobody has yet."""
        return self._numbers.pop()

    def say(self, wording: str | list[str], **facts: object) -> str:
        """Fill in a template with `facts`. A list holds several versions of the template, and one is drawn."""
        return Template(wording if isinstance(wording, str) else self.one(wording)).substitute(facts)

    def person(self, name: str = "", **fields: Any) -> str:
        """Add a contact and return its key. Unless `name` is given, nobody else has the same first name."""
        name = name or f"{self._first_names.pop()} {self.one(list(self.life['last']))}"
        usual = {
            "company": self.one([*self.life["companies"], *[""] * 8]),
            "mobile": self.number(),
            "email": f"{name.lower().replace(' ', self.one('._'))}@{self.one(self.life['domains'])}",
        }
        self.data.contacts[key := self.data.new_key()] = Contact(name=name, **usual | fields)
        return key

    def look_alike(self, key: str, **fields: Any) -> str:
        """Add a contact whose name is easily mistaken for that of the contact `key`, and return its key."""
        first, last = self.data.contacts[key].name.split()
        return self.person(f"{first} {self.life['last'][last]}", **fields)

    def chat(self, number: str, lines: Sequence[str], hours_ago: int, padding: int = 1) -> None:
        """Add a conversation. Lines that begin with `> ` are the user's own.

        Small talk is put between the lines, but never between a reply and the line that it answers.
        """
        chatter = self.shuffled(self.life["chatter"])
        padded = [*chatter.pop()] if padding else []
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            padded.append(line)
            if not following.startswith("> ") and not (line.startswith("> ") and line.endswith("?")):
                padded += [each for _ in range(padding) for each in chatter.pop()]
        at, messages = NOW - timedelta(hours=hours_ago), []
        for line in reversed(padded):
            at -= timedelta(minutes=self.between(3, 200))
            if at.hour < 7:  # Nobody writes at night.
                at -= timedelta(hours=9)
            messages.append(TextMessage(text=line.removeprefix("> "), at=at, is_mine=line.startswith("> ")))
        self.data.threads[number] = Thread(messages[::-1], is_unread=hours_ago < 24 and not messages[0].is_mine)

    def event(self, event: CalendarEvent) -> str:
        """Add an event, and return its key."""
        self.data.events[key := self.data.new_key()] = event
        return key

    def routine(self, days: int, start: int, minutes: int) -> None:
        """Add an everyday event, `days` from now and `start` minutes after midnight."""
        taken = {event.title for _, event in self.data.agenda(in_days(days))}
        title, place = (
            self.one([each for each in self.life["events"] if each not in taken]),
            self.one(self.life["places"]),
        )
        self.event(
            CalendarEvent(title=title, day=in_days(days), start=format_time(start), minutes=minutes, place=place)
        )

    def clear(self, days: int) -> None:
        """Delete the events of the day that is `days` from now."""
        for key, _ in self.data.agenda(in_days(days)):
            del self.data.events[key]

    def note(self, title: str, lines: Sequence[str], days_ago: int) -> str:
        """Add a note, and return its key."""
        self.data.notes[key := self.data.new_key()] = Note(title=title, edited=in_days(-days_ago), lines=tuple(lines))
        return key
