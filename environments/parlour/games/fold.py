"""A maze with wolves and sheep in it, which must be kept apart by shutting as few gates as possible."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from ..._shared.mazes import Door, Maze
from ..._shared.plans import Plan
from ..game import Puzzle
from ..rendering import PAINTS, Table
from ..types import FoldInitial

_PLACINGS = 40
"""How often the animals are placed, in search of a solution with as many gates as the settings ask."""


class Fold(Puzzle[frozenset[int]]):
    """A position is the shut gates. The difficulty is the number of cells to search, for each gate to be shut."""

    title = "Fold"
    pages = ("maze", "fold")
    Settings = FoldInitial
    moves_per_step = 20

    def __init__(self, maze: Maze, nooks: list[int], gates: list[Door], wolves: list[int], sheep: list[int]) -> None:
        self.maze, self.nooks, self.gates, self.wolves, self.sheep = maze, nooks, gates, wolves, sheep
        solution = [str(index + 1) for index in _least_cut(gates, wolves, sheep)]
        super().__init__(frozenset(), solution, 0, len(maze.open) * len(solution))

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: FoldInitial) -> Iterator[Self]:
        while True:
            maze = Maze(*settings.size, rng)
            rooms, gates = maze.divide(settings.rooms, settings.loops, rng)
            gates = [gates[index] for index in rng.permutation(len(gates))]
            nooks = [maze.nook(room, {gate.cell for gate in gates}) for room in rooms]
            placings = (rng.permutation(len(rooms))[: 2 * settings.animals].reshape(2, -1) for _ in range(_PLACINGS))
            games = (cls(maze, nooks, gates, *placing.tolist()) for placing in placings)
            yield min(games, key=lambda game: (abs(game.limit - settings.moves), -game._saving()))

    def options(self, position: frozenset[int]) -> Mapping[str, frozenset[int]]:
        return {str(index + 1): position | {index} for index in range(len(self.gates)) if index not in position}

    def gap(self, position: frozenset[int]) -> int:
        """Return the number of sheep that a wolf can reach."""
        shut = {self.gates[index].cell for index in position}
        prowled = {cell for room in self.wolves for cell in self.maze.steps_from(self.nooks[room], shut)}
        return sum(self.nooks[room] in prowled for room in self.sheep)

    def tempting_move(self) -> str:
        """Return the open gate that is nearest to a wolf as the crow flies."""
        wolves = self.maze.centres[[self.nooks[room] for room in self.wolves]]
        return min(
            self.options(self.position),
            key=lambda move: np.linalg.norm(wolves - self.maze.centres[self.gates[int(move) - 1].cell], axis=1).min(),
        )

    def draw(self, table: Table) -> None:
        plan = Plan(self.maze, "stone", [gate.cell for gate in self.gates])
        for index, gate in enumerate(self.gates):
            plan.mark(gate.cell, *(("X", PAINTS["slate"], "#ffffff") if index in self.position else (str(index + 1),)))
        for rooms, letter, paint in ((self.wolves, "W", "red"), (self.sheep, "S", "blue")):
            for room in rooms:
                plan.mark(self.nooks[room], letter, PAINTS[paint], "#ffffff")
        table.cover(plan.canvas)

    def _saving(self) -> int:
        """Return how many gates the solution saves over shutting in all wolves, or all sheep, where they stand."""
        return min(len(_leaving(self.gates, rooms)) for rooms in (self.wolves, self.sheep)) - self.limit


def _leaving(gates: Sequence[Door], rooms: Sequence[int]) -> list[int]:
    """Return the indices of the gates between these rooms and the others."""
    return [index for index, gate in enumerate(gates) if (gate.rooms[0] in rooms) != (gate.rooms[1] in rooms)]


def _least_cut(gates: Sequence[Door], wolves: Sequence[int], sheep: Sequence[int]) -> list[int]:
    """Return the indices of the fewest gates that part wolves from sheep. They are the bottleneck of a maximum flow."""
    from scipy.sparse import csgraph, csr_array

    source = 1 + max(max(gate.rooms) for gate in gates)
    capacity = np.zeros((source + 2, source + 2), np.int32)
    for gate in gates:
        capacity[gate.rooms] = capacity[gate.rooms[::-1]] = 1
    capacity[source, wolves] = capacity[sheep, source + 1] = len(gates)
    flow = csgraph.maximum_flow(csr_array(capacity), source, source + 1).flow.toarray()
    return _leaving(gates, csgraph.breadth_first_order(csr_array(capacity - flow), source)[0].tolist())
