"""The solver: finds each body's routes, and rates the errands by how much must be judged rightly to answer them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..tour.home import routes_from
from ..tour.rules import Body
from .rules import Way

_CLOSE_CALL, _DECOY = 2, 3
"""What a close call on the route, and a shorter way that is only just too tight, add to an errand's rating."""


class Errand(NamedTuple):
    """A start and a goal for one body."""

    rooms: list[int]
    """A shortest route. If there is none, it is the route that a slightly smaller body would take."""
    is_possible: bool
    has_decoy: bool
    """Whether a slightly smaller body would have a shorter route, or a route where this one has none."""
    rating: int
    """The passages on that route, with more for its close calls and for a decoy."""


def errands_for(body: Body, ways: Sequence[Way], rooms: int, margin: float) -> Iterator[Errand]:
    """Yield an errand for each pair of rooms that the body can travel between, or only just cannot."""
    close = [way for way in ways if way.is_close_call(body, margin)]
    calls = {pair for way in close for pair in (way.rooms, way.rooms[::-1])}
    usable = [way for way in ways if way.admits(body)]
    nearly = usable + [way for way in close if not way.admits(body)]
    for start in range(rooms):
        real = routes_from(start, usable)
        for goal, tempting in routes_from(start, nearly).items():
            if goal > start:
                route = real.get(goal, tempting)
                close_calls = len(calls.intersection(itertools.pairwise(route)))
                rating = len(route) - 1 + _CLOSE_CALL * close_calls + _DECOY * (len(tempting) < len(route))
                yield Errand(route, goal in real, len(tempting) < len(route) or goal not in real, rating)


def needs_close_call(errand: Errand, body: Body, ways: Sequence[Way], margin: float) -> bool:
    """Return whether an errand is possible, but only through a passage that the body only just passes."""
    roomy = [way for way in ways if way.admits(body) and not way.is_close_call(body, margin)]
    return errand.is_possible and errand.rooms[-1] not in routes_from(errand.rooms[0], roomy)
