"""Generates a building whose passages make close calls matter, and the errands of a case in it."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._shared.scenes.sampling import Rng
from ..tour.home import HEADINGS, Room, routes_from
from . import furniture, tubes
from .errands import Errand, errands_for, needs_close_call
from .furniture import Arrangement
from .rules import BODIES, MARGIN_SHARES, MESH, SPREAD, Limit, Way
from .tubes import Tube
from .types import BodyName, Initial

HALF = 3.1
"""The distance from the centre of a room to the middle of each wall, in metres."""
_CHANGES = 200
"""The number of changes to single passages that are tried, to make a building's errands harder."""
_CHOICE = 6
"""A case's errand is drawn from this many of the body's hardest possible or impossible errands."""
_DRAWS = 50
"""The most times that the errands of a case are drawn."""
_IMPOSSIBLE = (0, 1, 1, 1, 2)
"""The number of bodies in a case that cannot reach their goals is drawn from these."""
_LIMITS: tuple[Limit, ...] = ("width", "width", "width", "height", "height", "step")


@dataclass(frozen=True)
class Building:
    """A building, with its passages in the order in which they are photographed."""

    initial: Initial
    seed: int
    rooms: tuple[Room, ...]
    furniture: tuple[Arrangement, ...]
    """The furniture of each room, or nothing if the rooms have tubes."""
    tubes: tuple[Tube, ...]
    """The tube of each room, or nothing if the rooms have furniture."""
    ways: tuple[Way, ...]
    follows: tuple[bool, ...]
    """For each passage, whether the photographer came to it straight from the passage before."""

    def differences(self, one: int, other: int) -> int:
        """Return the number of parts in which the landmarks of two rooms differ."""
        if self.tubes:
            return tubes.differences(self.tubes[one], self.tubes[other])
        return furniture.differences(self.furniture[one], self.furniture[other])


