"""Bends the tubes that tell the rooms apart at the higher levels. A tube runs along the edges of a small lattice."""

import itertools

import numpy as np

from .._shared.scenes import Array
from .._shared.scenes.sampling import Rng
from .types import Initial

Point = tuple[int, int, int]
Tube = tuple[Point, ...]
"""The points that a tube passes, from the floor on. x and y are -1, 0 or 1, and z is 1, 2 or 3 above the floor's 0."""

PITCH = (0.6, 0.6, 0.45)
"""The distance between the lattice's points along each axis, in metres."""
RADIUS = 0.036
_POINTS = frozenset(itertools.product((-1, 0, 1), (-1, 0, 1), (1, 2, 3)))
_MOVES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
_TRIES = 25
"""The number of failed tries after which a tube may differ from its relative in one more length."""


def turned(tube: Tube, quarters: int) -> Tube:
    """Return a tube after it is turned anticlockwise about the middle of its room."""
    for _ in range(quarters):
        tube = tuple((-y, x, z) for x, y, z in tube)
    return tube


def differences(one: Tube, other: Tube) -> int:
    """Return how many lengths of one tube the other lacks, from the side on which the two look most alike."""
    lengths = set(map(frozenset, itertools.pairwise(one)))
    return min(len(lengths - set(map(frozenset, itertools.pairwise(turned(other, each))))) for each in range(4))


def corners(tube: Tube) -> Array:
    """Return a tube's ends and bends, in metres from the middle of its room's floor."""
    moves = np.diff(tube, axis=0)
    is_corner = [True, *(moves[1:] != moves[:-1]).any(axis=1), True]
    return np.asarray(np.array(tube)[is_corner] * PITCH)


def bend(initial: Initial, rng: Rng) -> list[Tube]:
    """Return a tube for each room. Every second layout mirrors the one before, and the rest vary those closely."""
    tubes: list[Tube] = []
    for index in range(initial.floors * initial.rooms):
        for attempt in itertools.count():
            if index >= initial.layouts:
                relatives = tubes[index % initial.layouts :: initial.layouts]
                relative = relatives[rng.integers(len(relatives))]
                new = _rerouted(relative, initial.differences + attempt // _TRIES, rng)
            elif index % 2 and not attempt:
                new = tuple((-x, y, z) for x, y, z in tubes[-1])
            else:
                x, y = rng.integers(-1, 2, 2).tolist()
                new = _grown(((x, y, 0), (x, y, 1)), initial.parts, (), rng)
            if new and all(differences(new, other) >= initial.differences for other in tubes):
                tubes.append(new)
                break
    return [turned(tubes[index], int(rng.integers(4))) for index in rng.permutation(len(tubes))]


def _rerouted(tube: Tube, count: int, rng: Rng) -> Tube:
    """Return a tube in which `count` or one more lengths in a row take another way, or nothing if none is found."""
    count = min(count + int(rng.integers(2)), len(tube) - 2)
    kept = int(rng.integers(2, len(tube) - count + 1))
    return _grown(tube[:kept], count + kept - 1, tube[kept + count - 1 :] if kept + count < len(tube) else (), rng)


def _grown(tube: Tube, lengths: int, rest: Tube, rng: Rng) -> Tube:
    """Lengthen a tube at random to so many lengths, so that it ends where `rest` begins. Return both, or nothing."""
    if len(tube) > lengths:
        return tube + rest[1:] if not rest or tube[-1] == rest[0] else ()
    x, y, z = tube[-1]
    for dx, dy, dz in (_MOVES[index] for index in rng.permutation(len(_MOVES))):
        point = (x + dx, y + dy, z + dz)
        is_free = point in _POINTS and point not in tube and point not in rest[1:]
        if is_free and (whole := _grown((*tube, point), lengths, rest, rng)):
            return whole
    return ()
