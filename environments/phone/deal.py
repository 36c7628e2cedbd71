"""Fills a phone from a seed, and lets a task add its own people, messages and events."""

from collections.abc import Sequence
from datetime import timedelta
from string import Template
from typing import Any, TypeVar

import numpy as np

from .content import content, options_at, setting_paths
from .data import NOW, Contact, Data, Event, Message, Note, Thread, clock, in_days

T = TypeVar("T")


class Deal:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self.life, self.data = rng, content("life"), Data()
        self._firsts: list[str] = self.shuffled(self.life["first"])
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
        return int(self._rng.integers(least, most + 1))

    def one(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return [items[index] for index in self._rng.permutation(len(items))]

    def number(self) -> str:
        return self._numbers.pop()

    def say(self, wording: str | list[str], **facts: object) -> str:
        """A list has other ways to say the same."""
        return Template(wording if isinstance(wording, str) else self.one(wording)).substitute(facts)

    def person(self, name: str = "", **fields: Any) -> str:
        """Gives the card's key. Unless a name is given, nobody else has the first name."""
        name = name or f"{self._firsts.pop()} {self.one(list(self.life['last']))}"
        usual = {
            "company": self.one([*self.life["companies"], *[""] * 8]),
            "mobile": self.number(),
            "email": f"{name.lower().replace(' ', self.one('._'))}@{self.one(self.life['domains'])}",
        }
        self.data.contacts[key := self.data.new_key()] = Contact(name=name, **usual | fields)
        return key

    def look_alike(self, key: str, **fields: Any) -> str:
        first, last = self.data.contacts[key].name.split()
        return self.person(f"{first} {self.life['last'][last]}", **fields)

    def chat(self, number: str, lines: Sequence[str], hours_ago: int, padding: int = 1) -> None:
        """Lines that begin with `> ` are ours. Small talk comes between them, but never parts a reply from its cue."""
        chatter = self.shuffled(self.life["chatter"])
        padded = [*chatter.pop()] if padding else []
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            padded.append(line)
            if not following.startswith("> ") and not (line.startswith("> ") and line.endswith("?")):
                padded += [each for _ in range(padding) for each in chatter.pop()]
        at, messages = NOW - timedelta(hours=hours_ago), []
        for line in reversed(padded):
            at -= timedelta(minutes=self.between(3, 200))
            at -= timedelta(hours=9 * (at.hour < 7))
            messages.append(Message(text=line.removeprefix("> "), at=at, is_mine=line.startswith("> ")))
        self.data.threads[number] = Thread(messages[::-1], is_unread=hours_ago < 24 and not messages[0].is_mine)

    def event(self, event: Event) -> str:
        self.data.events[key := self.data.new_key()] = event
        return key

    def routine(self, days: int, start: int, minutes: int) -> None:
        taken = {event.title for _, event in self.data.agenda(in_days(days))}
        title, place = (
            self.one([each for each in self.life["events"] if each not in taken]),
            self.one(self.life["places"]),
        )
        self.event(Event(title=title, day=in_days(days), start=clock(start), minutes=minutes, place=place))

    def clear(self, days: int) -> None:
        for key, _ in self.data.agenda(in_days(days)):
            del self.data.events[key]

    def note(self, title: str, lines: Sequence[str], days_ago: int) -> str:
        self.data.notes[key := self.data.new_key()] = Note(title=title, edited=in_days(-days_ago), lines=tuple(lines))
        return key
