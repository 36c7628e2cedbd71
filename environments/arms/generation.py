"""Generates the random layout of the bench for each task."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from ruamel.yaml import YAML

from .kinds import KINDS, PlacedObject, text_of
from .types import TaskName

Span = tuple[float, float]
_COLOURS = ("red", "yellow", "green", "blue", "purple", "orange")
_INSTRUCTIONS: dict[str, str] = YAML(typ="safe").load(text_of("jobs.yaml"))
_MIDDLE, _ANY_X, _ANY_Y = (-4, 4), (-28, 28), (4, 36)


class BenchSetup(NamedTuple):
    """The objects on the bench in one case, and the instruction that goes with them."""

    objects: list[PlacedObject]
    instruction: str

    @property
    def bystanders(self) -> list[str]:
        """The names of the objects that the task does not need."""
        return [placed.name for placed in self.objects if placed.name.startswith("spare")]


class _CrowdedError(Exception):
    """Raised when no free place is found for an object."""


class _Bench:
    """A bench that is being filled with objects."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.objects: list[PlacedObject] = []
        self.colours = [str(colour) for colour in rng.permutation(_COLOURS)]
        self.sign = int(rng.choice((-1, 1)))
        """The factor of every x, 1 or -1, so that half of the layouts are mirrored."""
        self.occupied: list[tuple[float, float, float]] = []
        """The circles that are already occupied, each as x, y and radius."""

    def put(
        self,
        name: str,
        kind: str,
        colour: int | str,
        xs: Span = _ANY_X,
        ys: Span = _ANY_Y,
        yaws: Span = (0, 0),
        clearance: float | None = None,
    ) -> PlacedObject:
        """Place an object at random within the given ranges, where a circle of radius `clearance` is free.

        The default clearance leaves space for a finger. Raise `_CrowdedError` if no such place is found.
        """
        size = KINDS[kind].size
        clearance = max(size[:2]) / 2 + 2 if clearance is None else clearance
        for _ in range(60):
            x, y, yaw = (round(self.rng.uniform(min(span), max(span)), 1) for span in (xs, ys, yaws))
            x *= self.sign
            if all(math.hypot(x - at_x, y - at_y) >= clearance + theirs for at_x, at_y, theirs in self.occupied):
                self.occupied.append((x, y, clearance))
                paint = colour if isinstance(colour, str) else self.colours[colour]
                self.objects.append(PlacedObject(name, kind, paint, x, y, yaw, size[2] / 2 if kind == "cube" else 0))
                return self.objects[-1]
        raise _CrowdedError

    def bottle(self, xs: Span = _ANY_X, ys: Span = (30, 38), clearance: float = 8) -> None:
        """Place the spare bottle that every task has."""
        self.put("spare_bottle", "bottle", "brown", xs, ys, clearance=clearance)


def generate_setup(task: TaskName, rng: np.random.Generator) -> BenchSetup:
    """Return a random layout for a task. A layout that is too crowded is thrown away, and another is tried."""
    while True:
        bench = _Bench(rng)
        try:
            _LAYOUTS[task](bench)
        except _CrowdedError:
            continue
        colours = {placed.name: placed.colour for placed in bench.objects}
        return BenchSetup(bench.objects, _INSTRUCTIONS[task].format(*sorted(bench.colours[:3]), **colours))


def _lay_out_bowls(bench: _Bench) -> None:
    bench.put("pad", "pad", "grey", (-1, 1), (12, 28), clearance=9.5)
    for colour, size in enumerate(("large", "medium", "small")):
        bench.put(size, f"{size} bowl", colour, (-26, 26), (7, 33))
    bench.put("spare_bowl", str(bench.rng.choice(("medium bowl", "small bowl"))), 3)
    bench.bottle()


def _lay_out_pour(bench: _Bench) -> None:
    for at, (part, sign) in enumerate((("a", 1), ("b", -1))):
        bench.put(f"bowl_{part}", "large bowl", at, (sign * 9, sign * 20), (10, 20), clearance=8.5)
        cup = bench.put(f"cup_{part}", "cup", 2 + at, (sign * 8, sign * 29), (4, 36), clearance=7)
        for ball, (x, y) in enumerate(((1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3))):
            bench.objects.append(
                PlacedObject(f"ball_{part}{ball}", "ball", "white", cup.x + x, cup.y + y, z=1.8, hidden=True)
            )
    bench.put("spare_bowl", "medium bowl", 4, ys=(28, 36))
    bench.bottle(ys=(34, 39), clearance=6)


