"""Finds a home together with journeys in it whose answers are balanced, so that no guess pays."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .home import Home, Rng, draw_home, routes_from
from .passages import BODIES
from .types import BodyName

_FEWEST_PASSAGES = 3
_CHOICES = 40
_GROUP = 6
"""A home's journeys are balanced among so many. A larger cluster has them again."""


@dataclass(frozen=True)
class Journey:
    shortest: list[int]
    """The rooms from start to goal, were nothing in the way."""
    routes: dict[BodyName, list[int] | None]

    @property
    def decisions(self) -> tuple[bool, ...]:
        return tuple(route is not None for route in self.routes.values())

    @property
    def has_detour(self) -> bool:
        return any(route and len(route) > len(self.shortest) for route in self.routes.values())


@lru_cache(maxsize=64)
def home_and_journeys(floors: int, seed: int) -> tuple[Home, list[Journey]]:
    rng = np.random.default_rng(seed)
    while True:
        if (home := draw_home(floors, rng)) and (journeys := _balanced(home, _candidates(home), rng)):
            return home, journeys


def _candidates(home: Home) -> list[Journey]:
    """Far enough, and open to some body, and not to all by the shortest way."""
    rooms = range(len(home.rooms))
    usable = {name: [each for each in home.passages if each.admits(body)] for name, body in BODIES.items()}
    free = [routes_from(room, home.passages) for room in rooms]
    own = [{name: routes_from(room, passages) for name, passages in usable.items()} for room in rooms]
    journeys = (
        Journey(free[start][goal], {name: routes.get(goal) for name, routes in own[start].items()})
        for start, goal in itertools.permutations(rooms, 2)
    )
    return [
        each
        for each in journeys
        if len(each.shortest) > _FEWEST_PASSAGES
        and any(each.decisions)
        and (each.has_detour or not all(each.decisions))
    ]


def _balanced(home: Home, candidates: Sequence[Journey], rng: Rng) -> list[Journey] | None:
    """Each with other decisions. Every body gets through in two to four of the six, and most need a detour."""
    by_decisions: dict[tuple[bool, ...], list[Journey]] = {}
    for index in rng.permutation(len(candidates)):
        by_decisions.setdefault(candidates[index].decisions, []).append(candidates[index])
    kinds = [
        max(alike, key=lambda each: each.has_detour + _changes_floor(home, each)) for alike in by_decisions.values()
    ]
    for _ in range(_CHOICES if len(kinds) >= _GROUP else 0):
        chosen = [kinds[index] for index in rng.permutation(len(kinds))[:_GROUP]]
        arrivals = np.sum([each.decisions for each in chosen], axis=0)
        climbs = sum(_changes_floor(home, each) for each in chosen) >= 4 * (home.rooms[-1].floor > 0)
        if climbs and arrivals.min() >= 2 and arrivals.max() <= 4 and sum(each.has_detour for each in chosen) >= 4:
            return chosen
    return None


def _changes_floor(home: Home, journey: Journey) -> bool:
    return home.rooms[journey.shortest[0]].floor != home.rooms[journey.shortest[-1]].floor
