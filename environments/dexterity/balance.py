"""The tasks that depend on where a centre of mass is."""

import itertools
import math

import numpy as np

from ..arms.kinds import PlacedObject, Solid
from ..arms.kinematics import Array
from ..arms.simulation import Simulation
from .simulation import NoContact
from .solids import (
    DARK,
    KNOB,
    PINE,
    STEEL,
    STEEL_DENSITY,
    block,
    centre_of_mass,
    frame,
    grams_of,
    knob,
    post,
    turned,
)
from .task import CARRY, Moves, Task, carry, move, place_of, to

_DROP = 0.08
"""The height from which the solver lets a piece go on to its support."""


class HiddenWeight(Task):
    """Bars with a weight hidden inside, to be balanced on narrow rails."""

    SIZE, RAIL, SPAN = (2.4, 20.0, 1.2), 0.9, 5.0
    """A bar's size, a rail's height, and the furthest that a centre of mass is from a bar's middle."""

    def lay_out(self) -> None:
        self.told = {"rail": f"{2 * self.margin:g}"}
        for at, x in enumerate(self.rng.permutation([-30, -20, -10, 0])[: self.count]):
            offset = self.rng.choice((-1, 1)) * self.rng.uniform(self.margin + 0.4, self.SPAN)
            bar = block(self.SIZE)
            weight = block((1, 1, 1), y=offset * 1.5, z=0.1, density=2 * grams_of(bar), is_drawn=False)
            y, yaw = self.rng.uniform(17, 23), self.rng.uniform(-3, 3)
            self.add(f"rail{at}", self.colours[at], (x + 2.2, y), yaw, [block((3.4, 2 * self.margin, self.RAIL))])
            self.add(f"piece{at}", self.colours[at], (x - 2.6, self.rng.uniform(16, 24)), yaw, [bar, weight])
            self.tolerances.append(self.margin)
            self.choice_bits += math.log2(self.SPAN / self.margin)

    def solve(self, sim: Simulation) -> Moves:
        """Find each balance point by halving, from nothing but the way in which the bar tips."""
        for at, piece in enumerate(self.pieces):
            low, high = -self.SPAN, self.SPAN
            yield move(to(place_of(piece), z=CARRY, yaw=piece.yaw, opening=3.6))
            for _ in range(8):
                guess = (low + high) / 2
                yield from self._try(sim, piece, self.objects[f"rail{at}"], guess)
                slope = sim.axes(piece.name)[2, 1]
                if abs(slope) < 0.02:
                    break
                low, high = (guess, high) if slope < 0 else (low, guess)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Lay each bar on its rail by its middle."""
        for at, piece in enumerate(self.pieces):
            yield move(to(place_of(piece), z=CARRY, yaw=piece.yaw, opening=3.6))
            yield from self._try(sim, piece, self.objects[f"rail{at}"], 0)

    def _try(self, sim: Simulation, piece: PlacedObject, rail: PlacedObject, guess: float) -> Moves:
        """Take a bar as it lies, level it, and let it go with the point `guess` of its length over the rail."""
        axes = sim.axes(piece.name)
        grip, tilt = sim.position(piece.name) + 0.4 * axes[:, 2], math.degrees(math.asin(axes[2, 1]))
        end = place_of(rail) - turned((0, guess), piece.yaw)
        lift = to(grip[:2], tilt=tilt), to(grip, opening=0), to(z=3.5, tilt=0)
        yield move(*lift, to(end), to(z=self.RAIL + 0.4 + _DROP, opening=3.6), to(z=CARRY))


class Perch(Task):
    """Plates that carry steel lumps, to be stood on thin pillars at the first try."""

    PLATE, STAND, PILLAR = (9.0, 9.0, 0.5), 0.8, 4.0

    def lay_out(self) -> None:
        cells = self.cells(14, 0.5)
        self.told = {"pillar": f"{2 * self.margin:g}"}
        for at in range(self.count):
            solids = self._load()
            while np.abs(centre_of_mass(solids)[:2]).max() < 1.5 * self.margin + 0.3:
                solids = self._load()
            home, yaw = cells.pop(), self.any_yaw()
            self.add(f"stand{at}", "grey", home, yaw, [block((9.6, 9.6, self.STAND))])
            self.add(f"piece{at}", self.colours[at], home, yaw, solids, z=self.STAND)
            pillar = [block((2 * self.margin, 2 * self.margin, self.PILLAR)), post(4, 0.1, rgb=DARK, density=0)]
            self.add(f"pillar{at}", self.colours[at], cells.pop(), self.any_yaw(), pillar)
            self.bans.append(NoContact(f"piece{at}", "table"))
            self.tolerances += [self.margin] * 2

    def _load(self) -> list[Solid]:
        """Return a plate with its knob, and a lump near three or four of its corners."""
        solids = [block(self.PLATE), knob(0, 0, self.PLATE[2])]
        for corner in self.rng.permutation([(-1, -1), (-1, 1), (1, -1), (1, 1)])[: self.rng.integers(3, 5)]:
            width, depth, height = self.rng.uniform((1.3, 1.3, 0.8), (2.8, 2.8, 3))
            x, y = corner * self.rng.uniform((1.6, 2.8), (3.1, 3.1))
            more = {"x": x, "y": y, "z": self.PLATE[2], "rgb": STEEL, "density": STEEL_DENSITY}
            is_round = self.rng.random() < 0.5
            solids.append(post(width, height, **more) if is_round else block((width, depth, height), **more))
        return solids

    def solve(self, sim: Simulation) -> Moves:
        return self._stand(1)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Stand each plate on its pillar by its knob."""
        return self._stand(0)

    def _stand(self, share: float) -> Moves:
        for at, piece in enumerate(self.pieces):
            pillar = self.objects[f"pillar{at}"]
            end = place_of(pillar) - share * turned(centre_of_mass(piece.traits.solids)[:2], pillar.yaw)
            heights = self.STAND + 0.9, self.PILLAR + 0.9 + _DROP
            yield from carry(place_of(piece), end, (piece.yaw, pillar.yaw), heights, KNOB)


