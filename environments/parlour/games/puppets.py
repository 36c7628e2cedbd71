"""Puppets that all move at each pull of a lever, each by a hidden rule of its own."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...crates.rendering import draw_pad
from ..rehearsal import Rehearsed
from ..rendering import PAINTS, Table
from ..search import Layer, Search, pack, unpack
from ..squares import STEPS, STRIDE, Numbers, carve, distance, holds, mask_of, sample, shifted, squares_in
from ..types import PuppetsInitial

_LEVERS = ("1", "2", "3", "4")
_MAX_POSITIONS = 600_000
_TRIES_PER_DEPTH = 40
"""The number of stages that are tried before a shorter solution and a smaller search are accepted."""

Position = tuple[int, ...]
"""The square of each puppet."""


class Strings(NamedTuple):
    """A puppet's rule: its step for each lever, and the most steps that it takes at one pull."""

    steps: tuple[int, ...]
    stride: int

    def walk(self, square: int, lever: str, free: int) -> int:
        """Return the square where the puppet stops."""
        step = self.steps[_LEVERS.index(lever)]
        for _ in range(self.stride):
            square += step if holds(free, square + step) else 0
        return square


_RULES = [Strings(steps, stride) for steps in itertools.permutations(STEPS.values()) for stride in (1, 2, STRIDE - 2)]


@dataclass(frozen=True)
class Stage:
    """The floor, and the rule of each puppet."""

    floor: int
    strings: tuple[Strings, ...]

    def after(self, position: Position, lever: str) -> Position:
        """Return the position after a pull."""
        squares = list(position)
        for index, strings in enumerate(self.strings):
            squares[index] = strings.walk(squares[index], lever, self.floor ^ mask_of(squares))
        return tuple(squares)

    def pulls(self, positions: Numbers) -> Layer:
        """Return the packed positions after each pull."""
        children = []
        for lever in range(len(_LEVERS)):
            squares = unpack(positions, len(self.strings))
            for index, (steps, stride) in enumerate(self.strings):
                can_go = shifted(self.floor ^ (1 << squares).sum(axis=1), -steps[lever])
                for _ in range(stride):
                    squares[:, index] += steps[lever] * (can_go >> squares[:, index] & 1)
            children.append(pack(squares))
        return Layer.of_children(children)


class Puppets(Rehearsed[Position, Strings]):
    """The puppets must all be at home at once. Their homes are near, so the way there gives no hint of progress."""

    title, Settings = "Puppets", PuppetsInitial
    pages = ("puppets", "rehearsal")

    def __init__(self, settings: PuppetsInitial, stage: Stage, search: Search, home: int) -> None:
        """Make the game whose goal is the position at the index `home` of a search's last layer."""
        self.settings, self.stage = settings, stage
        ends = search.layers[0].positions[0], search.layers[-1].positions[home]
        start, self.homes = (tuple(map(int, unpack(each, settings.puppets))) for each in ends)
        solution = [_LEVERS[move] for move in search.path(search.depth, home)]
        super().__init__(start, solution, settings.spare, search.visited, settings.rehearsal)

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: PuppetsInitial) -> Iterator[Self]:
        for attempt in itertools.count():
            eased = attempt // _TRIES_PER_DEPTH
            moves = max(settings.moves - eased, 4)
            floor = carve(rng, settings.width, settings.height, settings.floor)
            stage = Stage(floor, sample(rng, _RULES, settings.puppets))
            start = np.array(sample(rng, squares_in(floor), settings.puppets))
            search = Search([int(pack(start))], stage.pulls)
            is_deep = any(search.depth == moves or search.visited > _MAX_POSITIONS for _ in search)
            if is_deep and search.visited >= settings.positions >> 2 * eased:
                squares = unpack(search.layers[-1].positions, settings.puppets)
                away = abs(squares // STRIDE - start // STRIDE) + abs(squares % STRIDE - start % STRIDE)
                game = cls(settings, stage, search, int(abs(away - 2).sum(axis=1).argmin()))
                if game.can_be_learned():
                    yield game

    def options(self, position: Position) -> Mapping[str, Position]:
        return {lever: self.stage.after(position, lever) for lever in _LEVERS}

    def gap(self, position: Position) -> int:
        return sum(map(distance, position, self.homes))

    def possible_rules(self) -> Sequence[Sequence[Strings]]:
        return [_RULES] * self.settings.puppets

    def fitting_after(self, lever: str) -> Sequence[Sequence[Strings]]:
        before, after, fitting = self.position, self.stage.after(self.position, lever), []
        for index, rules in enumerate(self.fitting):
            free = self.stage.floor ^ mask_of(after[:index] + before[index:])
            fitting.append([rule for rule in rules if rule.walk(before[index], lever, free) == after[index]])
        return fitting

    def predictions(self, part: int, lever: str) -> set[Hashable]:
        free = self.stage.floor ^ mask_of(self.position)
        return {rule.walk(self.position[part], lever, free) for rule in self.fitting[part]}

    def draw(self, table: Table) -> None:
        table.room(self.settings.width, self.settings.height, self.stage.floor)
        for home, paint in zip(self.homes, PAINTS.values(), strict=False):
            draw_pad(table.canvas, *table.middle(home), paint)
        for square, paint in zip(self.position, PAINTS.values(), strict=False):
            x, y = table.middle(square)
            table.canvas.polygon((x - 11, y - 2, x + 11, y - 2, x + 23, y + 29, x - 23, y + 29), paint)
            table.figure("puppet", square)
            table.canvas.polygon((x - 15, y - 15, x, y - 32, x + 15, y - 15), paint)
