"""Draws names, dates and wording from `words.yaml`."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

from dualexam.core import Frozen
from dualexam.core.yamlfile import read_yaml

from ..clock import START

_T = TypeVar("_T")


class Words(Frozen):
    rules: str
    own_files: dict[str, str]
    lists: dict[str, list[str]]
    tasks: dict[str, dict[str, str | list[str]]]
    """Each task's phrases. Of a list, one is drawn."""


@cache
def words() -> Words:
    return Words.model_validate(read_yaml(Path(__file__).with_name("words.yaml")).data)


class Dice(Random):
    def __init__(self, seed: int, task: str) -> None:
        super().__init__(seed)
        self._phrases = words().tasks[task]

    def say(self, phrase: str, /, **values: object) -> str:
        ways = self._phrases[phrase]
        return (ways if isinstance(ways, str) else self.choice(ways)).format(**values)

    def lines(self, phrase: str, /, **values: object) -> list[str]:
        return self.say(phrase, **values).splitlines()

    def some(self, kind: str, count: int) -> list[str]:
        return self.sample(words().lists[kind], count)

    def one(self, kind: str) -> str:
        return self.choice(words().lists[kind])

    def people(self, count: int) -> list[str]:
        lists = words().lists
        return self.sample([f"{first} {last}" for first in lists["first_names"] for last in lists["last_names"]], count)

    def codes(self, prefix: str, count: int) -> list[str]:
        """In order, and close enough to be mistaken for each other."""
        first = self.randrange(1000, 9000)
        return [f"{prefix}{number}" for number in sorted(self.sample(range(first, first + 3 * count), count))]

    def day(self, earliest: int, latest: int) -> date:
        """In days from the desktop's today."""
        return START.date() + timedelta(self.randint(earliest, latest))

    def price(self, least: int, most: int, cents: int = 5) -> float:
        return self.randrange(least * 100, most * 100, cents) / 100

    def shuffled(self, things: Iterable[_T]) -> list[_T]:
        listed = list(things)
        return self.sample(listed, len(listed))


def spelt(day: date) -> str:
    return f"{day.day} {words().lists['months'][day.month - 1]} {day.year}"