def _lay_out_key(bench: _Bench) -> None:
    """Place two locks, and three keys on stands, of which one fits neither."""
    for colour, (part, sign) in enumerate((("a", 1), ("b", -1))):
        bench.put(f"lock_{part}", "lock", colour, (sign * -3, sign * 24), (6, 32), (-80, 80), clearance=7)
    for colour, (name, xs) in enumerate((("key_a", (3, 28)), ("key_b", (-28, -3)), ("spare_key", _ANY_X))):
        stand = bench.put(f"stand_{colour}", "stand", "grey", xs, (5, 32), (-50, 50), clearance=6.5)
        bench.objects.append(stand._replace(name=name, kind="key", colour=bench.colours[colour], z=1))
    bench.bottle()


def _lay_out_hand_over(bench: _Bench) -> None:
    for at, (part, sign) in enumerate((("a", 1), ("b", -1))):
        lanes = [(sign * 14, sign * 16), (sign * 28, sign * 30)][:: int(bench.rng.choice((-1, 1)))]
        bench.put(f"baton_{part}", "baton", at, lanes[0], (14, 24), (-20, 20), clearance=5)
        bench.put(
            f"tray_{'b' if part == 'a' else 'a'}", "long tray", 2 + at, lanes[1], (14, 24), (-10, 10), clearance=5
        )
    bench.put("spare_baton", "baton", 4, (-1, 1), (2, 6), (80, 100), clearance=3)
    bench.bottle(_MIDDLE, (35, 39), clearance=4)


def _lay_out_sort(bench: _Bench) -> None:
    # In half of the cases, each tray has the colour of the cubes that belong in the other.
    trays = (1, 0) if bench.rng.random() < 0.5 else (2, 3)
    rows = [(7, 11), (27, 32)][:: int(bench.rng.choice((-1, 1)))]
    for part, colour, ys in zip("ab", trays, rows, strict=True):
        bench.put(f"tray_{part}", "tray", colour, (-1, 1), ys, clearance=9)
    for name in ("a0", "a1", "a2", "b0", "b1"):
        bench.put(f"cube_{name}", "cube", "ab".index(name[0]), (-30, 30), (2, 37), (-45, 45), clearance=4.2)
    bench.put("spare_cube", "cube", 4, yaws=(-45, 45), clearance=4.2)
    for colour in (0, 1):
        bench.put(f"spare_peg{colour}", "peg", colour, clearance=4.2)
    bench.bottle(clearance=6)


def _lay_out_drawer(bench: _Bench) -> None:
    wanted, spares = int(bench.rng.integers(3)), iter(("spare_cube0", "spare_cube1"))
    for at, x in enumerate((-20, 0, 20)):
        chest = bench.put(f"chest{at}", "chest", "grey", (x - 1, x + 1), (33, 36), (-7, 7), clearance=8)
        x, y = bench.rng.uniform((-1.5, -3.5), (1.5, -2.5)).round(1).tolist()
        name = "cube" if at == wanted else next(spares)
        bench.objects.append(
            PlacedObject(name, "cube", bench.colours[at], chest.x + x, chest.y + y, chest.yaw, 2.5, True)
        )
    bench.put("tray", "tray", 3, (-2, 2), (2, 3), clearance=7)
    bench.bottle((28, 32), (2, 4), clearance=4)


def _lay_out_push(bench: _Bench) -> None:
    near, far = [(7, 10), (30, 33)][:: int(bench.rng.choice((-1, 1)))]
    puck = bench.put("puck", "puck", 0, (19, 23), near)
    pad = bench.put("pad", "pad", 1, (-2, 1), far)
    x, y = bench.sign * (puck.x + pad.x) / 2, (puck.y + pad.y) / 2
    bench.bottle((x, x + 1), (y - 1, y + 1), clearance=3)
    bench.put("pusher", "pusher", 2, (24, 29), far, (60, 120) if bench.sign > 0 else (-120, -60), clearance=8)
    bench.put("spare_puck", "puck", 3, (-28, -14))
    bench.put("spare_pad", "pad", 4, (-28, -14))


_LAYOUTS: dict[TaskName, Callable[[_Bench], None]] = {
    "bowls": _lay_out_bowls,
    "pour": _lay_out_pour,
    "key": _lay_out_key,
    "hand-over": _lay_out_hand_over,
    "sort": _lay_out_sort,
    "drawer": _lay_out_drawer,
    "push": _lay_out_push,
}
