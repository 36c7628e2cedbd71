"""Where the covers stand, which moves can be made, and what a move does to the hidden things."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

from .types import Contents, Initial, Move, MoveKind

Point = tuple[float, float]

COVER_RADIUS = 0.075
MOMENTS = (0.3, 0.7)
"""The fractions of a move at which a clip's two middle frames are taken."""
_SPACING = 0.3
_SWERVE = 0.075
"""How far a cover keeps to its right at the middle of a swap, in metres."""


@cache
def places_of(layout: str, count: int) -> tuple[Point, ...]:
    """Return the middle of each place, in metres from the middle of the table."""
    if layout == "ring":
        radius = max(0.27, _SPACING / 2 / math.sin(math.pi / count))
        angles = (2 * math.pi * (place + 0.5) / count for place in range(count))
        return tuple((round(radius * math.cos(angle), 4), round(radius * math.sin(angle), 4)) for angle in angles)
    rows = math.isqrt(count)
    columns = count // rows
    cells = itertools.product(range(rows), range(columns))
    return tuple(((column - (columns - 1) / 2) * _SPACING, (row - (rows - 1) / 2) * _SPACING) for row, column in cells)


def positions(places: Sequence[Point], move: Move, moment: float) -> list[Point]:
    """Return where the cover from each place is, at this fraction of a move."""
    found = list(places)
    for source, target in move.slides:
        (x, y), (to_x, to_y) = places[source], places[target]
        aside = _SWERVE * math.sin(math.pi * moment) / math.dist((x, y), (to_x, to_y))
        aside *= (target, source) in move.slides
        found[source] = (x + (to_x - x) * moment + (to_y - y) * aside, y + (to_y - y) * moment - (to_x - x) * aside)
    return found


def after(contents: Contents, move: Move, kinds: int) -> Contents | None:
    """Return the contents after a move, or None if it takes a bead from an empty place or adds one to a full place."""
    changed = list(contents)
    for source, target in move.slides:
        changed[target] = contents[source]
    for place, notches in move.turns:
        changed[place] = (contents[place] + notches) % kinds
    if move.bead:
        source, target = move.bead
        if not contents[source] or contents[target] == kinds - 1:
            return None
        changed[source], changed[target] = contents[source] - 1, contents[target] + 1
    return tuple(changed)


def moves_of(initial: Initial) -> list[tuple[Move, ...]]:
    """Return the possible moves of each kind that the settings name. A kind that has none is left out."""
    places = places_of(initial.layout, initial.places)
    return [found for kind in initial.moves if (found := _clear_moves(places, kind))]


@cache
def _clear_moves(places: tuple[Point, ...], kind: MoveKind) -> tuple[Move, ...]:
    return tuple(move for move in dict.fromkeys(_all_moves(len(places), kind)) if _is_clear(places, move))


def _all_moves(count: int, kind: MoveKind) -> Iterator[Move]:
    size = {"two-swaps": 4, "circle-of-three": 3, "circle-of-four": 4}.get(kind, 2)
    for chosen in itertools.permutations(range(count), size):
        if kind == "give":
            yield Move(bead=(chosen[0], chosen[1]))
        elif kind == "turn":
            signs = itertools.product((1, -1), repeat=2)
            yield from (Move(turns=tuple(sorted(zip(chosen, each, strict=True)))) for each in signs)
        else:
            circles = (chosen[:2], chosen[2:]) if kind == "two-swaps" else (chosen,)
            yield Move(slides=tuple(sorted(pair for each in circles for pair in itertools.pairwise((*each, each[0])))))


def _is_clear(places: Sequence[Point], move: Move) -> bool:
    """Return whether no moving thing meets a cover that is not its own, and each cover is seen near its own places."""
    if move.bead:
        path = Move(slides=(move.bead,))
        others = [place for number, place in enumerate(places) if number not in move.bead]
        spots = (positions(places, path, tenths / 10)[move.bead[0]] for tenths in range(11))
        return all(math.dist(spot, other) > COVER_RADIUS + 0.03 for spot in spots for other in others)
    swaps = [slide for slide in move.slides if slide[0] < slide[1] and slide[::-1] in move.slides]
    middles = [positions(places, Move(slides=(swap,)), 0.5)[swap[0]] for swap in swaps]
    if any(math.dist(*pair) < _SPACING * 1.3 for pair in itertools.combinations(middles, 2)):
        return False  # Two swaps that are side by side would look like a circle of four.
    for moment, end in zip(MOMENTS, (0, 1), strict=True):
        spots_now = positions(places, move, moment)
        for slide in move.slides:
            own = math.dist(spots_now[slide[0]], places[slide[end]])
            rivals = (places[other[end]] for other in move.slides if other != slide)
            if any(math.dist(spots_now[slide[0]], rival) < own + 0.05 for rival in rivals):
                return False
    pairs = (
        pair for tenths in range(1, 10) for pair in itertools.combinations(positions(places, move, tenths / 10), 2)
    )
    return all(math.dist(*pair) > 2 * COVER_RADIUS - 0.005 for pair in pairs)
