"""The solver: finds each body's routes, and rates the errands by how much must be judged rightly to answer them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..tour.home import routes_from
from ..tour.rules import Body
from .rules import Way

SPREAD = 1.3
"""A limit that is made for a body lies between one margin and this many margins from the body's own."""
_DECOY = 2
"""What a way that is shorter, but only just too tight, adds to an errand's rating."""


class Errand(NamedTuple):
    """A start and a goal for one body."""

    rooms: list[int]
    """A shortest route. If there is none, it is the route that a slightly smaller body would take."""
    is_possible: bool
    rating: int
    """The passages on that route, plus its close calls, plus `_DECOY` if a slightly smaller body has a shorter one."""


def errands_for(body: Body, ways: Sequence[Way], rooms: int, margin: float) -> Iterator[Errand]:
    """Yield an errand for each pair of rooms that the body can travel between, or only just cannot."""
    close = [way for way in ways if way.clearance(body) <= SPREAD * margin + 0.002]
    calls = {pair for way in close for pair in (way.rooms, way.rooms[::-1])}
    usable = [way for way in ways if way.admits(body)]
    nearly = usable + [way for way in close if not way.admits(body)]
    for start in range(rooms):
        real = routes_from(start, usable)
        for goal, tempting in routes_from(start, nearly).items():
            if goal > start:
                route = real.get(goal, tempting)
                close_calls = len(calls.intersection(zip(route, route[1:], strict=False)))
                yield Errand(route, goal in real, len(route) - 1 + close_calls + _DECOY * (len(tempting) < len(route)))
