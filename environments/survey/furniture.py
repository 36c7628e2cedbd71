"""Arranges the furniture that tells the rooms apart at the lower levels. It stands on a carpet of nine squares."""

import itertools
from typing import NamedTuple

from .._shared.scenes.sampling import Rng
from .types import Initial

SQUARE = 0.85
"""The side of a square of the carpet, in metres."""
_SQUARES = tuple(itertools.product((-1, 0, 1), repeat=2))
_TRIES = 50
"""The number of changes to the rooms that have a pattern, after which a new room's pieces face at random."""


class Piece(NamedTuple):
    """A piece of furniture: its square, counted from the middle one, and its quarter turns anticlockwise."""

    x: int
    y: int
    facing: int


Arrangement = frozenset[Piece]


def turned(arrangement: Arrangement, quarters: int) -> Arrangement:
    """Return an arrangement after the whole carpet is turned anticlockwise."""
    for _ in range(quarters):
        arrangement = frozenset(Piece(-y, x, (facing + 1) % 4) for x, y, facing in arrangement)
    return arrangement


def differences(one: Arrangement, other: Arrangement) -> int:
    """Return how many pieces stand or face differently, from the side on which two arrangements look most alike."""
    return min(len(one - turned(other, quarters)) for quarters in range(4))


def arrange(initial: Initial, rng: Rng) -> list[Arrangement]:
    """Return an arrangement for each room. Those with one pattern are as alike as `initial.differences` allows."""
    patterns, rooms = _patterns(initial, rng), list[Arrangement]()
    for index in range(initial.floors * initial.rooms):
        relatives = rooms[index % len(patterns) :: len(patterns)]
        for attempt in itertools.count():
            if relatives and attempt < _TRIES:
                new = _refaced(relatives[rng.integers(len(relatives))], initial.differences, rng)
            else:
                new = frozenset(Piece(x, y, int(rng.integers(4))) for x, y in patterns[index % len(patterns)])
            if all(differences(new, other) >= initial.differences for other in rooms):
                rooms.append(new)
                break
    return [turned(rooms[index], int(rng.integers(4))) for index in rng.permutation(len(rooms))]


def _patterns(initial: Initial, rng: Rng) -> list[list[tuple[int, int]]]:
    """Return the squares that are taken in each pattern. Every second pattern mirrors the one before it."""
    patterns: list[list[tuple[int, int]]] = []
    while len(patterns) < initial.layouts:
        squares = [_SQUARES[index] for index in rng.permutation(len(_SQUARES))[: initial.parts]]
        if {(-x, -y) for x, y in squares} != set(squares):  # A symmetric pattern has too few distinct arrangements.
            patterns += [squares, [(-x, y) for x, y in squares]]
    return patterns[: initial.layouts]


def _refaced(arrangement: Arrangement, count: int, rng: Rng) -> Arrangement:
    """Return an arrangement in which `count` of the pieces face another way."""
    pieces = sorted(arrangement)
    for index in rng.permutation(len(pieces))[:count]:
        pieces[index] = pieces[index]._replace(facing=(pieces[index].facing + int(rng.integers(1, 4))) % 4)
    return frozenset(pieces)
