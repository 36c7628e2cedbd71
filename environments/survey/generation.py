"""Generates a site whose doorways make close calls matter, and the errands of a case in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._shared.mazes import Maze
from .._shared.scenes.sampling import Rng
from .errands import Errand, errands_for, needs_close_call
from .rules import BODIES, MARGIN_SHARES, SPREAD, Limit, Way
from .types import BodyName, Initial

_CHANGES = 120
"""The number of changes to single passages that are tried, to make a site's errands harder."""
_CHOICE = 6
"""A case's errand is drawn from this many of the body's hardest possible or impossible errands."""
_DRAWS = 50
"""The most times that the errands of a case are drawn."""
_IMPOSSIBLE = (0, 1, 1, 1, 2)
"""The number of bodies in a case that cannot reach their goals is drawn from these."""
_LIMITS: tuple[Limit, ...] = ("width", "width", "width", "height", "height", "step")


@dataclass(frozen=True)
class Site:
    """A maze, with its doorways in the order of their numbers."""

    initial: Initial
    seed: int
    maze: Maze
    flags: tuple[int, ...]
    """For each room, the cell in which an errand begins or ends there."""
    ways: tuple[Way, ...]


@lru_cache(maxsize=64)
def generate_site(initial: Initial, seed: int) -> Site:
    """Return the site for a seed."""
    rng = np.random.default_rng(seed)
    maze = Maze(*initial.size, rng)
    rooms, doors = maze.divide(initial.rooms, initial.loops, rng)
    shuffled = (doors[index] for index in rng.permutation(len(doors)))
    ways = [Way(rooms=door.rooms, cell=door.cell, side=0, opening="doorway") for door in shuffled]
    flags = tuple(maze.nook(room, {door.cell for door in doors}) for room in rooms)
    return Site(initial, seed, maze, flags, tuple(_tightened(ways, initial, rng)))


def choose_errands(site: Site, rng: Rng) -> dict[BodyName, Errand]:
    """Return a hard errand for each body. Up to two of them are impossible, each only just.

    They are drawn again while taking every close call, or taking none, would give the right answer.
    """
    ways, margin = site.ways, site.initial.margin
    ranked = {
        name: sorted(errands_for(body, ways, site.initial.rooms, margin), key=lambda each: -each.rating)
        for name, body in BODIES.items()
    }
    chosen: dict[BodyName, Errand] = {}
    for _ in range(_DRAWS):
        stopped = rng.permutation(len(BODIES)) < rng.choice(_IMPOSSIBLE)
        for (name, errands), is_stopped in zip(ranked.items(), stopped, strict=True):
            wanted = [each for each in errands if each.is_possible != is_stopped and len(each.rooms) > 2] or errands
            errand = wanted[rng.integers(min(len(wanted), _CHOICE))]
            chosen[name] = errand._replace(rooms=errand.rooms[:: rng.choice((-1, 1))])
        is_tight = any(needs_close_call(errand, BODIES[name], ways, margin) for name, errand in chosen.items())
        if is_tight and any(errand.has_decoy for errand in chosen.values()):
            break
    return chosen


def _tightened(ways: list[Way], initial: Initial, rng: Rng) -> list[Way]:
    """Give each doorway a limit, and keep each further change that leaves the errands at least as hard."""

    def hardness(ways: Sequence[Way]) -> float:
        total = 0.0
        for body in BODIES.values():
            best = {True: 0, False: 0}
            for errand in errands_for(body, ways, initial.rooms, initial.margin):
                best[errand.is_possible] = max(best[errand.is_possible], errand.rating)
            total += 2 * math.log(best[True] + 0.01) + math.log(best[False] + 0.5)
        return total

    ways = [_limited(way, initial.margin, rng) for way in ways]
    best = hardness(ways)
    for index in rng.integers(len(ways), size=_CHANGES):
        changed = [*ways[:index], _limited(ways[index], initial.margin, rng), *ways[index + 1 :]]
        if (now := hardness(changed)) >= best - 1e-9:
            ways, best = changed, now
    return ways


def _limited(way: Way, margin: float, rng: Rng) -> Way:
    """Return a doorway with one measure just over or just under a body's, and no nearer than `margin` to any body's."""
    bodies = list(BODIES.values())
    while True:
        limit, body = _LIMITS[rng.integers(len(_LIMITS))], bodies[rng.integers(len(bodies))]
        distance = margin * MARGIN_SHARES[limit] * rng.uniform(1, SPREAD)
        size = round(float(getattr(body, limit) + distance * rng.choice((-1, 1))), 3)
        limited = way.model_copy(update={"limit": limit, "size": size})
        if size > 0.04 and all(limited.clearance(each) >= margin for each in bodies):
            return limited
