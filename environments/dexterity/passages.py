"""The tasks in which the gripper, or what it holds, must pass close to things without touching them."""

import itertools

import cv2
import numpy as np

from ..arms.kinds import Solid
from ..arms.kinematics import Array
from ..arms.simulation import Simulation
from .simulation import NoContact, StayLow
from .solids import DARK, KNOB, STEEL, STEEL_DENSITY, block, frame, knob, post, rod, rotation, turned
from .task import CARRY, MIDDLE, Moves, Task, move, place_of, to


def _draw_route(rng: np.random.Generator, lengths: Array, room: float, apart: float) -> tuple[Array, Array]:
    """Return the corners of a winding route, and for each stretch the yaw at which a gripper's y axis follows it.

    The corners lie within `room` of the bench's middle along x and y. Those that are three or more stretches from
    each other are at least `apart` apart.
    """
    while True:
        bends = rng.choice((-1, 1), len(lengths)) * rng.uniform(30, 60, len(lengths))
        yaws = np.cumsum(bends)
        yaws += rng.uniform(-120, 120) - yaws.mean()
        steps = lengths[:, None] * np.column_stack([-np.sin(np.radians(yaws)), np.cos(np.radians(yaws))])
        corners = np.vstack([(0, 0), np.cumsum(steps, 0)])
        corners -= (corners.max(0) + corners.min(0)) / 2
        gaps = np.linalg.norm(corners[:, None] - corners, axis=2)[np.triu_indices(len(corners), 3)]
        if np.abs(corners).max() <= room and gaps.min(initial=apart) >= apart and np.abs(yaws).max() < 260:
            return corners + MIDDLE, yaws


def _yaws_at_corners(yaws: Array) -> Array:
    """Return a yaw for each corner of a route, halfway between those of the stretches that meet there."""
    return np.asarray(np.convolve(np.pad(yaws, 1, "edge"), (0.5, 0.5), "valid"))


def _pad(width: float) -> list[Solid]:
    """Return a square that is printed on the table."""
    return [block((width, width, 0.08), density=0)]


class Wire(Task):
    """A ring that must be led off a bent red wire."""

    HEIGHT, THICK, RISE = 5.5, 0.3, 5.5
    """The height of the ring's centre, the thickness of the ring and the wire, and the most that the wire rises."""

    def lay_out(self) -> None:
        lengths = self.rng.uniform(4.5, 6.5, self.count + 1)
        corners, yaws = _draw_route(self.rng, lengths, 16, 11)
        heights = [self.HEIGHT, self.HEIGHT + 0.3]
        for length in lengths[1:-1]:
            rise = self.rng.choice((-1, 1)) * self.rng.uniform(0.15, 0.5) * length
            heights.append(heights[-1] + (rise if 0.3 < heights[-1] + rise - self.HEIGHT < self.RISE else -rise))
        self.route = np.column_stack([corners, np.maximum([*heights, heights[-1]], self.HEIGHT + 0.3)])
        self.route[:2, 2] = self.HEIGHT, self.HEIGHT + 0.3
        self.yaws = _yaws_at_corners(yaws)
        wire = [rod(start, end, self.THICK) for start, end in itertools.pairwise(self.route[:-1])]
        x, y = corners[0] - turned((0, 3.5), yaws[0])
        wire += [rod((x, y, self.HEIGHT), self.route[0], self.THICK), post(1, self.HEIGHT + 0.4, x, y)]
        self.add("wire", "red", (0, 0), 0, wire)
        self.add("pad", "green", corners[-1], self.yaws[-1], _pad(6), holds=(6, 6, 0.4))
        radius = self.margin + self.THICK
        rim = [(radius * np.sin(a), 0, self.HEIGHT + radius * np.cos(a)) for a in np.linspace(0, 2 * np.pi, 17)]
        solids = [rod(start, end, self.THICK) for start, end in itertools.pairwise(rim)]
        top = self.HEIGHT + radius
        solids += [post(self.THICK, self.HEIGHT - radius - 0.4, z=0.4), post(self.THICK, 1.2, z=top)]
        solids += [block((3, 3, 0.4), density=STEEL_DENSITY), knob(0, 0, top + 1.2)]
        self.add("piece0", "blue", corners[0], yaws[0], solids)
        self.grip = radius + 1.6
        self.bans.append(NoContact("wire"))
        self.told = {"inside": f"{2 * radius - self.THICK:g}", "top": f"{top + 3.4:g}"}
        for at, (start, end) in enumerate(itertools.pairwise(self.route[:-1])):
            along = (end - start) / np.linalg.norm(end - start)
            facing = min(along @ rotation(yaw)[:, 1] for yaw in self.yaws[at : at + 2])
            self.tolerances += [radius * facing - self.THICK] * 2

    def solve(self, sim: Simulation) -> Moves:
        yield from self._take()
        for corner, yaw in zip(self.route[1:], self.yaws[1:], strict=True):
            yield move(to(corner[:2], z=corner[2] + self.grip, yaw=yaw))
        yield move(to(z=self.HEIGHT + self.grip + 0.1, opening=3), to(z=22))

    def cut_corners(self, sim: Simulation) -> Moves:
        """Pull the ring straight toward the pad."""
        yield from self._take()
        yield move(to(self.route[-1, :2], z=22))

    def _take(self) -> Moves:
        yield move(to(self.route[0, :2], z=22, yaw=self.yaws[0], opening=3))
        yield move(to(z=self.HEIGHT + self.grip, opening=0))