def overhang_of(lengths: Array, grams: Array, margin: float) -> Array:
    """Return how far each plank's middle is past a ledge, for planks from the top down that reach as far as they can.

    At every level, the centre of mass of all that is above lies `margin` short of the edge that carries it.
    """
    middles = np.zeros(len(lengths))
    for at in range(1, len(lengths)):
        middles[at] = np.average(middles[:at], weights=grams[:at]) + margin - lengths[at] / 2
    return np.asarray(middles - np.average(middles, weights=grams) - margin)


class Overhang(Task):
    """Planks of different lengths and masses, to be stacked so that they reach far past a ledge."""

    WIDTH, THICK, LEDGE = 2.4, 1.2, 4.0
    HAS_STACK = True

    def lay_out(self) -> None:
        lengths = self.rng.permutation(np.arange(10.0, 18.0))[: self.count]
        grams = self.rng.permutation(np.arange(30.0, 95.0, 5))[: self.count]
        for at, x in enumerate(self.rng.permutation(5)[: self.count] * 5.2 - 32):
            size = (self.WIDTH, lengths[at], self.THICK)
            plank = block(size, density=grams[at] / np.prod(size))
            self.add(f"piece{at}", self.colours[at], (x, self.rng.uniform(16, 24)), self.rng.uniform(-4, 4), [plank])
        stacks = {
            order: overhang_of(lengths[list(order)], grams[list(order)], self.margin)
            for order in itertools.permutations(range(self.count))
        }
        reaches = {order: middles[0] + lengths[order[0]] / 2 for order, middles in stacks.items()}
        self.order = max(reaches, key=lambda order: reaches[order])
        self.middles, self.reach = stacks[self.order], math.floor(10 * (reaches[self.order] - self.margin / 2)) / 10
        way = self.rng.choice((-1, 1))
        yaw = (0 if way > 0 else 180) + self.rng.uniform(-8, 8)
        ledge = [block((7, 14, self.LEDGE), y=-7), block((7.04, 0.5, self.LEDGE + 0.02), y=-0.24, rgb=DARK, density=0)]
        self.add("ledge", "white", (-1.5, 20 - way * self.rng.uniform(3, 6)), yaw, ledge)
        planks = [f"{self.colours[at]}, {lengths[at]:g} long, {grams[at]:g} g" for at in range(self.count)]
        self.told = {"planks": "; ".join(planks), "reach": f"{self.reach:g}"}
        self.tolerances = [self.margin] * self.count
        within_reach = sum(reach + self.count * self.margin >= self.reach for reach in reaches.values())
        self.choice_bits = math.log2(len(reaches) / within_reach)

    def beyond(self, sim: Simulation) -> float:
        edge, outward = sim.position("ledge"), sim.axes("ledge")[:, 1]
        tips = [
            (sim.position(piece.name) - edge) @ outward
            + abs(sim.axes(piece.name)[:, 1] @ outward) * piece.traits.solids[0].size[1] / 2
            for piece in self.pieces
        ]
        return round(float(max(tips) - self.reach), 2)

    def solve(self, sim: Simulation) -> Moves:
        return self._stack(self.middles)

    def cut_corners(self, sim: Simulation) -> Moves:
        """Step each plank out by the same distance."""
        return self._stack(np.linspace(self.middles[0], 0, self.count))

    def _stack(self, middles: Array) -> Moves:
        ledge = self.objects["ledge"]
        for level, (at, middle) in enumerate(zip(self.order[::-1], middles[::-1], strict=True)):
            piece, end = self.pieces[at], place_of(ledge) + turned((0, middle), ledge.yaw)
            heights = 0.3, self.LEDGE + level * self.THICK + 0.3 + _DROP
            yield from carry(place_of(piece), end, (piece.yaw, (ledge.yaw + 90) % 180 - 90), heights, self.WIDTH)


