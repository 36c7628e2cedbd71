"""The tasks in which pieces go into openings with little clearance."""

import math

import numpy as np

from ..arms.kinds import Solid
from ..arms.kinematics import Array
from ..arms.simulation import Simulation
from .simulation import NoContact
from .solids import DARK, KNOB, PINE, STEEL, block, box, frame, knob, post, rod, rotation, turned
from .task import MIDDLE, Moves, Task, carry, move, place_of, to

_WALL, _HEIGHT = 0.4, 1.5
"""The thickness of a wall, and the height of a flat piece and of the walls that it goes between."""
_GRIP, _RELEASE = _HEIGHT + 0.4, _HEIGHT + 0.5
"""The gripper's heights as it takes a flat piece by its knob, and as it lets go."""


def misfit(first: Array, second: Array) -> float:
    """Return the distance between the furthest pair of corners, when one outline is turned and slid on to another."""
    ours, theirs = ((corners - corners.mean(0)) @ (1, 1j) for corners in (first, second))
    turn = np.vdot(ours, theirs)
    return float(np.abs(ours * turn / abs(turn) - theirs).max())


class Sorter(Task):
    """Five-sided frames that look alike, each of which fits one socket in one way."""

    SIDES = 5

    def lay_out(self) -> None:
        self.outlines = self._draw_outlines(min(2 * self.count, 9 - self.count))
        cells = self.cells(12.5, 0.8)
        for at, outline in enumerate(self.outlines):
            walls = self._walls(outline, self.margin + _WALL / 2)
            self.add(f"socket{at}", "grey", cells.pop(), self.any_yaw(), walls, holds=(3, 3, 0.4))
        for at, outline in enumerate(self.outlines[: self.count]):
            spokes = [rod((0, 0, 0.7), (*corner * 0.88, 0.7), 0.35) for corner in outline]
            solids = [*self._walls(outline, -_WALL / 2), *spokes, block((KNOB, KNOB, 1.2), z=0.3), knob(0, 0, _HEIGHT)]
            self.add(f"piece{at}", self.colours[at], cells.pop(), self.any_yaw(), solids)
            self.tolerances += [self.margin] * 2
            self.choice_bits += math.log2(self.SIDES * (len(self.outlines) - at))

    def _draw_outlines(self, count: int) -> list[Array]:
        """Return outlines that differ visibly from each other, and from themselves, in every other turn."""
        least = 0.35 + self.margin
        outlines: list[Array] = []
        while len(outlines) < count:
            spread = min(least, 0.8)
            angles = np.radians(np.arange(self.SIDES) * 360 / self.SIDES + self.any_yaw())
            outline = 3.7 * np.column_stack([np.cos(angles), np.sin(angles)])
            outline += self.rng.uniform(-spread, spread, outline.shape)
            edges = (np.roll(outline, -1, 0) - outline) @ (1, 1j)
            bends = np.angle(edges / np.roll(edges, 1), deg=True)
            rivals = [np.roll(other, shift, 0) for other in outlines for shift in range(self.SIDES)]
            rivals += [np.roll(outline, shift, 0) for shift in range(1, self.SIDES)]
            if 35 < bends.min() < bends.max() < 90 and all(misfit(outline, each) > spread for each in rivals):
                outlines.append(outline)
        return outlines

    @staticmethod
    def _walls(outline: Array, offset: float) -> list[Solid]:
        """Return a wall along each edge, with its middle `offset` outside the edge. Outer walls meet at the corners."""
        edges = (np.roll(outline, -1, 0) - outline) @ (1, 1j)
        extra = max(0, offset + _WALL / 2) * np.tan(np.angle(edges / np.roll(edges, 1)) / 2)
        walls = []
        for corner, edge, before, after in zip(outline, edges, extra, np.roll(extra, -1), strict=True):
            yaw = float(np.angle(edge, deg=True))
            middle = corner + turned(((abs(edge) + after - before) / 2, -offset), yaw)
            walls.append(box((*middle, _HEIGHT / 2), (abs(edge) + before + after, _WALL, _HEIGHT), rotation(yaw)))
        return walls

    def solve(self, sim: Simulation) -> Moves:
        return self._fill(0)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Put each piece on its socket with the wrong corner first."""
        return self._fill(360 / self.SIDES)

    def _fill(self, wrong_turn: float) -> Moves:
        for at, piece in enumerate(self.pieces):
            socket = self.objects[f"socket{at}"]
            yaws = piece.yaw, socket.yaw + wrong_turn
            yield from carry(place_of(piece), place_of(socket), yaws, (_GRIP, _RELEASE), KNOB)


class Packing(Task):
    """Rectangular tiles that fill a tray, if they are arranged as the tray was cut."""

    LEAST_SIDE, LONGEST_SIDE = 3.3, 9.0

    def lay_out(self) -> None:
        size, rectangles = self._cut()
        walls = frame((0, 0, _HEIGHT / 2), (*size, _HEIGHT), _WALL, np.eye(3))
        floor = block((*size, 0.1), rgb=PINE, density=0)
        inside = size[0], size[1], 0.4
        tray = self.add("tray", "brown", MIDDLE, self.rng.uniform(-25, 25), [*walls, floor], holds=inside)
        cells = [cell for cell in self.cells(15, 0.5) if np.hypot(*(cell - MIDDLE)) > 5]
        self.spots = []
        for at, (low, high) in enumerate(rectangles):
            sides = high - low - 2 * self.margin
            grip = self.rng.uniform(-0.5, 0.5, 2) * (high - low - self.LEAST_SIDE) * 0.6
            solids = [block((*sides, _HEIGHT), *-grip), knob(0, 0, _HEIGHT)]
            self.add(f"piece{at}", self.colours[at], cells.pop(), self.any_yaw(), solids)
            self.spots.append(place_of(tray) + turned((low + high - size) / 2 + grip, tray.yaw))
            self.tolerances += [self.margin] * 2

    def _cut(self) -> tuple[Array, list[tuple[Array, Array]]]:
        """Return the tray's size, and the two corners of each rectangle into which it is cut."""
        while True:
            size = math.sqrt(24 * self.count + 14) * self.rng.uniform((1, 0.85), (1.12, 1))
            rectangles = [(np.zeros(2), size)]
            while len(rectangles) < self.count:
                rectangles.sort(key=lambda corners: float(np.prod(corners[1] - corners[0])))
                low, high = rectangles.pop()
                along = np.arange(2) == np.argmax((high - low) * self.rng.uniform(0.8, 1.2, 2))
                cut = low + (high - low) * self.rng.uniform(0.34, 0.66)
                rectangles += [(low, np.where(along, cut, high)), (np.where(along, cut, low), high)]
            sides = np.array([high - low for low, high in rectangles])
            if sides.min() >= self.LEAST_SIDE and sides.max() <= self.LONGEST_SIDE:
                return size, rectangles

    def solve(self, sim: Simulation) -> Moves:
        return self._fill(0)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Put each tile in its place, but turned by a quarter."""
        return self._fill(90)

    def _fill(self, wrong_turn: float) -> Moves:
        for piece, spot in zip(self.pieces, self.spots, strict=True):
            yaws = piece.yaw, self.objects["tray"].yaw + wrong_turn
            yield from carry(place_of(piece), spot, yaws, (_GRIP, _RELEASE), KNOB)


class Sockets(Task):
    """Square pegs that go through a red collar into a socket that leans."""

    PEG, LENGTH, GRIP, DEPTH, COLLAR, FLOOR, CARRY = 1.2, 11.0, 9.2, 3.2, 5.2, 2.5, 25.0

    def lay_out(self) -> None:
        self.poses = []
        hole, opening = self.PEG + 2 * self.margin / 3, self.PEG + 2 * self.margin
        self.told = {"hole": f"{hole:.2f}", "opening": f"{opening:.2f}"}
        for at, y in enumerate(self.rng.permutation([6, 20, 34])[: self.count]):
            yaw = self.rng.choice((-1, 1)) * self.rng.uniform(45, 135)
            tilt = self.rng.uniform(14, 34)
            spot, axes = self.rng.uniform((-19, y - 1), (-13, y + 1)), rotation(yaw, tilt)
            up, side = axes[:, 2], axes[:, 0]
            socket = [
                *frame(up * self.DEPTH / 2, (hole, hole, self.DEPTH), 0.5, axes),
                box(-up * 0.3, (hole + 1, hole + 1, 0.6), axes, rgb=DARK),
                post(2, self.FLOOR - 0.6, z=-self.FLOOR, rgb=STEEL),
                post(6, 0.5, z=-self.FLOOR, rgb=STEEL),
            ]
            self.add(f"socket{at}", self.colours[at], spot, 0, socket, z=self.FLOOR, holds=(1.4, 1.4, 0.6))
            collar = frame(up * self.COLLAR, (opening, opening, 0.3), 0.35, axes)
            collar.append(rod(side * (hole / 2 + 0.7) + up * 2, side * (opening / 2 + 0.3) + up * self.COLLAR, 0.25))
            self.add(f"collar{at}", "red", spot, 0, collar, z=self.FLOOR)
            self.bans.append(NoContact(f"collar{at}"))
            home, facing = self.rng.uniform((-32, y - 3), (-30, y + 3)), self.rng.uniform(-45, 45)
            self.add(f"stand{at}", "grey", home, facing, frame((0, 0, 1.5), (1.4, 1.4, 3), 0.7, np.eye(3)))
            self.add(f"piece{at}", self.colours[at], home, facing, [block((self.PEG, self.PEG, self.LENGTH))])
            self.poses.append((np.array([*spot, self.FLOOR]), yaw, tilt))
            self.tolerances += [self.margin / 3] * 2 + [self.margin] * 2

    def solve(self, sim: Simulation) -> Moves:
        return self._insert(is_upright=False)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Lower each peg upright into its collar."""
        return self._insert(is_upright=True)

    def _insert(self, *, is_upright: bool) -> Moves:
        for piece, (floor, yaw, lean) in zip(self.pieces, self.poses, strict=True):
            tilt = 0 if is_upright else lean
            collar = floor + rotation(yaw, lean)[:, 2] * self.COLLAR
            up = rotation(yaw, tilt)[:, 2]
            over, through, seated = (collar + up * (self.GRIP - deep) for deep in (-1, 1.2, self.COLLAR - 0.15))
            yield move(to(place_of(piece), z=self.CARRY, yaw=piece.yaw, tilt=0, opening=3), to(z=13))
            yield move(to(z=self.GRIP, opening=0), to(z=self.CARRY), to(over[:2], yaw=yaw, tilt=tilt), to(over))
            yield move(to(through))
            yield move(to(seated, opening=2.4), to(seated + 4 * up), to(z=self.CARRY))