class Gates(Task):
    """A key that must be lifted through slots, which lie one above another at different angles."""

    BLADE, BAR = (6.0, 1.8, 0.8), 0.3
    COLOURS = ("red", "blue", "orange", "purple", "cyan")
    """The gates' colours from the lowest up, by which each can be told from the others in every picture."""

    def lay_out(self) -> None:
        cells = self.cells(10, 2)
        self.centre = min(cells, key=lambda cell: float(np.hypot(*(cell - MIDDLE))))
        pad = max(cells, key=lambda cell: float(np.hypot(*(cell - self.centre))))
        heights = np.cumsum(self.rng.uniform(2.3, 2.7, self.count))
        yaws = self.rng.uniform(-60, 60) + np.cumsum([0, *self._draw_turns()])
        shifts = [turned((self.rng.uniform(0.1, 0.3), 0), self.any_yaw()) for _ in heights]
        self.gates = list(zip(shifts, heights, yaws[1:], strict=True))
        inside = (self.BLADE[0] + 2 * self.margin, self.BLADE[1] + 2 * self.margin, self.BAR)
        for at, (shift, height, yaw) in enumerate(self.gates):
            solids = frame((0, 0, height), inside, self.BAR, np.eye(3))
            side, end = self.rng.choice((-1, 1)), inside[0] / 2 + self.BAR
            solids += [rod((side * end, 0, height), (side * (end + 2), 0, height), self.BAR)]
            solids += [post(0.6, height + 0.3, side * (end + 2))]
            self.add(f"gate{at}", self.COLOURS[at], self.centre + shift, yaw, solids)
            self.bans.append(NoContact(f"gate{at}"))
            self.tolerances += [self.margin] * 3
        self.grip = heights[-1] + 1.6
        solids = [block(self.BLADE, density=3), post(0.5, self.grip - 1.1, z=0.8, rgb=STEEL, density=0.3)]
        self.add("piece0", "yellow", self.centre, yaws[0], [*solids, knob(0, 0, self.grip - 0.3)])
        self.add("pad", "green", pad, 0, _pad(8), holds=(8, 8, 0.4))
        self.told = {"long": f"{inside[0]:g}", "wide": f"{inside[1]:g}", "top": f"{self.grip + 1.9:.1f}"}

    def _draw_turns(self) -> Array:
        """Return the turn from each slot to the next. No two slots lie so nearly in line that one hides the other."""
        while True:
            turns = self.rng.choice((-1, 1), self.count) * self.rng.uniform(35, 80, self.count)
            yaws = np.cumsum(turns)
            gaps = np.abs((yaws[:, None] - yaws + 90) % 180 - 90)[np.triu_indices(self.count, 1)]
            if gaps.min(initial=90) > 18 and np.abs(yaws).max() < 200:
                return np.asarray(turns)

    def solve(self, sim: Simulation) -> Moves:
        yield from self._take()
        for shift, height, yaw in self.gates:
            yield move(to(z=self.grip + height - 1.5), to(self.centre + shift, yaw=yaw))
            yield move(to(z=self.grip + height + 0.6))
        yield move(to(place_of(self.objects["pad"])), to(z=self.grip + 0.1, opening=3), to(z=22))

    def cut_corners(self, sim: Simulation) -> Moves:
        """Pull the key straight up."""
        yield from self._take()
        yield move(to(z=30))

    def _take(self) -> Moves:
        yield move(to(self.centre, z=22, yaw=self.pieces[0].yaw, opening=3))
        yield move(to(z=self.grip, opening=0))


