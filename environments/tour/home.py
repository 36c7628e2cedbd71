"""A home: its rooms on a grid, and the routes through its passages."""

from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from dualexam.core import Frozen

from .rules import RAISED, Passage

STOREY = 3.0
"""The height of one floor, in metres."""
HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""The outward direction of each of the four walls, clockwise from north."""


class Room(Frozen):
    """One room of a home. Lengths are in metres."""

    place: int
    """The number by which the agent knows the room. It says nothing about where the room is."""
    floor: int
    cell: tuple[int, int]
    centre: tuple[float, float]
    half: tuple[float, float]
    """The distances from the centre to the middle of the walls, along x and y."""
    raised: bool
    kind: str
    look: int

    @property
    def base(self) -> float:
        """The height of the room's floor."""
        return self.floor * STOREY + (RAISED if self.raised else 0.0)

    def wall(self, side: int) -> tuple[float, float]:
        """Return the x and y of the middle of one wall."""
        x, y = np.add(self.centre, np.multiply(HEADINGS[side], self.half))
        return float(x), float(y)


class Home(Frozen):
    """The rooms of a home, and the passages between them."""

    rooms: tuple[Room, ...]
    passages: tuple[Passage, ...]
    theme: int

    @cached_property
    def ways_out(self) -> list[list[Passage]]:
        """The passages of each room."""
        return [[each for each in self.passages if room in each.rooms] for room in range(len(self.rooms))]


def routes_from(start: int, passages: Iterable[Passage]) -> dict[int, list[int]]:
    """Return a shortest route from `start` to each room that these passages lead to."""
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
