"""Lays out the bench for a task, by seed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from ruamel.yaml import YAML

from .kinds import KINDS, Piece, text_of
from .types import Task

Span = tuple[float, float]
_COLOURS = ("red", "yellow", "green", "blue", "purple", "orange")
_WORDS: dict[str, str] = YAML(typ="safe").load(text_of("jobs.yaml"))
_MIDDLE, _ANY_X, _ANY_Y = (-4, 4), (-28, 28), (4, 36)


class Job(NamedTuple):
    pieces: list[Piece]
    words: str

    @property
    def bystanders(self) -> list[str]:
        return [piece.name for piece in self.pieces if piece.name.startswith("spare")]


class _CrowdedError(Exception):
    pass


class _Bench:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.pieces: list[Piece] = []
        self.colours = [str(colour) for colour in rng.permutation(_COLOURS)]
        self.sign = int(rng.choice((-1, 1)))
        """Mirrors the layout."""
        self.taken: list[tuple[float, float, float]] = []

    def put(
        self,
        name: str,
        kind: str,
        colour: int | str,
        xs: Span = _ANY_X,
        ys: Span = _ANY_Y,
        yaws: Span = (0, 0),
        room: float | None = None,
    ) -> Piece:
        """Somewhere in the spans where a circle of radius `room` is free. By default that leaves space for a finger."""
        size = KINDS[kind].size
        room = max(size[:2]) / 2 + 2 if room is None else room
        for _ in range(60):
            x, y, yaw = (round(self.rng.uniform(min(span), max(span)), 1) for span in (xs, ys, yaws))
            x *= self.sign
            if all(math.hypot(x - at_x, y - at_y) >= room + theirs for at_x, at_y, theirs in self.taken):
                self.taken.append((x, y, room))
                paint = colour if isinstance(colour, str) else self.colours[colour]
                self.pieces.append(Piece(name, kind, paint, x, y, yaw, size[2] / 2 if kind == "cube" else 0))
                return self.pieces[-1]
        raise _CrowdedError

    def bottle(self, xs: Span = _ANY_X, ys: Span = (30, 38), room: float = 8) -> None:
        self.put("spare_bottle", "bottle", "brown", xs, ys, room=room)


def deal(task: Task, rng: np.random.Generator) -> Job:
    while True:
        bench = _Bench(rng)
        try:
            _LAYOUTS[task](bench)
        except _CrowdedError:
            continue
        colours = {piece.name: piece.colour for piece in bench.pieces}
        return Job(bench.pieces, _WORDS[task].format(*sorted(bench.colours[:3]), **colours))


def _bowls(bench: _Bench) -> None:
    bench.put("pad", "pad", "grey", (-1, 1), (12, 28), room=9.5)
    for colour, size in enumerate(("large", "medium", "small")):
        bench.put(size, f"{size} bowl", colour, (-26, 26), (7, 33))
    bench.put("spare_bowl", str(bench.rng.choice(("medium bowl", "small bowl"))), 3)
    bench.bottle()


def _pour(bench: _Bench) -> None:
    for at, (part, sign) in enumerate((("a", 1), ("b", -1))):
        bench.put(f"bowl_{part}", "large bowl", at, (sign * 9, sign * 20), (10, 20), room=8.5)
        cup = bench.put(f"cup_{part}", "cup", 2 + at, (sign * 8, sign * 29), (4, 36), room=7)
        for ball, (x, y) in enumerate(((1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3))):
            bench.pieces.append(Piece(f"ball_{part}{ball}", "ball", "white", cup.x + x, cup.y + y, z=1.8, hidden=True))
    bench.put("spare_bowl", "medium bowl", 4, ys=(28, 36))
    bench.bottle(ys=(34, 39), room=6)


def _key(bench: _Bench) -> None:
    for colour, (part, sign) in enumerate((("a", 1), ("b", -1))):
        bench.put(f"lock_{part}", "lock", colour, (sign * -3, sign * 24), (6, 32), (-80, 80), room=7)
    for colour, (name, xs) in enumerate((("key_a", (3, 28)), ("key_b", (-28, -3)), ("spare_key", _ANY_X))):
        stand = bench.put(f"stand_{colour}", "stand", "grey", xs, (5, 32), (-50, 50), room=6.5)
        bench.pieces.append(stand._replace(name=name, kind="key", colour=bench.colours[colour], z=1))
    bench.bottle()


def _hand_over(bench: _Bench) -> None:
    for at, (part, sign) in enumerate((("a", 1), ("b", -1))):
        lanes = [(sign * 14, sign * 16), (sign * 28, sign * 30)][:: int(bench.rng.choice((-1, 1)))]
        bench.put(f"baton_{part}", "baton", at, lanes[0], (14, 24), (-20, 20), room=5)
        bench.put(f"tray_{'b' if part == 'a' else 'a'}", "long tray", 2 + at, lanes[1], (14, 24), (-10, 10), room=5)
    bench.put("spare_baton", "baton", 4, (-1, 1), (2, 6), (80, 100), room=3)
    bench.bottle(_MIDDLE, (35, 39), room=4)


def _sort(bench: _Bench) -> None:
    # A tray has the colour of the other cubes as often as not.
    trays = (1, 0) if bench.rng.random() < 0.5 else (2, 3)
    rows = [(7, 11), (27, 32)][:: int(bench.rng.choice((-1, 1)))]
    for part, colour, ys in zip("ab", trays, rows, strict=True):
        bench.put(f"tray_{part}", "tray", colour, (-1, 1), ys, room=9)
    for name in ("a0", "a1", "a2", "b0", "b1"):
        bench.put(f"cube_{name}", "cube", "ab".index(name[0]), (-30, 30), (2, 37), (-45, 45), room=4.2)
    bench.put("spare_cube", "cube", 4, yaws=(-45, 45), room=4.2)
    for colour in (0, 1):
        bench.put(f"spare_peg{colour}", "peg", colour, room=4.2)
    bench.bottle(room=6)


def _drawer(bench: _Bench) -> None:
    wanted, spares = int(bench.rng.integers(3)), iter(("spare_cube0", "spare_cube1"))
    for at, x in enumerate((-20, 0, 20)):
        chest = bench.put(f"chest{at}", "chest", "grey", (x - 1, x + 1), (33, 36), (-7, 7), room=8)
        x, y = bench.rng.uniform((-1.5, -3.5), (1.5, -2.5)).round(1).tolist()
        name = "cube" if at == wanted else next(spares)
        bench.pieces.append(Piece(name, "cube", bench.colours[at], chest.x + x, chest.y + y, chest.yaw, 2.5, True))
    bench.put("tray", "tray", 3, (-2, 2), (2, 3), room=7)
    bench.bottle((28, 32), (2, 4), room=4)


def _push(bench: _Bench) -> None:
    near, far = [(7, 10), (30, 33)][:: int(bench.rng.choice((-1, 1)))]
    puck = bench.put("puck", "puck", 0, (19, 23), near)
    pad = bench.put("pad", "pad", 1, (-2, 1), far)
    x, y = bench.sign * (puck.x + pad.x) / 2, (puck.y + pad.y) / 2
    bench.bottle((x, x + 1), (y - 1, y + 1), room=3)
    bench.put("pusher", "pusher", 2, (24, 29), far, (60, 120) if bench.sign > 0 else (-120, -60), room=8)
    bench.put("spare_puck", "puck", 3, (-28, -14))
    bench.put("spare_pad", "pad", 4, (-28, -14))


_LAYOUTS: dict[Task, Callable[[_Bench], None]] = {
    "bowls": _bowls,
    "pour": _pour,
    "key": _key,
    "hand-over": _hand_over,
    "sort": _sort,
    "drawer": _drawer,
    "push": _push,
}
