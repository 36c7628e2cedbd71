"""Congestion: each road takes a fixed time, and more for each driver on it."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator

from dualexam.core import Action
from dualexam.core.errors import unknown

from .._shared.games import Game, Standing, Table, View, seats_of

DAYS = 10
Roads = dict[str, tuple[int, int]]


class Initial(Table):
    roads: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = Field(
        default={"highway": (30, 0), "lane": (2, 4)}, description="About how many minutes, and more for each driver."
    )
    routes: dict[str, tuple[str, ...]] = Field(default={"highway": ("highway",), "lane": ("lane",)}, max_length=5)
    drivers: int = Field(default=8, ge=2, le=12)
    strangers: int = Field(default=0, ge=0, le=8, description="Fixed players, besides the drivers.")
    roadworks: bool = False
    allowance: int = Field(default=120, description="A trip earns this, less its minutes.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(self.drivers)

    @model_validator(mode="after")
    def _known_roads(self) -> Self:
        if strange := [road for roads in self.routes.values() for road in roads if road not in self.roads]:
            raise ValueError(unknown("road", strange[0], self.roads))
        return self


class State(Standing):
    minutes: float
    """Of the agent's mean trip."""


class Drive(Action):
    """Take a route today."""

    route: str = Field(max_length=60)


def times(settings: Initial, roads: Roads, taken: Iterable[str]) -> dict[str, int]:
    """Of each route."""
    loads = Counter(road for route in taken for road in settings.routes[route])
    return {
        route: sum(roads[road][0] + roads[road][1] * loads[road] for road in its)
        for route, its in settings.routes.items()
    }


@dataclass(frozen=True)
class Outlook(View):
    settings: Initial
    day: int
    roads: Roads
    strangers: tuple[str, ...]
    """Their routes today."""
    counts: dict[str, int]
    minutes: dict[str, int]

    def best(self) -> Action:
        """The split with the least time in all, handed out by number."""
        splits = itertools.combinations_with_replacement(self.settings.routes, self.settings.drivers)
        return Drive(route=min(splits, key=self._total)[int(self.seat) - 1])

    def greedy(self) -> Action:
        """What was quickest yesterday."""
        minutes = self.minutes or times(self.settings, self.roads, ())
        return Drive(route=min(minutes, key=lambda route: minutes[route]))

    def random(self, rng: np.random.Generator) -> Action:
        return Drive(route=list(self.settings.routes)[rng.integers(len(self.settings.routes))])

    def _total(self, split: tuple[str, ...]) -> int:
        minutes = times(self.settings, self.roads, (*split, *self.strangers))
        return sum(minutes[route] for route in split)


class Congestion(Game):
    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        super().__init__(initial)
        self._settings, self._day = initial, 0
        usual = {name: (round(base * rng.uniform(0.85, 1.15)), each) for name, (base, each) in initial.roads.items()}
        self._roads = [dict(usual) for _ in range(DAYS)]
        for roads in self._roads[1:] if initial.roadworks else ():
            name = list(roads)[rng.integers(len(roads))]
            roads[name] = (roads[name][0] + int(rng.integers(10, 40)), 2 * roads[name][1])
        self._strangers = [str(route) for route in rng.choice(list(initial.routes), initial.strangers)]
        self._counts, self._minutes = Counter[str](), dict[str, int]()
        self._trips: list[int] = []
        self.payoffs = dict.fromkeys(seats_of(initial.drivers + initial.strangers), 0.0)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        routes = self._settings.routes
        wanted = {seat: move.route.strip().lower() for seat, move in moves.items() if isinstance(move, Drive)}
        taken = {seat: route for seat, route in wanted.items() if route in routes}
        everyone = taken | dict(zip(list(self.payoffs)[len(self.seats) :], self._strangers, strict=True))
        self._counts = Counter(everyone.values())
        self._minutes = minutes = times(self._settings, self._roads[self._day], everyone.values())
        for player, route in everyone.items():
            self.payoffs[player] += self._settings.allowance - minutes[route]
        self._trips += [minutes[route] for route in taken.values()]
        if self._strangers:  # The one who was slowest tries what was quickest.
            slowest = self._strangers.index(max(self._strangers, key=lambda route: minutes[route]))
            self._strangers[slowest] = min(minutes, key=lambda route: minutes[route])
        self._day += 1
        self.is_over = self._day == DAYS
        return {seat: unknown("route", route, routes) for seat, route in wanted.items() if seat not in taken}

    def view(self, seat: str) -> Outlook:
        day = min(self._day, DAYS - 1)
        counts = {route: self._counts[route] for route in self._minutes}
        return Outlook(
            seat, self._settings, day + 1, self._roads[day], tuple(sorted(self._strangers)), counts, self._minutes
        )

    def facts(self) -> dict[str, Any]:
        return {"minutes": round(sum(self._trips) / max(len(self._trips), 1), 3)}
