"""Mazes whose cells are irregular polygons, so that there are no rows or columns to read them by.

Lengths are in pitches. A cell's area is about one square pitch.
"""

import itertools
import math
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import InvalidError

Array = NDArray[Any]
Border = tuple[int, int]
"""Two cells that touch, with the lower number first. Numbers from the count of cells on lie outside the maze."""

_MIN_GAP = 0.56
"""The least distance between the two ends of an opening."""
_MIN_ROOM = 0.45
"""The least distance from the middle of a roomy cell to its borders. A marker there hides no wall."""
_MIN_PASSABLE = 0.33
"""A cell with less room than this is walled in, since it would not look like a way."""
_MARGIN = 2
_RELAXATIONS, _SAMPLES = 9, 3
"""How often each cell is moved to its own middle, and how many samples in each pitch find that middle."""
_BRANCHING = 0.06
"""How often the digging jumps back to an earlier cell, and so starts a long side passage."""
_SPLITS = 4
"""A room is split at one of this many places that halve it best."""


@dataclass(frozen=True)
class Door:
    """A cell with two openings, which is the only direct way between two rooms."""

    cell: int
    rooms: tuple[int, int]


class Maze:
    """A maze with exactly one way between any two cells, until `divide` adds loops."""

    def __init__(self, width: int, height: int, rng: np.random.Generator) -> None:
        self.size = width, height
        self.centres, self.borders = _cells(width, height, rng)
        self._room = np.zeros(max(map(max, self.borders)) + 1)
        self._room[: len(self.centres)] = np.inf
        for border, ends in self.borders.items():
            for cell in (each for each in border if each < len(self.centres)):
                self._room[cell] = min(self._room[cell], _distance_to(self.centres[cell], *ends))
        self._beside: dict[int, list[int]] = {cell: [] for cell in range(len(self.centres))}
        for (cell, other), ends in self.borders.items():
            if math.dist(*ends) >= _MIN_GAP and min(self._room[cell], self._room[other]) >= _MIN_PASSABLE:
                self._beside[cell].append(other)
                self._beside[other].append(cell)
        self.open: dict[int, list[int]] = {}
        """The cells to which each cell has an opening. A few cells are walled in, and are not listed."""
        while len(self.open) < len(self.centres) / 2:
            self.dig([int(rng.integers(len(self.centres)))], rng)

    @property
    def walls(self) -> Array:
        """The two ends of each wall."""
        return np.array([ends for (cell, other), ends in self.borders.items() if other not in self.open.get(cell, ())])

    def is_roomy(self, cell: int) -> bool:
        """Return whether a marker fits into a cell."""
        return bool(self._room[cell] >= _MIN_ROOM)

    def outline(self, cell: int) -> Array:
        """Return the corners of a cell, in order around it."""
        corners = np.unique(np.vstack([ends for border, ends in self.borders.items() if cell in border]), axis=0)
        return np.asarray(corners[np.argsort(np.arctan2(*(corners - self.centres[cell]).T))])

    def steps_from(self, start: int, shut: Collection[int] = ()) -> dict[int, int]:
        """Return the number of steps to each cell that can be reached without entering `shut`, nearest first."""
        steps, frontier = {start: 0}, deque([start])
        while frontier:
            here = frontier.popleft()
            for there in self.open[here]:
                if there not in steps and there not in shut:
                    steps[there] = steps[here] + 1
                    frontier.append(there)
        return steps

    def way(self, start: int, goal: int, shut: Collection[int] = ()) -> list[int]:
        """Return the cells of a shortest way, with both its ends. There must be one that avoids `shut`."""
        steps, cells = self.steps_from(goal, shut), [start]
        while cells[-1] != goal:
            cells.append(min((each for each in self.open[cells[-1]] if each in steps), key=steps.__getitem__))
        return cells

    def divide(self, rooms: int, loops: int, rng: np.random.Generator) -> tuple[list[list[int]], list[Door]]:
        """Split the maze into rooms of like size, and open up to `loops` dead ends as further doors.

        Return the cells of each room, of which at least one is roomy, and the doors.
        Raises `InvalidError` if the maze is too small.
        """
        cuts, parts = list[int](), [list(self.open)]
        while len(parts) < rooms:
            splittable = [part for part in parts if self._cuts(part[0], cuts)]
            if not splittable:
                raise InvalidError("the maze is too small for so many rooms")
            parts.remove(largest := max(splittable, key=len))
            fitting = self._cuts(largest[0], cuts)
            cuts.append(fitting[rng.integers(min(_SPLITS, 1 + len(fitting) // _SPLITS))])
            parts += [list(self.steps_from(side, cuts)) for side in self.open[cuts[-1]]]
        room_of = {cell: number for number, part in enumerate(parts) for cell in part}
        doors = [Door(cut, (room_of[self.open[cut][0]], room_of[self.open[cut][1]])) for cut in cuts]
        for cell in rng.permutation(sorted(room_of)).tolist():
            has_spare = sum(map(self.is_roomy, parts[room_of[cell]])) > 1
            if len(doors) < len(cuts) + loops and has_spare and (door := self._opened(cell, room_of, doors)):
                doors.append(door)
                parts[room_of.pop(cell)].remove(cell)
        return parts, doors

    def nook(self, room: Collection[int], doors: Collection[int]) -> int:
        """Return the roomy cell of a room that is farthest from the nearest of its doors."""
        steps = [self.steps_from(door, doors) for door in doors if any(each in room for each in self.open[door])]
        return max(room, key=lambda cell: (self.is_roomy(cell), min(each[cell] for each in steps)))

    def dig(self, roots: Sequence[int], rng: np.random.Generator) -> None:
        """Shut all openings, and dig anew from each root in turn. What is dug from two roots never joins."""
        self.open = {root: [] for root in roots}
        trails = [[root] for root in roots]
        while trails := [trail for trail in trails if trail]:
            for trail in trails:
                index = int(rng.integers(len(trail))) if rng.random() < _BRANCHING else -1
                if fresh := [each for each in self._beside[trail[index]] if each not in self.open]:
                    cell = fresh[rng.integers(len(fresh))]
                    self.open[cell] = [trail[index]]
                    self.open[trail[index]].append(cell)
                    trail.append(cell)
                else:
                    trail.pop(index)

    def _cuts(self, root: int, cuts: Collection[int]) -> list[int]:
        """Return the cells that can be a door in the room of `root`. Those that share out its roomy cells best lead."""
        steps = self.steps_from(root, cuts)
        behind = dict.fromkeys(steps, 0)
        for cell in reversed(steps):
            further = (each for each in self.open[cell] if steps.get(each, -1) > steps[cell])
            behind[cell] = self.is_roomy(cell) + sum(behind[each] for each in further)
        inner = (cell for cell in steps if [each in steps for each in self.open[cell]] == [True, True])
        fitting = [cell for cell in inner if self.is_roomy(cell) and 1 < behind[cell] < behind[root]]
        return sorted(fitting, key=lambda cell: abs(2 * behind[cell] - 1 - behind[root]))

    def _opened(self, cell: int, room_of: Mapping[int, int], doors: Collection[Door]) -> Door | None:
        """Open a roomy dead end toward a room that its own has no door to, and return it as a door."""
        if len(self.open[cell]) > 1 or self.open[cell][0] not in room_of or not self.is_roomy(cell):
            return None
        joined = [set(door.rooms) for door in doors]
        for other in self._beside[cell]:
            pair = room_of[cell], room_of.get(other, room_of[cell])
            if pair[0] != pair[1] and set(pair) not in joined:
                self.open[cell].append(other)
                self.open[other].append(cell)
                return Door(cell, pair)
        return None


def _distance_to(point: Array, start: Array, end: Array) -> float:
    """Return the distance from a point to a straight wall."""
    along, offset = complex(*(end - start)), complex(*(point - start))
    share = min(max((offset / along).real, 0), 1) if along else 0
    return abs(offset - share * along)


def _cells(width: int, height: int, rng: np.random.Generator) -> tuple[Array, dict[Border, Array]]:
    """Return the middles of evenly spread cells in a rectangle, and the two ends of each of their borders."""
    from scipy.spatial import KDTree, Voronoi

    size = np.array([width, height])
    spans = [range(-_MARGIN * _SAMPLES, (each + _MARGIN) * _SAMPLES) for each in (width, height)]
    samples = (np.array(list(itertools.product(*spans))) + 0.5) / _SAMPLES
    samples += rng.uniform(-0.02, 0.02, samples.shape)  # No sample is then equally near two middles.
    points = rng.permutation(samples)[: len(samples) // _SAMPLES**2]
    for _ in range(_RELAXATIONS):
        nearest = KDTree(points).query(samples)[1]
        sums = np.column_stack([np.bincount(nearest, axis, len(points)) for axis in samples.T])
        points = (sums + points) / (np.bincount(nearest, minlength=len(points)) + 1)[:, None]
    is_inside = ((points > 0.3) & (points < size - 0.3)).all(axis=1)
    diagram = Voronoi(np.vstack([points[is_inside], points[~is_inside]]))
    corners, count = diagram.vertices.round(3), int(is_inside.sum())
    ridges = sorted(zip(np.sort(diagram.ridge_points).tolist(), diagram.ridge_vertices, strict=True))
    borders = {
        (cell, other): np.array(sorted(corners[ends].tolist())) for (cell, other), ends in ridges if cell < count
    }
    return points[is_inside].round(3), borders
