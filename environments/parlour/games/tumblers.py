"""A machine whose levers rearrange tiles by hidden rules. Tiles look alike, so one pull may not show a whole rule."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Self

import numpy as np

from ..rehearsal import Rehearsed
from ..rendering import PAINTS, PALE, Table
from ..search import Layer, Search
from ..squares import Numbers, rectangle, sample
from ..types import TumblersInitial

_WIDTH, _HEIGHT = 4, 3
_PLACES = np.arange(_WIDTH * _HEIGHT)
_TRIES_PER_DEPTH = 20
"""The number of machines that are tried before a shorter solution and a smaller search are accepted."""

Position = tuple[int, ...]
"""The colour of each tile, in reading order."""
Shuffle = tuple[int, ...]
"""For each place, the place that its new tile comes from."""


@cache
def shuffles() -> list[Shuffle]:
    """Return everything that a lever may do."""
    found, grid = set(), _PLACES.reshape(_HEIGHT, _WIDTH)
    spans = (itertools.combinations(range(side), 2) for side in grid.shape)
    for (top, bottom), (left, right) in itertools.product(*spans):
        block = grid[top : bottom + 1, left : right + 1]
        border = np.concatenate([block[0, :-1], block[:-1, -1], block[-1, :0:-1], block[:0:-1, 0]])
        turns = [(border, np.roll(border, way)) for way in (1, -1)]
        for places, sources in turns + [(block, np.flip(block, axes)) for axes in (0, 1, (0, 1))]:
            shuffle = _PLACES.copy()
            shuffle[places] = sources
            found.add(tuple(shuffle.tolist()))
    return sorted(found)


class Tumblers(Rehearsed[Position, Shuffle]):
    """The tiles must be arranged like a pattern."""

    title, Settings = "Tumblers", TumblersInitial
    pages = ("tumblers", "rehearsal")

    def __init__(self, settings: TumblersInitial, levers: Sequence[Shuffle], search: Search, goal: int) -> None:
        """Make the game whose goal is the position at the index `goal` of a search's last layer."""
        self.levers = {str(number): shuffle for number, shuffle in enumerate(levers, 1)}
        ends = search.layers[0].positions[0], search.layers[-1].positions[goal]
        start, self.pattern = (tuple((each >> 3 * _PLACES & 7).tolist()) for each in ends)
        solution = [str(move + 1) for move in search.path(search.depth, goal)]
        super().__init__(start, solution, settings.spare, search.visited, settings.rehearsal)

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: TumblersInitial) -> Iterator[Self]:
        for attempt in itertools.count():
            eased = attempt // _TRIES_PER_DEPTH
            moves = max(settings.moves - eased, 3)
            levers = _entangled_levers(rng, settings.levers)
            start = rng.permutation(_PLACES % settings.colours)
            search = Search([int((start << 3 * _PLACES).sum())], partial(_pulls, levers))
            if any(search.depth == moves for _ in search) and search.visited >= settings.positions >> 2 * eased:
                game = cls(settings, levers, search, int(rng.integers(len(search.layers[-1].positions))))
                if game.can_be_learned():
                    yield game

    def options(self, position: Position) -> Mapping[str, Position]:
        return {lever: _shuffled(position, shuffle) for lever, shuffle in self.levers.items()}

    def gap(self, position: Position) -> int:
        return sum(tile != wanted for tile, wanted in zip(position, self.pattern, strict=True))

    def possible_rules(self) -> Sequence[Sequence[Shuffle]]:
        return [shuffles()] * len(self.levers)

    def fitting_after(self, lever: str) -> Sequence[Sequence[Shuffle]]:
        after = _shuffled(self.position, self.levers[lever])
        return [
            [rule for rule in rules if name != lever or _shuffled(self.position, rule) == after]
            for name, rules in zip(self.levers, self.fitting, strict=True)
        ]

    def predictions(self, part: int, lever: str) -> set[Hashable]:
        return {_shuffled(self.position, rule) for rule in self.fitting[part] if lever == str(part + 1)}

    def draw(self, table: Table) -> None:
        sides = ((570, "MACHINE", "#8a6a2c", self.position), (1030, "PATTERN", "#4a5568", self.pattern))
        for centre, label, frame, tiles in sides:
            table.board(_WIDTH, _HEIGHT, frame, centre)
            table.canvas.text(centre, 170, label, 26, PALE, "mm", bold=True)
            for square, tile in zip(rectangle(_WIDTH, _HEIGHT), tiles, strict=True):
                (x, y), (colour, paint) = table.middle(square), list(PAINTS.items())[tile]
                table.canvas.box((x - 37, y - 37, 74, 74), paint, 10, "#00000070")
                table.figure(colour, square)


def _entangled_levers(rng: np.random.Generator, count: int) -> tuple[Shuffle, ...]:
    """Return levers such that every tile is moved, nearly all by two or more, and at most one lever undoes itself."""
    while True:
        levers = sample(rng, shuffles(), count)
        movers = (np.array(levers) != _PLACES).sum(axis=0)
        mirrors = sum(_shuffled(lever, lever) == tuple(_PLACES) for lever in levers)
        if movers.min() >= 1 and (movers == 1).sum() <= 3 and mirrors <= 1:
            return levers


def _shuffled(tiles: Position, shuffle: Shuffle) -> Position:
    return tuple(tiles[source] for source in shuffle)


def _pulls(levers: Sequence[Shuffle], positions: Numbers) -> Layer:
    """Return the positions after each pull. A packed position has three bits for each tile."""
    tiles = [positions >> 3 * place & 7 for place in range(len(_PLACES))]
    none = np.zeros_like(positions)
    return Layer.of_children([sum((tiles[at] << 3 * to for to, at in enumerate(lever)), none) for lever in levers])
