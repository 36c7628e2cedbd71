"""Draws a home: rooms on a grid, and the passages between them."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from dualexam.core import Frozen

from .passages import RAISED, Opening, Passage

T = TypeVar("T")
Rng = np.random.Generator
STOREY = 3.0
HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""Of the four walls."""
KINDS = ("living", "kitchen", "bedroom", "study", "dining", "hall")
_GRIDS = {1: (4, 3, 11, 5), 2: (3, 2, 6, 2), 3: (3, 2, 4, 1)}
"""By floors: columns, rows, rooms on a floor, and loops on a floor if there is room for them."""
_LEVEL = {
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
_SPLIT = {
    ("doorway", "ramp", "none"): 4,
    ("doorway", "steps", "none"): 2,
    ("doorway", "ledge", "none"): 1,
    ("narrow", "steps", "none"): 0.7,
    ("hatch", "ramp", "none"): 1,
}
"""How common each passage is between rooms on one level, and between a raised room and another."""
_SHAFTS: dict[tuple[Opening, Opening], float] = {
    ("stairs", "lift"): 6,
    ("ladder", "lift"): 2,
    ("stairs", "stairs"): 0.7,
    ("stairs", "ladder"): 0.7,
}


class Room(Frozen):
    place: int
    """Its number, which says nothing of where it is."""
    floor: int
    cell: tuple[int, int]
    centre: tuple[float, float]
    half: tuple[float, float]
    """To the middle of its walls."""
    raised: bool
    kind: str
    look: int

    @property
    def base(self) -> float:
        return self.floor * STOREY + RAISED * self.raised

    def wall(self, side: int) -> tuple[float, float]:
        """The middle of it."""
        x, y = np.add(self.centre, np.multiply(HEADINGS[side], self.half))
        return float(x), float(y)


class Home(Frozen):
    rooms: tuple[Room, ...]
    passages: tuple[Passage, ...]
    theme: int

    @cached_property
    def ways_out(self) -> list[list[Passage]]:
        return [[each for each in self.passages if room in each.rooms] for room in range(len(self.rooms))]


def routes_from(start: int, passages: Iterable[Passage]) -> dict[int, list[int]]:
    """A shortest one to each room that can be reached."""
    beside = defaultdict[int, list[int]](list)
    for one, other in (each.rooms for each in passages):
        beside[one].append(other)
        beside[other].append(one)
    routes, frontier = {start: [start]}, deque([start])
    while frontier:
        here = frontier.popleft()
        for there in beside[here]:
            if there not in routes:
                routes[there] = [*routes[here], there]
                frontier.append(there)
    return routes


def draw_home(floors: int, rng: Rng) -> Home | None:
    """None if the dice left no room for its shafts."""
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
    """The grid, less its end column if that is all that is to go, or else a corner."""
    cells = list(itertools.product(range(columns), range(rows)))
    if len(cells) - count == rows:
        return cells[:count]
    corners = [cell for cell in cells if cell[0] in (0, columns - 1) and cell[1] in (0, rows - 1)]
    gone = [corners[index] for index in rng.permutation(len(corners))[: len(cells) - count]]
    return [cell for cell in cells if cell not in gone]


def _doors(rooms: Sequence[Room], floor: int, loops: int, rng: Rng) -> list[Passage]:
    """A spanning tree of the floor, and some loops."""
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
        choices: dict[Any, float] = _LEVEL if rooms[one].base == rooms[other].base else _SPLIT
        if any(each.threshold == "ramp" and each.rooms[0] == one for each in passages):  # Two would run together.
            choices = {kind: weight for kind, weight in choices.items() if kind[1] != "ramp"}
        opening, threshold, door = _weighted(choices, rng)
        passages.append(Passage(rooms=(one, other), side=side, opening=opening, threshold=threshold, door=door))
    return passages


def _weighted(choices: dict[T, float], rng: Rng) -> T:
    weights = np.array(list(choices.values()), float)
    return list(choices)[rng.choice(len(weights), p=weights / weights.sum())]
