"""The congestion game: each road takes a fixed time, plus more for each driver on it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from dualexam.core import Action
from dualexam.core.errors import unknown

from .._shared.games import Game, GameEnvironment, seats_of
from .solver import CommuteView, route_times
from .types import DAYS, Drive, Initial, State


class Congestion(Game):
    """One game of commuting."""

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
        self._minutes = minutes = route_times(self._settings, self._roads[self._day], everyone.values())
        for player, route in everyone.items():
            self.payoffs[player] += self._settings.allowance - minutes[route]
        self._trips += [minutes[route] for route in taken.values()]
        if self._strangers:  # The slowest fixed player moves to the quickest route.
            slowest = self._strangers.index(max(self._strangers, key=lambda route: minutes[route]))
            self._strangers[slowest] = min(minutes, key=lambda route: minutes[route])
        self._day += 1
        self.is_over = self._day == DAYS
        return {seat: unknown("route", route, routes) for seat, route in wanted.items() if seat not in taken}

    def view(self, seat: str) -> CommuteView:
        day = min(self._day, DAYS - 1)
        counts = {route: self._counts[route] for route in self._minutes}
        return CommuteView(
            seat, self._settings, day + 1, self._roads[day], tuple(sorted(self._strangers)), counts, self._minutes
        )

    def facts(self) -> dict[str, Any]:
        return {"minutes": round(sum(self._trips) / max(len(self._trips), 1), 3)}


class Commute(GameEnvironment):
    """The congestion game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Drive,)}

    def new_game(self, rng: np.random.Generator) -> Congestion:
        return Congestion(self.initial, rng)
