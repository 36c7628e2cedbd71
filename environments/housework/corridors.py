"""The winding corridors of a rambling house. How long a walk takes must be read from their plan."""

import itertools
import math

import numpy as np

from dualexam.core import Image

from .._shared.mazes import Maze
from .._shared.plans import Plan
from ..chores.house import HOUSE, ROOMS

_CELLS_PER_DOOR = 55
_LOOPS = 2
_PLACINGS = 60
"""How often the rooms are placed, in search of a plan on which near-looking rooms are far apart."""


class Corridors:
    """A maze with doors in it, and a place in it for each room of the home."""

    def __init__(self, size: tuple[int, int], rng: np.random.Generator) -> None:
        self.maze = maze = Maze(*size, rng)
        parts, self.doors = maze.divide(max(len(ROOMS) + 2, len(maze.open) // _CELLS_PER_DOOR), _LOOPS, rng)
        nooks = [maze.nook(part, {door.cell for door in self.doors}) for part in parts]
        counts = np.full((len(parts),) * 2, math.inf)
        np.fill_diagonal(counts, 0)
        for door in self.doors:
            counts[door.rooms] = counts[door.rooms[::-1]] = 1
        for middle in range(len(parts)):
            counts = np.minimum(counts, counts[:, [middle]] + counts[middle])

        def misleading(placing: list[int]) -> float:
            """Return by how many doors, in all, the nearer of two rooms as the crow flies is the longer walk."""
            return sum(
                max(0, counts[start, near] - counts[start, far])
                for start, near, far in itertools.permutations(placing, 3)
                if math.dist(*maze.centres[[nooks[start], nooks[near]]])
                < math.dist(*maze.centres[[nooks[start], nooks[far]]])
            )

        placings = (rng.permutation(len(parts))[: len(ROOMS)].tolist() for _ in range(_PLACINGS))
        part_of = dict(zip(ROOMS, max(placings, key=misleading), strict=True))
        self.cells = {room: nooks[part] for room, part in part_of.items()}
        self._minutes = {
            (source, target): 1 + 2 * int(counts[part_of[here.room], part_of[there.room]]) if source != target else 0
            for (source, here), (target, there) in itertools.product(HOUSE.fixtures.items(), repeat=2)
        }

    def walk_minutes(self, source: str, target: str) -> int:
        """Return the minutes from one fixture to another: one, and two more for each door on the way with fewest."""
        return self._minutes[source, target]

    def plan(self) -> Image:
        """Return the corridors from above, with each room as its first letter."""
        plan = Plan(self.maze, "brick", [door.cell for door in self.doors])
        for room, cell in self.cells.items():
            plan.mark(cell, room[0].upper(), "#2f7de1", "#ffffff")
        return plan.canvas.image()
