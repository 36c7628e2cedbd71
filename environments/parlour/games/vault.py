"""A maze with locked doors and too few keys, in which a treasure must be reached."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..._shared.mazes import Door, Maze
from ..._shared.plans import Plan
from ..game import Puzzle
from ..rendering import GOLD, PAINTS, Table
from ..types import VaultInitial

_CHANGES = 150
"""The most changes to the keys that are tried, to make the shortest solution as long as the settings ask."""
_DETOUR = 2
"""The fewest doors that should be opened only for the keys behind them."""


class Progress(NamedTuple):
    """The rooms that have been reached, and the doors that have been opened."""

    rooms: frozenset[int]
    opened: frozenset[int] = frozenset()
    has_missed: bool = False
    """Whether the player has named a door that is out of reach."""


class Vault(Puzzle[Progress]):
    """Each key opens one door. The difficulty is the number of cells in the rooms of a shortest solution."""

    title = "Vault"
    pages = ("maze", "vault")
    Settings = VaultInitial
    moves_per_step = 20

    def __init__(self, maze: Maze, rooms: list[list[int]], doors: list[Door], keys: list[int], ends: Sequence[int]):
        self.maze, self.doors, self.keys, (self.start, self.goal) = maze, doors, keys, ends
        self.nooks = [maze.nook(room, {door.cell for door in doors}) for room in rooms]
        solution = _shortest(doors, keys, *ends)
        cells = sum(len(rooms[room]) for room in {room for index in solution for room in doors[index].rooms})
        super().__init__(Progress(frozenset(ends[:1])), [str(index + 1) for index in solution], len(doors), cells)

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: VaultInitial) -> Iterator[Self]:
        while True:
            maze = Maze(*settings.size, rng)
            rooms, doors = maze.divide(settings.rooms, settings.loops, rng)
            doors, keys = [doors[index] for index in rng.permutation(len(doors))], [1] * len(rooms)
            start, *others = rng.permutation(len(rooms)).tolist()
            away = {room: len(_shortest(doors, keys, start, room)) for room in others}
            goal = max((room for room in others if away[room] <= settings.moves - _DETOUR), key=away.__getitem__)
            moves = away[goal]
            for _ in range(_CHANGES):
                changed = list(keys)
                for room in rng.choice(others, 2):
                    changed[room] = int(rng.choice((0, 0, 1, 2))) if room != goal else 1
                if moves <= (now := len(_shortest(doors, changed, start, goal))) <= settings.moves:
                    keys, moves = changed, now
            if moves > away[goal]:
                yield cls(maze, rooms, doors, keys, (start, goal))

    def options(self, position: Progress) -> Mapping[str, Progress]:
        if position.has_missed or not self._keys_left(position):
            return {}
        return {
            str(index + 1): Progress(position.rooms.union(door.rooms), position.opened | {index})
            if position.rooms.intersection(door.rooms)
            else position._replace(has_missed=True)
            for index, door in enumerate(self.doors)
            if index not in position.opened
        }

    def gap(self, position: Progress) -> int:
        """Return the number of doors between the reached rooms and the treasure."""
        rooms, count = position.rooms, 0
        while self.goal not in rooms:
            rooms, count = rooms.union(*(door.rooms for door in self.doors if rooms & {*door.rooms})), count + 1
        return count

    def counters(self) -> Mapping[str, str]:
        return {"KEYS": str(self._keys_left(self.position))}

    def draw(self, table: Table) -> None:
        shut = {index + 1: door.cell for index, door in enumerate(self.doors) if index not in self.position.opened}
        plan = Plan(self.maze, "brick", shut.values())
        for number, cell in shut.items():
            plan.mark(cell, str(number))
        for room, count in enumerate(self.keys):
            if count and room not in self.position.rooms and room != self.goal:
                plan.mark(self.nooks[room], f"+{count}", GOLD)
        plan.mark(self.nooks[self.start], "S", PAINTS["blue"], "#ffffff")
        plan.mark(self.nooks[self.goal], "T", PAINTS["green"], "#ffffff")
        table.cover(plan.canvas)

    def _keys_left(self, position: Progress) -> int:
        return sum(self.keys[room] for room in position.rooms) - len(position.opened)


def _shortest(doors: Sequence[Door], keys: Sequence[int], start: int, goal: int) -> list[int]:
    """Return the indices of the fewest doors that lead to the goal, or none if the keys do not suffice."""
    layer = {frozenset([start]): list[int]()}
    while layer:
        following = {}
        for (rooms, opened), (index, door) in itertools.product(layer.items(), enumerate(doors)):
            if (door.rooms[0] in rooms) != (door.rooms[1] in rooms):
                if goal in door.rooms:
                    return [*opened, index]
                after = rooms.union(door.rooms)
                if sum(keys[room] for room in after) >= len(after):
                    following[after] = [*opened, index]
        layer = following
    return []
