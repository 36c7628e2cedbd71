"""Crates that must be pushed onto pads. A search pulls them away from the pads, in rooms that are changed by trial."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...crates.rendering import draw_crate, draw_pad
from ..game import Puzzle
from ..generation import climb, nearest
from ..rendering import PAINTS, Table
from ..search import Layer, Search, pack, unpack
from ..squares import (
    STEPS,
    STRIDE,
    Numbers,
    carve,
    distance,
    flood,
    holds,
    mask_of,
    name_of,
    pick,
    sample,
    shifted,
    squares_in,
    with_wall_moved,
)
from ..types import CratesInitial

_EFFORT = 1_500_000
_MAX_POSITIONS = 100_000
_WORK_PER_LAYER = 300
"""The fixed cost of expanding a layer, in positions."""
_WOOD = "#c98a3f"

Position = tuple[tuple[int, ...], int]
"""The squares of the crates, and that of the porter."""


@dataclass(frozen=True)
class Depot:
    """A room with its pads. A crate has the colour of the pad with the same index."""

    settings: CratesInitial
    floor: int
    pads: tuple[int, ...]

    @cached_property
    def groups(self) -> list[slice]:
        """The indices of the crates of each colour."""
        colours = min(self.settings.colours, len(self.pads))
        ends = [len(self.pads) * colour // colours for colour in range(colours + 1)]
        return list(itertools.starmap(slice, itertools.pairwise(ends)))

    def obvious_pushes(self, crates: Numbers) -> Numbers:
        """Return a lower bound on the pushes for each row of crates, which ignores everything that is in the way.

        It adds up the distances to the pads across and down. On ice it counts the crates that are not on a pad.
        """
        total = np.zeros(len(crates), np.int64)
        for group in self.groups:
            own, pads = crates[:, group], np.array(self.pads[group])
            if self.settings.ice:
                total += (own[..., None] != pads).all(axis=2).sum(axis=1)
            else:
                for at, goal in zip(np.divmod(own, STRIDE), np.divmod(pads, STRIDE), strict=True):
                    total += abs(np.sort(at, axis=1) - np.sort(goal)).sum(axis=1)
        return total

    def packed(self, crates: Numbers, porters: Numbers) -> Numbers:
        """Pack positions, so that those which differ only by walking or by swapping like crates are equal."""
        reach = flood(1 << porters, self.floor ^ (1 << crates).sum(axis=1))
        first = np.bitwise_count((reach & -reach) - 1).astype(np.int64)
        return pack(np.column_stack([*(np.sort(crates[:, group], axis=1) for group in self.groups), first]))

    def pulls(self, positions: Numbers) -> Layer:
        """Return the positions one push earlier. A move is four times the pushed crate's square, plus its direction."""
        squares = unpack(positions, len(self.pads) + 1)
        crates = squares[:, :-1]
        bits = 1 << crates
        taken = bits.sum(axis=1)
        free = self.floor ^ taken
        reach = flood(1 << squares[:, -1], free)
        found = []
        for direction, step in enumerate(STEPS.values()):
            movable = taken & ~shifted(free, -step) if self.settings.ice else taken
            for length in range(1, STRIDE - 2 if self.settings.ice else 2):
                movable = movable & shifted(free, length * step) & shifted(free, (length + 1) * step)
                parents, which = np.nonzero(bits & (movable & shifted(reach, length * step))[:, None])
                origins = crates[parents, which] - length * step
                found.append((parents, which, origins, origins - step, 4 * origins + direction))
        parents, which, origins, porters, moves = map(np.concatenate, zip(*found, strict=True))
        earlier = crates[parents]
        earlier[np.arange(len(parents)), which] = origins
        return Layer(self.packed(earlier, porters), parents, moves)

    def changed(self, rng: np.random.Generator) -> Self:
        """Return the room with one pad or one wall moved."""
        floor = with_wall_moved(rng, self.floor, self.settings.board, mask_of(self.pads))
        if floor != self.floor and rng.random() < 0.7:
            return replace(self, floor=floor)
        moved, to = pick(rng, self.pads), pick(rng, squares_in(self.floor ^ mask_of(self.pads)))
        return replace(self, pads=tuple(to if pad == moved else pad for pad in self.pads))


