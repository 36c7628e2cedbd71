"""The base class of jobs, which draws a world that fits the dials and compares submissions."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from random import Random
from typing import ClassVar, Self, TypeVar

from .types import Dials, Entry, Place, Plan, Reading, Trip, UnsuitableError

NEWS = Place("news")
_T = TypeVar("_T")
_ATTEMPTS = 20_000
_LETTERS = "acdefhjkmnprtuvwxy"


def tokens(text: str) -> list[str]:
    """Split typed text into words in lower case. An address becomes its last part, and `12.00` becomes `12`."""
    text = re.sub(r"\s*:\s*", ":", re.sub(r"[^\s,;]*\.test/", "", text.lower()))
    words = re.findall(r"\w+(?:[.:-]\w+)*", re.sub(r"\b(\d{1,3}),(\d{3})\b", r"\1\2", text))
    return [f"{Decimal(word).normalize():f}" if re.fullmatch(r"\d+(\.\d+)?", word) else word for word in words]


def cheapest(options: Iterable[tuple[int, _T]]) -> tuple[int, _T]:
    """Return the cost and value of the cheapest option. Raise `UnsuitableError` if there is none, or two tie."""
    best = sorted(options, key=lambda option: option[0])[:2]
    if not best or (len(best) == 2 and best[0][0] == best[1][0]):
        raise UnsuitableError
    return best[0]


class Job(ABC):
    """One piece of work. Its pages, its `briefing` and its `news` are macros in the template that has its name."""

    tabs: dict[Place, str]
    """The sites or apps that can be reached from every page, with their names."""
    parents: ClassVar[dict[str, str]] = {}
    """For each view that is not a tab, the view of the tab that it belongs to."""

    def __init__(self, rng: Random, dials: Dials) -> None:
        self.dials, self.has_news = dials, False
        self._salt = rng.getrandbits(64)
        self._plans: dict[Reading, Plan] = {}
        self.build(rng)

    @classmethod
    def draw(cls, rng: Random, dials: Dials) -> Self:
        """Return a job that fits the dials, and that is failed by overlooking the corrections or the news."""
        for _ in range(_ATTEMPTS):
            try:
                job = cls(rng, dials)
                if job._is_suitable():
                    return job
            except UnsuitableError:
                continue
        raise ValueError(f"no {cls.__name__.lower()} job fits these settings: widen `route` or lower `search`")

    @abstractmethod
    def build(self, rng: Random) -> None:
        """Draw the world and its news. Raise `UnsuitableError` to have another drawn."""

    @abstractmethod
    def solve(self, reading: Reading) -> Plan:
        """Work out the job from what is shown. Raise `UnsuitableError` if it has no clear answer."""

    def plan(self, reading: Reading) -> Plan:
        """Return the result of `solve`, which is worked out only once."""
        if reading not in self._plans:
            self._plans[reading] = self.solve(reading)
        return self._plans[reading]

    @property
    def reading(self) -> Reading:
        """The facts that the pages show now."""
        return Reading.FINAL if self.has_news else Reading.EARLY

    def follow(self, place: Place) -> Place:
        """Return the page that a link leads to. Override it for links that change a setting, such as a filter."""
        return place

    def tab_of(self, place: Place) -> Place | None:
        """Return the tab that a page belongs to, or None for the news."""
        view = self.parents.get(place.view, place.view)
        same = [tab for tab in self.tabs if tab.view == view]
        return next((tab for tab in same if tab.key == place.key), same[0] if same else None)

    def code(self, place: Place) -> str:
        """Return the last part of a page's address, which cannot be guessed."""
        digest = hashlib.sha256(f"{self._salt} {place.view} {place.key}".encode()).digest()
        return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:8])

    def meaning(self, values: Sequence[str]) -> str:
        """Return what a form's fields say. By default the order of the words in a field does not matter."""
        return " | ".join(" ".join(sorted(tokens(value))) for value in values)

    def record(self, place: Place, values: Sequence[str]) -> str:
        """Return a submission as it appears in the state."""
        return f"{place.view} {place.key}: {self.meaning(values)}"

    def records(self, reading: Reading) -> tuple[str, ...]:
        """Return the sorted records that a solution leaves."""
        return tuple(sorted(self.record(entry.trip[-1], entry.values) for entry in self.plan(reading).entries))

    def moves(self, first: Reading = Reading.EARLY, then: Reading = Reading.FINAL) -> Iterator[Place | Entry]:
        """Yield each link to follow and each form to fill, for one solution up to the news and another after it."""
        before, after = self.plan(first), self.plan(then)
        unread = [trip for trip in after.trips if trip not in before.trips]
        parts: list[Sequence[Trip | Entry]] = [[*before.trips, before.entries[0]], [*unread, *after.entries]]
        for here, part in zip((next(iter(self.tabs)), NEWS), parts, strict=True):
            for each in part:
                trip = each.trip if isinstance(each, Entry) else each
                if (tab := self.tab_of(trip[0])) and tab not in (trip[0], self.tab_of(here)):
                    yield tab
                yield from trip[trip.index(here) + 1 :] if here in trip else trip
                here = trip[-1]
                if isinstance(each, Entry):
                    yield each

    def _is_suitable(self) -> bool:
        least, most = self.dials.route
        if not least <= len(list(self.moves())) + 1 <= most or self.plan(Reading.FINAL).work < self.dials.search:
            return False
        wanted = self.records(Reading.FINAL)
        return wanted != self.records(Reading.EARLY) and wanted != self.records(Reading.HASTY)
