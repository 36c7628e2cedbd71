"""The task in which a printed maze says which bay each piece belongs in."""

import itertools
import math

import numpy as np

from .._shared.mazes import Maze
from .._shared.scenes import PAINTS
from ..arms.kinds import Solid
from ..arms.kinematics import Array
from ..arms.simulation import Simulation
from .solids import DARK, KNOB, STEEL, block, box, frame, knob, post, rotation, turned
from .task import MIDDLE, Moves, Task, carry, place_of

_BOARD, _PAPER = 27.0, (0.97, 0.95, 0.88)
"""The width of the printed maze, and the colour of its floor."""
_BAYS, _TILE, _HEIGHT = 16.4, 2.0, 1.5
"""How far the bays are from the maze's middle along x or y, and the width and height of a tile."""
_WALL, _SPOT = 0.19, 0.62
"""The thickness of a printed wall and the width of a spot, as shares of a cell's width."""
_STARTS = ((-15, -_BAYS), (-15, _BAYS), (15, -_BAYS), (15, _BAYS), (0, -_BAYS), (0, _BAYS))
"""The places between the bays at which tiles can start."""


class Labyrinth(Task):
    """Eight bays around a maze. From the spot of each tile's colour, the maze leads to only one of them."""

    def lay_out(self) -> None:
        self.maze = maze = Maze(self.initial.cells, self.initial.cells, self.rng)
        self.pitch = _BOARD / self.initial.cells
        sides = itertools.product((0, 90, 180, 270), (-1, 1))
        bays = np.array([turned((half * self.rng.uniform(5.5, 9), _BAYS), yaw) for yaw, half in sides])
        centres = self._on_board(maze.centres)
        exits = [min(maze.open, key=lambda cell: math.dist(centres[cell], bay)) for bay in bays]
        maze.dig(exits, self.rng)
        order = sorted(range(len(bays)), key=lambda bay: -max(maze.steps_from(exits[bay]).values()))
        self.spots = [self._misleading_spot(exits[bay], exits) for bay in order[: self.count]]
        self.bays, printed = [], [block((_BOARD + 2, _BOARD + 2, 0.08), rgb=_PAPER, density=0)]
        for at, bay in enumerate(order):
            walls = frame((0, 0, _HEIGHT / 2), (*[_TILE + 2 * self.margin] * 2, _HEIGHT), 0.4, np.eye(3))
            yaw, spot = self.rng.uniform(-45, 45), centres[exits[bay]]
            self.bays.append(self.add(f"bay_piece{at}", "grey", MIDDLE + bays[bay], yaw, walls, holds=(2, 2, 0.4)))
            printed += [self._line(spot, bays[bay], 0.4, 0.1, STEEL), self._spot(spot, STEEL)]
        starts = self.rng.permutation(_STARTS)
        for at, (cell, colour) in enumerate(zip(self.spots, self.rng.permutation(list(PAINTS)).tolist(), strict=False)):
            solids = [block((_TILE, _TILE, _HEIGHT)), knob(0, 0, _HEIGHT)]
            self.add(f"piece{at}", colour, MIDDLE + starts[at], self.rng.uniform(-45, 45), solids)
            printed.append(self._spot(centres[cell], PAINTS[colour].rgb))
            self.tolerances += [self.margin] * 2
            way = maze.way(cell, exits[order[at]])
            self.choice_bits += sum(math.log2(max(1, len(maze.open[each]) - 1)) for each in way)
        printed += [self._line(start, end, _WALL, 0.14, DARK) for start, end in self._on_board(maze.walls)]
        self.add("maze", "white", MIDDLE, 0, printed)

    def solve(self, sim: Simulation) -> Moves:
        return self._deliver(list(range(self.count)))

    def cut_corners(self, sim: Simulation) -> Moves:
        """Put each tile into the free bay that is nearest to its spot."""
        free, chosen = list(range(len(self.bays))), []
        for spot in MIDDLE + self._on_board(self.maze.centres[self.spots]):
            chosen.append(free.pop(np.argmin([math.dist(spot, place_of(self.bays[bay])) for bay in free])))
        return self._deliver(chosen)

    def _deliver(self, bays: list[int]) -> Moves:
        for piece, bay in zip(self.pieces, (self.bays[each] for each in bays), strict=True):
            yield from carry(place_of(piece), place_of(bay), (piece.yaw, bay.yaw), (_HEIGHT + 0.4, _HEIGHT + 0.5), KNOB)

    def _misleading_spot(self, exit_: int, exits: list[int]) -> int:
        """Return a cell that is far along the ways from an exit, and has the most other exits nearer to it."""
        steps, centres = self.maze.steps_from(exit_), self.maze.centres

        def rating(cell: int) -> tuple[int, int]:
            distances = np.linalg.norm(centres[exits] - centres[cell], axis=1)
            return int((distances < distances[exits.index(exit_)]).sum()), steps[cell]

        farthest = max(steps.values())
        return max((cell for cell in steps if 3 * steps[cell] >= 2 * farthest), key=rating)

    def _on_board(self, points: Array) -> Array:
        return np.asarray(points * self.pitch - _BOARD / 2)

    def _spot(self, at: Array, rgb: tuple[float, ...]) -> Solid:
        return post(_SPOT * self.pitch, 0.12, *at, rgb=rgb, density=0)

    def _line(self, start: Array, end: Array, width: float, top: float, rgb: tuple[float, ...]) -> Solid:
        """Return a printed line. It overshoots its ends a little, so that walls meet without a notch."""
        (x, y), across = end - start, width * self.pitch
        size, axes = (math.hypot(x, y) + across / 2, across, top), rotation(math.degrees(math.atan2(y, x)))
        return box((*(start + end) / 2, top / 2), size, axes, rgb=rgb, density=0)