class Slalom(Task):
    """A hooked sled that must be slid and turned along a lane of red posts."""

    PARTS = (((2.0, 10.0, 1.2), (0.0, 0.0)), ((2.4, 2.0, 1.2), (2.2, 4.0)))
    """The size and the place of the sled's bar and of its hook."""
    POST, PITCH, GRIP, SCALE = 0.7, 1.9, 2.9, 20
    """A post's width, the distance from one to the next, the gripper's height, and the lane's pixels for each cm."""

    def lay_out(self) -> None:
        self.corners, yaws = _draw_route(self.rng, self.rng.uniform(6.5, 8, self.count), 13, 13)
        self.yaws = _yaws_at_corners(yaws) + self.rng.uniform(-12, 12, self.count + 1)
        hand = self.rng.choice((-1, 1), 2)
        parts = [block(size, *hand * at) for size, at in self.PARTS]
        stalk = block((KNOB, KNOB, 1.2), z=1.2)
        self.add("piece0", self.colours[0], self.corners[0], self.yaws[0], [*parts, stalk, knob(0, 0, 2.4)])
        self.add("posts", "red", (0, 0), 0, [post(self.POST, 2.2, x, y) for x, y in self._fence(parts)])
        self.add(
            "pad", "white", self.corners[-1], self.yaws[-1], [post(3, 0.08, rgb=DARK, density=0)], holds=(3, 3, 0.4)
        )
        self.bans += [NoContact("posts"), StayLow("piece0")]
        self.tolerances = [self.margin] * 2 * self.count

    def _fence(self, parts: list[Solid]) -> Array:
        """Return the places of posts that stand `margin` clear of all that the sled sweeps on the solver's way."""
        origin, free = MIDDLE - 25, np.ones((50 * self.SCALE,) * 2, np.uint8)
        poses = np.column_stack([self.corners, self.yaws])
        for start, end in itertools.pairwise(poses):
            for (x, y, yaw), part in itertools.product(np.linspace(start, end, 40), parts):
                outline = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * part.size[:2] / 2 + part.at[:2]
                pixels = (turned(outline, yaw) + np.array([x, y]) - origin) * self.SCALE
                cv2.fillConvexPoly(free, pixels.round().astype(np.int32), (0,))
        near = cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        lane = (near < (self.margin + self.POST / 2) * self.SCALE + 1.5).astype(np.uint8)
        # The 1.5 pixels above make up for rounding, so that no post is nearer than `margin`.
        edge = cv2.findContours(lane, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][:, 0] / self.SCALE + origin
        walked = np.cumsum(np.hypot(*(edge - np.roll(edge, 1, 0)).T))
        marks = np.linspace(0, walked[-1], int(walked[-1] / self.PITCH) + 1, endpoint=False)
        return np.asarray(edge[np.searchsorted(walked, marks)])

    def solve(self, sim: Simulation) -> Moves:
        yield from self._take()
        for corner, yaw in zip(self.corners[1:], self.yaws[1:], strict=True):
            yield move(to(corner, yaw=yaw))
        yield move(to(z=self.GRIP, opening=3), to(z=CARRY))

    def cut_corners(self, sim: Simulation) -> Moves:
        """Lift the sled over the posts."""
        yield from self._take()
        yield move(to(z=CARRY), to(self.corners[-1], yaw=self.yaws[-1]), to(z=self.GRIP, opening=3), to(z=CARRY))

    def _take(self) -> Moves:
        yield move(to(self.corners[0], z=CARRY, yaw=self.yaws[0], opening=3))
        yield move(to(z=self.GRIP, opening=0), to(z=self.GRIP + 0.2))


class Thicket(Task):
    """Cubes among tall loose pins, between which the gripper's palm fits at only one yaw."""

    PALM, PIN, CUBE = 2.6, 1.1, 2.0

    def lay_out(self) -> None:
        places = MIDDLE + self.rng.permutation([(-10, -10), (-10, 10), (10, -10), (10, 10)])
        places += self.rng.uniform(-2, 2, places.shape)
        self.add("bin", "white", places[3], 0, frame((0, 0, 0.6), (10, 10, 1.2), 0.4, np.eye(3)), holds=(10, 10, 6))
        self.yaws = self.rng.uniform(-90, 90, self.count)
        for at, (centre, yaw) in enumerate(zip(places, self.yaws, strict=False)):
            self.add(f"piece{at}", self.colours[at], centre, self.any_yaw(), [block((self.CUBE,) * 3)])
            for number, (ahead, side) in enumerate(itertools.product((-1, 0, 1), (-1, 1))):
                twist = self.rng.uniform(-45, 45)
                half = self.PIN / 2 * np.abs(rotation(twist)[0]).sum()
                if ahead:
                    spot = (ahead * self.rng.uniform(2.9, 4.4), side * (self.PALM / 2 + self.margin + half))
                else:
                    spot = (self.rng.uniform(-0.5, 0.5), side * self.rng.uniform(3.6, 4.6))
                pin = [block((self.PIN, self.PIN, self.rng.uniform(9.5, 12)))]
                self.add(f"spare_pin{6 * at + number}", "red", centre + turned(spot, yaw), yaw + twist, pin)
                self.bans.append(NoContact(f"spare_pin{6 * at + number}"))
            self.tolerances += [self.margin] * 2

    def solve(self, sim: Simulation) -> Moves:
        return self._fetch(0)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Go down for each cube at a yaw at which there is room for the fingers, but not for the palm."""
        return self._fetch(90)

    def _fetch(self, wrong_turn: float) -> Moves:
        for at, (piece, yaw) in enumerate(zip(self.pieces, self.yaws, strict=True)):
            spot = place_of(self.objects["bin"]) + np.array([0, 3 * at - 3])
            yield move(to(place_of(piece), z=CARRY + 2, yaw=yaw + wrong_turn, opening=3.6))
            yield move(to(z=6))
            yield move(to(z=0.5, opening=0), to(z=CARRY + 2), to(spot, yaw=0), to(z=1, opening=3.6), to(z=CARRY + 2))
