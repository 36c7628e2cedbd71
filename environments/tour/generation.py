"""Generates a home, and journeys in it whose answers are balanced so that guessing does not pay."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from .._shared.scenes.sampling import Rng
from .home import HEADINGS, Home, Room, routes_from
from .rules import BODIES, OpeningKind, Passage
from .types import BodyName

_MIN_PASSAGES = 3
_MAX_TRIES = 40
"""The number of random groups of journeys that are tried for one home."""
_GROUP_SIZE = 6
"""The number of journeys that are balanced as a group. A larger cluster repeats them."""
T = TypeVar("T")
KINDS = ("living", "kitchen", "bedroom", "study", "dining", "hall")
_GRIDS = {1: (4, 3, 11, 5), 2: (3, 2, 6, 2), 3: (3, 2, 4, 1)}
"""For each number of floors: the columns, the rows, the rooms on a floor, and the most loops on a floor."""
_LEVEL_PASSAGES = {
    ("doorway", "flat", "none"): 3,
    ("doorway", "flat", "open"): 3,
    ("doorway", "ramped sill", "none"): 3,
    ("doorway", "flat", "shut"): 3,
    ("doorway", "sill", "none"): 2,
    ("doorway", "sill", "shut"): 0.5,
    ("doorway", "barrier", "none"): 1,
    ("narrow", "flat", "none"): 2,
    ("narrow", "sill", "none"): 0.7,
    ("narrow", "flat", "shut"): 0.5,
    ("hatch", "flat", "none"): 2,
    ("hatch", "sill", "none"): 0.5,
    ("gap", "flat", "none"): 2,
}
"""The weight of each kind of passage between two rooms on one level, by its opening, threshold and door."""
_RAISED_PASSAGES = {
    ("doorway", "ramp", "none"): 4,
    ("doorway", "steps", "none"): 2,
    ("doorway", "ledge", "none"): 1,
    ("narrow", "steps", "none"): 0.7,
    ("hatch", "ramp", "none"): 1,
}
"""The weight of each kind of passage between a raised room and another room."""
_SHAFTS: dict[tuple[OpeningKind, OpeningKind], float] = {
    ("stairs", "lift"): 6,
    ("ladder", "lift"): 2,
    ("stairs", "stairs"): 0.7,
    ("stairs", "ladder"): 0.7,
}
"""The weight of each pair of shafts between two floors."""


@dataclass(frozen=True)
class Journey:
    """A start and a goal, with the route that each body can take between them."""

    shortest: list[int]
    """The rooms on a shortest route from the start to the goal, ignoring obstacles."""
    routes: dict[BodyName, list[int] | None]
    """A shortest route for each body, or None if it cannot reach the goal."""

    @property
    def decisions(self) -> tuple[bool, ...]:
        """One entry for each body, which is True if that body can reach the goal."""
        return tuple(route is not None for route in self.routes.values())

    @property
    def has_detour(self) -> bool:
        """True if some body needs a route that is longer than the shortest."""
        return any(route and len(route) > len(self.shortest) for route in self.routes.values())


@lru_cache(maxsize=64)
def generate_home_and_journeys(floors: int, seed: int) -> tuple[Home, list[Journey]]:
    """Return the home for a seed, and a balanced group of journeys in it."""
    rng = np.random.default_rng(seed)
    while True:
        if (home := _random_home(floors, rng)) and (journeys := _balanced(home, _candidates(home), rng)):
            return home, journeys


def _candidates(home: Home) -> list[Journey]:
    """Return the journeys that are long enough, that some body can make, and that not all make by the shortest way."""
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
        if len(each.shortest) > _MIN_PASSAGES and any(each.decisions) and (each.has_detour or not all(each.decisions))
    ]


def _balanced(home: Home, candidates: Sequence[Journey], rng: Rng) -> list[Journey] | None:
    """Return a balanced group of journeys, or None if none is found.

    Each journey has different decisions. Every body gets through in two to four of the six, and most need a detour.
    """
    by_decisions: dict[tuple[bool, ...], list[Journey]] = {}
    for index in rng.permutation(len(candidates)):
        by_decisions.setdefault(candidates[index].decisions, []).append(candidates[index])
    kinds = [
        max(alike, key=lambda each: each.has_detour + _changes_floor(home, each)) for alike in by_decisions.values()
    ]
    for _ in range(_MAX_TRIES if len(kinds) >= _GROUP_SIZE else 0):
        chosen = [kinds[index] for index in rng.permutation(len(kinds))[:_GROUP_SIZE]]
        arrivals = np.sum([each.decisions for each in chosen], axis=0)
        climbs = home.rooms[-1].floor == 0 or sum(_changes_floor(home, each) for each in chosen) >= 4
        if climbs and arrivals.min() >= 2 and arrivals.max() <= 4 and sum(each.has_detour for each in chosen) >= 4:
            return chosen
    return None


def _changes_floor(home: Home, journey: Journey) -> bool:
    return home.rooms[journey.shortest[0]].floor != home.rooms[journey.shortest[-1]].floor


def _random_home(floors: int, rng: Rng) -> Home | None:
    """Return a random home, or None if the random choices left no place for its shafts."""
    columns, rows, count, loops = _GRIDS[floors]
    widths, depths = (rng.uniform(4.5, 5.3, size).round(1) for size in (columns, rows))
    cells = _footprint(columns, rows, count, rng)
    slots = [
        (index, side)
        for index, (column, row) in enumerate(cells)
        for side, (dx, dy) in enumerate(HEADINGS)
        if not (0 <= column + dx < columns and 0 <= row + dy < rows)
    ]
    free = [slots[index] for index in rng.permutation(len(slots))]
    shafts = []
    for floor in range(floors - 1):
        (first, side), *free = free
        if (second := next((slot for slot in free if slot[0] != first), None)) is None:
            return None
        free.remove(second)
        for (index, wall), opening in zip([(first, side), second], _weighted(_SHAFTS, rng), strict=True):
            shafts.append(
                Passage(rooms=(floor * count + index, (floor + 1) * count + index), side=wall, opening=opening)
            )

    level = {room for shaft in shafts for room in shaft.rooms}
    places, kinds = rng.permutation(floors * count) + 1, rng.permutation(floors * count)
    rooms = [
        Room(
            place=int(places[index]),
            floor=floor,
            cell=(column, row),
            centre=(
                round(widths[:column].sum() + widths[column] / 2, 3),
                round(depths[:row].sum() + depths[row] / 2, 3),
            ),
            half=(widths[column] / 2, depths[row] / 2),
            raised=index not in level and rng.random() < 0.2,
            kind=KINDS[kinds[index] % len(KINDS)],
            look=int(rng.integers(1000)),
        )
        for index, (floor, (column, row)) in enumerate(itertools.product(range(floors), cells))
    ]
    passages = [each for floor in range(floors) for each in _doors(rooms, floor, loops, rng)]
    return Home(rooms=tuple(rooms), passages=(*passages, *shafts), theme=int(rng.integers(3)))


def _footprint(columns: int, rows: int, count: int, rng: Rng) -> list[tuple[int, int]]:
    """Return the cells that have rooms: the grid without its last column if that fits, or else without corners."""
    cells = list(itertools.product(range(columns), range(rows)))
    if len(cells) - count == rows:
        return cells[:count]
    corners = [cell for cell in cells if cell[0] in (0, columns - 1) and cell[1] in (0, rows - 1)]
    gone = [corners[index] for index in rng.permutation(len(corners))[: len(cells) - count]]
    return [cell for cell in cells if cell not in gone]


def _doors(rooms: Sequence[Room], floor: int, loops: int, rng: Rng) -> list[Passage]:
    """Return the passages of one floor: a random spanning tree, and up to `loops` more."""
    at = {room.cell: index for index, room in enumerate(rooms) if room.floor == floor}
    walls = [
        (index, at[beyond], side)
        for (column, row), index in at.items()
        for side, (dx, dy) in enumerate(HEADINGS[:2])
        if (beyond := (column + dx, row + dy)) in at
    ]
    passages: list[Passage] = []
    for one, other, side in (walls[index] for index in rng.permutation(len(walls))):
        if other in routes_from(one, passages):
            if not loops:
                continue
            loops -= 1
        if rooms[one].base > rooms[other].base:
            one, other, side = other, one, side + 2
        choices: dict[Any, float] = _LEVEL_PASSAGES if rooms[one].base == rooms[other].base else _RAISED_PASSAGES
        if any(each.threshold == "ramp" and each.rooms[0] == one for each in passages):  # Two ramps would overlap.
            choices = {kind: weight for kind, weight in choices.items() if kind[1] != "ramp"}
        opening, threshold, door = _weighted(choices, rng)
        passages.append(Passage(rooms=(one, other), side=side, opening=opening, threshold=threshold, door=door))
    return passages


def _weighted(choices: dict[T, float], rng: Rng) -> T:
    """Return a random key, chosen with its value as its weight."""
    weights = np.array(list(choices.values()), float)
    return list(choices)[rng.choice(len(weights), p=weights / weights.sum())]
