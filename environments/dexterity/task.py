"""What every task shares: the bench that it fills, its bans, and the moves from which its solver builds a plan."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arms.kinds import ObjectKind, PlacedObject, Solid
from ..arms.kinematics import Array
from ..arms.simulation import Simulation
from ..arms.types import Target
from .simulation import Ban
from .solids import grams_of
from .types import Initial, Move

Moves = Iterator[Move]
MIDDLE = np.array([-14.0, 20.0])
"""The middle of the part of the bench that the arm reaches."""
CARRY = 16.0
"""A gripper height at which a flat piece clears everything."""
_COLOURS = ("yellow", "green", "blue", "purple", "orange", "cyan")
"""The colours of pieces. Red is kept for what must not be touched."""


class Task(ABC):
    """One generated case of a task, with its solver."""

    HAS_STACK = False
    """Whether pieces are stacked on each other, which needs steadier physics."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        self.count, self.margin, self.rng = initial.count, initial.margin, rng
        self.colours = [str(colour) for colour in rng.permutation(_COLOURS)] * 2
        self.objects: dict[str, PlacedObject] = {}
        self.bans: list[Ban] = []
        self.tolerances: list[float] = []
        """For each judgement that the solver's plan depends on, the error at which the plan fails."""
        self.choice_bits = 0.0
        """The base 2 logarithm of the number of discrete choices, such as orders, for each one that works."""
        self.told: dict[str, str] = {}
        """The values for the blanks in the task's briefing."""
        self.lay_out()

    @abstractmethod
    def lay_out(self) -> None:
        """Generate the objects, the bans and the solver's plan."""

    @abstractmethod
    def solve(self, sim: Simulation) -> Moves:
        """Yield the moves that do the task. A move ends wherever a player would need to look."""

    @abstractmethod
    def cut_corners(self, sim: Simulation) -> Moves:
        """Yield the moves of the most tempting wrong way."""

    def beyond(self, sim: Simulation) -> float | None:
        """Return the value of the state's `beyond`."""
        return None

    @property
    def pieces(self) -> list[PlacedObject]:
        """The objects that the job is about."""
        return [placed for name, placed in self.objects.items() if name.startswith("piece")]

    def add(
        self,
        name: str,
        colour: str,
        at: ArrayLike,
        yaw: float,
        solids: Sequence[Solid],
        *,
        z: float = 0,
        holds: tuple[float, float, float] | None = None,
    ) -> PlacedObject:
        """Put an object on the bench. Pieces and spares are loose, and all others are fixed.

        Another object is `within` this one when its origin is in the box of size `holds` that stands on the origin.
        """
        grams = sum(map(grams_of, solids)) if name.startswith(("piece", "spare")) else 0
        width = 2 * max(math.hypot(*solid.at[:2]) + max(solid.size[:2]) / 2 for solid in solids)
        size = holds or (width, width, 0)
        kind = ObjectKind(shape="solids", size=size, words="", grams=grams, hollow=bool(holds), solids=tuple(solids))
        x, y = np.asarray(at, float).tolist()
        self.objects[name] = PlacedObject(name, name.rstrip("0123456789"), colour, x, y, yaw, z, generated=kind)
        return self.objects[name]

    def cells(self, pitch: float, jitter: float) -> list[Array]:
        """Return the nine places of a square grid about the middle of the bench, shuffled and each moved a little."""
        grid = [(x, y) for x in (-pitch, 0, pitch) for y in (-pitch, 0, pitch)]
        return list(MIDDLE + self.rng.permutation(grid) + self.rng.uniform(-jitter, jitter, (9, 2)))

    def any_yaw(self) -> float:
        """Return a random direction."""
        return self.rng.uniform(-180, 180)


def place_of(placed: PlacedObject) -> Array:
    """Return the x and y at which an object starts."""
    return np.array([placed.x, placed.y])


def to(at: ArrayLike = (), **more: float) -> Target:
    """Return a waypoint. `at` holds x and y, or x, y and z, or nothing."""
    fields = dict(zip("xyz", np.asarray(at, float).tolist(), strict=False)) | more
    return Target(**{name: round(float(value), 2) for name, value in fields.items()})


def move(*path: Target) -> Move:
    """Return the action that follows these waypoints."""
    return Move(path=list(path))


def carry(
    start: ArrayLike, end: ArrayLike, yaws: tuple[float, float], heights: tuple[float, float], width: float
) -> Moves:
    """Yield three moves: look at a grip of this width from above, bring it over `end`, and set it down there.

    `yaws` and `heights` are the gripper's as it grips and as it lets go.
    """
    yield move(to(start, z=CARRY, yaw=yaws[0], opening=width + 1.3))
    yield move(to(z=heights[0], opening=0), to(z=CARRY), to(end, yaw=yaws[1]), to(z=heights[1] + 2.5))
    yield move(to(z=heights[1], opening=width + 0.7), to(z=CARRY))