class Crates(Puzzle[Position]):
    """A puzzle like Sokoban. Its difficulty is the number of pushes that it needs beyond the obvious ones."""

    title, Settings, moves_per_step = "Crates", CratesInitial, 3

    def __init__(self, depot: Depot, start: Position, solution: Sequence[str]) -> None:
        self.depot = depot
        self.pages = ("squares", "crates", "crates-ice" if depot.settings.ice else "crates-dry")
        super().__init__(start, solution, depot.settings.spare, len(solution) - self.obvious_pushes(start))

    @classmethod
    def candidates(cls, rng: np.random.Generator, settings: CratesInitial) -> Iterator[Self]:
        attempts = climb(
            lambda: _random_depot(rng, settings), lambda depot: depot.changed(rng), cls._hardest_start, settings.detour
        )
        return nearest(attempts, settings.detour, _EFFORT * settings.effort)

    @classmethod
    def _hardest_start(cls, depot: Depot) -> tuple[Self | None, int]:
        """Return the game in a room whose detour comes nearest to the one asked for, and the work that it took."""
        count, porters = len(depot.pads), np.array(squares_in(depot.floor ^ mask_of(depot.pads)))
        search = Search(depot.packed(np.tile(depot.pads, (len(porters), 1)), porters), depot.pulls)
        best = (-1, 0, 0)
        for positions in search:
            crates = unpack(positions, count)
            is_scattered = 2 * np.bitwise_count((1 << crates).sum(axis=1) & mask_of(depot.pads)) <= count
            detours = np.where(is_scattered, search.depth - depot.obvious_pushes(crates), -1)
            best = max(best, (int(detours.max()), search.depth, int(detours.argmax())))
            if best[0] >= depot.settings.detour or search.visited > _MAX_POSITIONS * depot.settings.effort:
                break
        work, (detour, depth, index) = search.visited + _WORK_PER_LAYER * search.depth, best
        if detour < 0:
            return None, work
        *start, porter = map(int, unpack(search.layers[depth].positions[index], count + 1))
        solution = [f"{name_of(move // 4)} {list(STEPS)[move % 4]}" for move in search.path(depth, index)[::-1]]
        return cls(depot, (tuple(start), porter), solution), work

    def obvious_pushes(self, position: Position) -> int:
        """Return a lower bound on the pushes that a position needs."""
        return int(self.depot.obvious_pushes(np.array([position[0]]))[0])

    def options(self, position: Position) -> Mapping[str, Position]:
        crates, porter = position
        free = self.depot.floor ^ mask_of(crates)
        reach, options = flood(1 << porter, free), {}
        for crate, (direction, step) in itertools.product(crates, STEPS.items()):
            if holds(reach, crate - step) and holds(free, end := crate + step):
                while self.depot.settings.ice and holds(free, end + step):
                    end += step
                options[f"{name_of(crate)} {direction}"] = tuple(end if at == crate else at for at in crates), crate
        return options

    def gap(self, position: Position) -> int:
        groups = ((position[0][group], self.depot.pads[group]) for group in self.depot.groups)
        return sum(min(distance(crate, pad) for pad in pads) for crates, pads in groups for crate in crates)

    def draw(self, table: Table) -> None:
        depot, (crates, porter) = self.depot, self.position
        settings = depot.settings
        table.room(settings.width, settings.height, depot.floor, ("#e2f3fb", "#d2e9f6") if settings.ice else None)
        paints = list(zip(depot.groups, PAINTS.values() if len(depot.groups) > 1 else [_WOOD], strict=False))
        for squares, draw in ((depot.pads, draw_pad), (crates, draw_crate)):
            for group, paint in paints:
                for square in squares[group]:
                    draw(table.canvas, *table.middle(square), paint)
        table.figure("porter", porter)


def _random_depot(rng: np.random.Generator, settings: CratesInitial) -> Depot:
    """Return a room whose pads lie close together, so that a crate on one is in the way of the others."""
    floor = carve(rng, settings.width, settings.height, settings.floor)
    squares = squares_in(floor)
    centre = pick(rng, squares)
    near = sorted(squares, key=lambda square: distance(square, centre))[: 2 * settings.crates]
    return Depot(settings, floor, sample(rng, near, settings.crates))