def steadiest_order(leans: Array) -> tuple[float, list[int]]:
    """Return the order of removal whose greatest lean is least, and that lean.

    `leans` has an entry for each set of blocks that may be left. The bits of its index say which blocks those are.
    """
    best: list[tuple[float, list[int]]] = [(leans[0], [])]
    for left in range(1, len(leans)):
        options = [at for at in range(left.bit_length()) if left >> at & 1]
        first = min(options, key=lambda at: best[left ^ 1 << at][0])
        worst, rest = best[left ^ 1 << first]
        best.append((max(worst, leans[left]), [first, *rest]))
    return best[-1]


def count_safe_orders(leans: Array, limit: float) -> int:
    """Return the number of orders of removal in which every lean is under `limit`."""
    counts = [1]
    for left in range(1, len(leans)):
        ways = sum(counts[left ^ 1 << at] for at in range(left.bit_length()) if left >> at & 1)
        counts.append(ways if leans[left] < limit else 0)
    return counts[-1]


class Unload(Task):
    """Steel blocks on a board that rests loose on a post, to be taken off in an order that never tips it."""

    BOARD, BOARD_GRAMS, POST, TRIES = (24.0, 24.0, 0.6), 300.0, 3.0, 25
    CENTRE, BIN = np.array([-9.0, 20.0]), np.array([-29.5, 20.0])

    def lay_out(self) -> None:
        loads = [self._draw_load() for _ in range(self.TRIES)]
        limits = [steadiest_order(leans)[0] + self.margin for _, _, leans in loads]
        safe = [count_safe_orders(load[2], limit) for load, limit in zip(loads, limits, strict=True)]
        chosen = int(np.argmin(safe))
        (spots, sizes, self.leans), half = loads[chosen], limits[chosen]
        yaw, top = self.rng.uniform(-12, 12), self.POST + self.BOARD[2]
        self.add("post", "grey", self.CENTRE, yaw, [block((2 * half, 2 * half, self.POST))])
        board = block(self.BOARD, rgb=PINE, density=self.BOARD_GRAMS / np.prod(self.BOARD))
        mark = block((2 * half, 2 * half, 0.02), z=self.BOARD[2], density=0)
        self.add("spare_board", "grey", self.CENTRE, yaw, [board, mark], z=self.POST)
        self.add("bin", "white", self.BIN, 0, frame((0, 0, 0.6), (9, 38, 1.2), 0.4, np.eye(3)), holds=(9, 38, 8))
        self.bans += [NoContact("spare_board", "table"), NoContact("spare_board", "left")]
        for at, (spot, size) in enumerate(zip(spots, sizes, strict=True)):
            solids, facing = [block(size, density=STEEL_DENSITY)], self.rng.uniform(-90, 90)
            self.add(f"piece{at}", self.colours[at], self.CENTRE + turned(spot, yaw), facing, solids, z=top)
            self.bans.append(NoContact(f"piece{at}", "spare_board", once_moved=True))
        self.told = {"post": f"{2 * half:.2f}"}
        self.tolerances = [self.margin] * (self.count - 1)
        self.choice_bits = math.log2(math.factorial(self.count) / safe[chosen])

    def _draw_load(self) -> tuple[Array, Array, Array]:
        """Return the blocks' places and sizes, and for each set of them how far off centre it loads the post."""
        sets = np.arange(2**self.count)[:, None] >> np.arange(self.count) & 1
        while True:
            spots = np.empty((0, 2))
            for spot in self.rng.uniform(-10, 10, (80, 2)):
                if np.hypot(*spot) > 5 and len(spots) < self.count and (np.hypot(*(spots - spot).T) > 5.8).all():
                    spots = np.vstack([spots, spot])
            if len(spots) < self.count:
                continue
            sizes = self.rng.uniform((2, 2, 2), (3.2, 3.2, 4.2), (self.count, 3))
            grams = sets * sizes.prod(1) * STEEL_DENSITY
            leans = np.abs(grams @ spots).max(1) / (grams.sum(1) + self.BOARD_GRAMS)
            if leans[-1] < 1.2:
                return spots, sizes, leans

    def solve(self, sim: Simulation) -> Moves:
        return self._clear(steadiest_order(self.leans)[1])

    def cut_corners(self, sim: Simulation) -> Moves:
        """Clear the board from one side to the other, beginning at the side whose loss tips it most."""
        orders = [
            np.argsort([turned(place_of(piece), yaw)[0] for piece in self.pieces]).tolist() for yaw in range(0, 360, 45)
        ]
        return self._clear(max(orders, key=self._greatest_lean))

    def _greatest_lean(self, order: list[int]) -> float:
        return float(self.leans[np.cumsum([1 << at for at in reversed(order)])].max())

    def _clear(self, order: list[int]) -> Moves:
        for turn, at in enumerate(order):
            piece = self.pieces[at]
            opening, spot = piece.traits.solids[0].size[0] + 1.2, self.BIN + np.array([0, 4.4 * turn - 15.4])
            yield move(to(place_of(piece), z=CARRY, yaw=piece.yaw, opening=opening))
            lift = to(z=piece.z + 0.6, opening=0), to(z=CARRY)
            yield move(*lift, to(spot, yaw=0), to(z=0.8, opening=opening), to(z=CARRY))