@lru_cache(maxsize=64)
def generate_building(initial: Initial, seed: int) -> Building:
    """Return the building for a seed."""
    rng = np.random.default_rng(seed)
    columns = math.ceil(math.sqrt(initial.rooms))
    cells = [(index % columns, index // columns) for index in range(initial.rooms)]
    paints = rng.permutation(6)[rng.permutation(initial.floors * initial.rooms) % initial.paints]
    rooms = tuple(
        Room(
            place=index,
            floor=floor,
            cell=(column, row),
            centre=(2 * HALF * column, 2 * HALF * row),
            half=(HALF, HALF),
            raised=False,
            kind=initial.setting,
            look=int(paints[index]),
        )
        for index, (floor, (column, row)) in enumerate(itertools.product(range(initial.floors), cells))
    )
    doorways = [way for floor in range(initial.floors) for way in _doorways(cells, floor, initial.loops, rng)]
    ways = _tightened([*doorways, *_shafts(cells, initial.floors, rng)], initial, rng)
    takes = _takes(ways, initial.take, rng)
    follows = tuple(index > 0 for take in takes for index in range(len(take)))
    arranged = furniture.arrange(initial, rng) if initial.landmark == "furniture" else []
    bent = tubes.bend(initial, rng) if initial.landmark == "tube" else []
    return Building(initial, seed, rooms, tuple(arranged), tuple(bent), tuple(itertools.chain(*takes)), follows)


def choose_errands(building: Building, rng: Rng) -> dict[BodyName, Errand]:
    """Return a hard errand for each body. Up to two of them are impossible, each only just.

    They are drawn again while taking every close call, or taking none, would give the right answer.
    """
    ways, margin = building.ways, building.initial.margin
    ranked = {
        name: sorted(errands_for(body, ways, len(building.rooms), margin), key=lambda each: -each.rating)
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


def _doorways(cells: Sequence[tuple[int, int]], floor: int, loops: int, rng: Rng) -> list[Way]:
    """Return the doorways of one floor: a random spanning tree, and up to `loops` more."""
    first = floor * len(cells)
    walls = [
        Way(rooms=(first + index, first + cells.index(beyond)), side=side, opening="doorway", offset=_offset(rng))
        for index, (column, row) in enumerate(cells)
        for side, (dx, dy) in enumerate(HEADINGS[:2])
        if (beyond := (column + dx, row + dy)) in cells
    ]
    tree, spare = list[Way](), list[Way]()
    for way in (walls[index] for index in rng.permutation(len(walls))):
        (spare if way.rooms[1] in routes_from(way.rooms[0], tree) else tree).append(way)
    return tree + spare[:loops]


def _offset(rng: Rng) -> float:
    return round(rng.uniform(-0.3, 0.3), 2)


def _shafts(cells: Sequence[tuple[int, int]], floors: int, rng: Rng) -> list[Way]:
    """Return a staircase and a lift between each pair of floors, each behind an outer wall of its own."""
    corner = np.max(cells, axis=0)
    slots = [
        (index, side)
        for index, cell in enumerate(cells)
        for side, heading in enumerate(HEADINGS)
        if (np.add(cell, heading) < 0).any() or (np.add(cell, heading) > corner).any()
    ]
    free = (slots[index] for index in rng.permutation(len(slots)))
    shafts: list[Way] = []
    for floor in range(floors - 1):
        stairs = next(free)
        lift = next(slot for slot in free if slot[0] != stairs[0])
        lower, upper = floor * len(cells), (floor + 1) * len(cells)
        shafts.append(Way(rooms=(lower + stairs[0], upper + stairs[0]), side=stairs[1], opening="stairs"))
        shafts.append(Way(rooms=(lower + lift[0], upper + lift[0]), side=lift[1], opening="lift"))
    return shafts


def _tightened(ways: list[Way], initial: Initial, rng: Rng) -> list[Way]:
    """Give each doorway a limit or a gate, and keep each further change that leaves the errands at least as hard."""

    def hardness(ways: Sequence[Way]) -> float:
        total = 0.0
        for body in BODIES.values():
            best = {True: 0, False: 0}
            for errand in errands_for(body, ways, initial.floors * initial.rooms, initial.margin):
                best[errand.is_possible] = max(best[errand.is_possible], errand.rating)
            total += 2 * math.log(best[True] + 0.01) + math.log(best[False] + 0.5)
        return total

    doorways = [index for index, way in enumerate(ways) if not way.climbs]
    gated = set(rng.permutation(doorways)[: round(initial.gates * len(doorways))])

    def redrawn(index: int) -> Way:
        return (_gated if index in gated else _limited)(ways[index], initial.margin, rng)

    ways = [way if way.climbs else redrawn(index) for index, way in enumerate(ways)]
    best = hardness(ways)
    for index in rng.choice(doorways, _CHANGES):
        changed = [*ways[:index], redrawn(index), *ways[index + 1 :]]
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


def _gated(way: Way, margin: float, rng: Rng) -> Way:
    """Return a doorway with a gate whose gap is a close call for some body, and no nearer than `margin` to any."""
    bodies = list(BODIES.values())
    while True:
        gap = bodies[rng.integers(len(bodies))].width + margin * rng.uniform(1, SPREAD) * rng.choice((-1, 1))
        angle = math.radians(rng.uniform(25, 50))
        along, out = np.round(gap / MESH * np.array([math.cos(angle) * rng.choice((-1, 1)), math.sin(angle)]), 2)
        shift = tuple(rng.uniform(-0.5, 0.5, 2).round(2).tolist())
        gated = way.model_copy(update={"gate": (float(along), float(out)), "shift": shift})
        if all(gated.clearance(each) >= margin for each in bodies):
            return gated


def _takes(ways: Sequence[Way], length: int, rng: Rng) -> list[list[Way]]:
    """Split the passages into walks of at most `length`, in a random order. Each is walked from side A to side B."""
    left, takes = [ways[index] for index in rng.permutation(len(ways))], list[list[Way]]()
    while left:
        here, take = left[0].rooms[rng.integers(2)], list[Way]()
        while len(take) < length and (way := next((each for each in left if here in each.rooms), None)):
            left.remove(way)
            seen = {"rooms": (here, way.other(here)), "side": way.side_in(here), "offset": way.offset_in(here)}
            take.append(way.model_copy(update=seen))
            here = way.other(here)
        takes.append(take)
    return [takes[index] for index in rng.permutation(len(takes))]
