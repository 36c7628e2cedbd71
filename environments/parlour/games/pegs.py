"""Peg solitaire on an irregular board. A layout is made by jumping backward from the last peg."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np

from ..game import Puzzle
from ..generation import climb, nearest
from ..rendering import GOLD, Table
from ..search import Layer, Search
from ..squares import STEPS, Numbers, carve, distance, holds, mask_of, name_of, pick, squares_in
from ..types import PegsInitial

_EFFORT = 2_000_000
_MAX_POSITIONS = 200_000
_WORK_PER_LAYER = 200

Jumps = Mapping[str, tuple[int, int]]
"""For each jump's name, the mask of its three holes and the mask of the two that must hold pegs."""


class Layout(NamedTuple):
    """A board, its goal, its pegs, and the jumps that leave one peg at the goal."""

    floor: int
    goal: int
    pegs: int
    solution: tuple[str, ...]

    def grown(self, rng: np.random.Generator, count: int, skip: int = 0) -> "Layout":
        """Make the first `skip` jumps, and then jump backward at random until there are `count` pegs or no way on."""
        jumps, pegs, solution = _jumps(self.floor), self.pegs, self.solution[skip:]
        for name in self.solution[:skip]:
            pegs ^= jumps[name][0]
        while pegs.bit_count() < count:
            if not (undoable := [name for name, (holes, full) in jumps.items() if pegs & holes == holes ^ full]):
                break
            solution = (pick(rng, undoable), *solution)
            pegs ^= jumps[solution[0]][0]
        return Layout(self.floor, self.goal, pegs, solution)


class Pegs(Puzzle[int]):
    """A position is the mask of the pegs. The difficulty is in bits: random jumps win once in 2 to that power."""

    title, Settings, moves_per_step = "Pegs", PegsInitial, 2
    pages = ("squares", "pegs")

    def __init__(self, settings: PegsInitial, layout: Layout, luck: float) -> None:
        super().__init__(layout.pegs, layout.solution, 0, -math.log2(luck))
        self.settings, self.floor, self.goal, self._jumps = settings, layout.floor, layout.goal, _jumps(layout.floor)

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: PegsInitial) -> Iterator[Self]:
        def fresh() -> Layout:
            floor = carve(rng, settings.width, settings.height, settings.floor)
            goal = pick(rng, squares_in(floor))
            return Layout(floor, goal, 1 << goal, ()).grown(rng, settings.pegs)

        def changed(layout: Layout) -> Layout:
            return layout.grown(rng, settings.pegs, skip=int(rng.integers(1, 7)))

        def rated(layout: Layout) -> tuple[Self | None, int]:
            if layout.pegs.bit_count() < settings.pegs:
                return None, _WORK_PER_LAYER
            luck, work = _luck(_jumps(layout.floor), layout.pegs, layout.goal)
            return cls(settings, layout, luck) if luck else None, work

        return nearest(climb(fresh, changed, rated, settings.bits), settings.bits, _EFFORT)

    def options(self, position: int) -> Mapping[str, int]:
        return {name: position ^ holes for name, (holes, full) in self._jumps.items() if position & holes == full}

    def gap(self, position: int) -> int:
        return sum(distance(peg, self.goal) for peg in squares_in(position))

    def random_move(self, rng: np.random.Generator) -> str:
        return pick(rng, list(self._jumps))

    def counters(self) -> Mapping[str, str]:
        return {"PEGS": str(self.position.bit_count())}

    def draw(self, table: Table) -> None:
        table.board(self.settings.width, self.settings.height, "#4d3019")
        for square in squares_in(self.floor):
            x, y = table.middle(square)
            table.tile(square, ("#d9ae72", "#d2a567"))
            if square == self.goal:
                table.canvas.oval(x, y, 37, 37, GOLD, "#7a5a00")
            table.canvas.oval(x, y, 11, 11, "#5a3a1c")
            if holds(self.position, square):
                table.disc(square, "#2766c4", 26)
                table.canvas.oval(x - 8, y - 9, 6, 5, "#ffffff90")


def _jumps(floor: int) -> Jumps:
    lines = ((start, start + step, start + 2 * step) for start in squares_in(floor) for step in STEPS.values())
    return {
        f"{name_of(line[0])} {name_of(line[2])}": (mask_of(line), mask_of(line[:2]))
        for line in lines
        if all(holds(floor, square) for square in line)
    }


def _luck(jumps: Jumps, pegs: int, goal: int) -> tuple[float, int]:
    """Return the chance that random jumps win, or 0 if there are too many positions, and the work that it took."""
    holes, full = np.array(list(jumps.values())).T
    expansions: list[Layer] = []

    def expand(positions: Numbers) -> Layer:
        moves, parents = np.nonzero(positions & holes[:, None] == full[:, None])
        expansions.append(Layer(positions[parents] ^ holes[moves], parents, moves))
        return expansions[-1]

    search = Search([pegs], expand)
    if any(search.visited > _MAX_POSITIONS for _ in search):
        return 0.0, search.visited
    luck = (search.layers[-1].positions == 1 << goal).astype(float)
    for depth in reversed(range(search.depth)):
        children, count = expansions[depth], len(search.layers[depth].positions)
        after = luck[np.searchsorted(search.layers[depth + 1].positions, children.positions)]
        choices = np.maximum(np.bincount(children.parents, minlength=count), 1)
        luck = np.bincount(children.parents, after, count) / choices
    return float(luck[0]), search.visited + _WORK_PER_LAYER * search.depth
