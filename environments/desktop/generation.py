"""Draws the names, dates and wording of a case, from `tasks/words.yaml`."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

from .clock import START

_T = TypeVar("_T")


class Wording(Frozen):
    """The contents of `tasks/words.yaml`."""

    rules: str
    own_files: dict[str, str]
    lists: dict[str, list[str]]
    tasks: dict[str, dict[str, str | list[str]]]
    """Each task's phrases. Where a phrase is a list, one version is drawn."""


@cache
def words() -> Wording:
    """Return the contents of `tasks/words.yaml`."""
    return Wording.model_validate(read_yaml(Path(__file__).parent / "tasks" / "words.yaml").data)


class TaskRandom(Random):
    """A random generator that also draws from the word lists, and from one task's phrases."""

    def __init__(self, seed: int, task: str) -> None:
        super().__init__(seed)
        self._phrases = words().tasks[task]

    def say(self, phrase: str, /, **values: object) -> str:
        """Draw a version of a phrase, filled in with `values`."""
        ways = self._phrases[phrase]
        return (ways if isinstance(ways, str) else self.choice(ways)).format(**values)

    def lines(self, phrase: str, /, **values: object) -> list[str]:
        """Draw a version of a phrase, filled in with `values` and split into lines."""
        return self.say(phrase, **values).splitlines()

    def some(self, kind: str, count: int) -> list[str]:
        """Draw `count` different words from the list `kind`."""
        return self.sample(words().lists[kind], count)

    def one(self, kind: str) -> str:
        """Draw one word from the list `kind`."""
        return self.choice(words().lists[kind])

    def people(self, count: int) -> list[str]:
        """Draw `count` different full names."""
        lists = words().lists
        return self.sample([f"{first} {last}" for first in lists["first_names"] for last in lists["last_names"]], count)

    def codes(self, prefix: str, count: int) -> list[str]:
        """Draw `count` codes, in order. They are close enough to be mistaken for each other."""
        first = self.randrange(1000, 9000)
        return [f"{prefix}{number}" for number in sorted(self.sample(range(first, first + 3 * count), count))]

    def day(self, earliest: int, latest: int) -> date:
        """Draw a date from `earliest` to `latest` days after the desktop's today."""
        return START.date() + timedelta(self.randint(earliest, latest))

    def price(self, least: int, most: int, cents: int = 5) -> float:
        """Draw a price from `least` up to `most`, in steps of `cents`."""
        return self.randrange(least * 100, most * 100, cents) / 100

    def shuffled(self, things: Iterable[_T]) -> list[_T]:
        """Return the things in a random order."""
        listed = list(things)
        return self.sample(listed, len(listed))


def format_day(day: date) -> str:
    """Format a date such as `31 March 2025`."""
    return f"{day.day} {words().lists['months'][day.month - 1]} {day.year}"
