"""Generates a place from a seed. The camera starts at the origin and faces +y. No object stands on its usual paths."""

import colorsys
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import JsonValue

from dualexam.core import Frozen
from dualexam.core.base import JsonObject
from dualexam.loading.yaml_file import read_yaml
from dualexam.media.poses import Array

from .._shared.scenes.viewpoint import Vector

PlaceKind = Literal["indoor", "urban", "natural", "abstract"]
_PATHS = np.array([[0, 0, 7.2, 0], [0, 0, 0, 4], [0, 4, 4, 4], [4, 0, 4, 4]])
"""The straight parts of the three camera paths, each as its smallest x and y and its largest x and y."""
_CLEARANCE = 0.45
"""The smallest distance between an object and a camera path, in metres."""
_LEAFY = ("tree", "pine", "bush")
_PALE = ("shop", "notice", "signpost", "lamp")
_HUES = (0.0, 0.03, 0.07, 0.1, 0.13, 0.25, 0.38, 0.48, 0.55, 0.6, 0.63, 0.8, 0.94)
"""The hues that furniture and paintwork usually have."""
_FLIERS = 12
"""The number of flying objects."""


class _PlaceOptions(Frozen):
    """The size of one kind of place, and the kinds of object that it may hold."""

    reach: Vector
    """How far the place extends to the left, to the right and ahead, in metres."""
    near: tuple[str, ...]
    far: tuple[str, ...] = ()
    edge: tuple[str, ...]
    hung: tuple[str, ...] = ()
    flier: str
    words: tuple[str, ...] = ()
    grounds: tuple[JsonObject, ...]


class _Catalogue(Frozen):
    """The contents of `catalogue.yaml`."""

    sizes: dict[str, Vector]
    places: dict[PlaceKind, _PlaceOptions]


@dataclass(frozen=True)
class SceneryObject:
    """One standing or hanging object."""

    kind: str
    at: Vector
    turn: float
    paint: Vector
    look: int
    """The number that chooses a variant of the object's shape."""

    @property
    def size(self) -> Vector:
        """The object's half width, half depth and height."""
        return _catalogue().sizes[self.kind]

    @property
    def radius(self) -> float:
        """The radius of a circle that covers the object, seen from above."""
        return math.hypot(*self.size[:2])

    def misremembered(self, rng: np.random.Generator, is_fixed: bool) -> "SceneryObject":
        """Return the object in another colour and a nearby place.

        A fixed object moves along its wall. Any other object is also turned.
        """
        paint = max((_random_colour(rng, self.kind) for _ in range(4)), key=lambda other: math.dist(other, self.paint))
        if is_fixed:
            angle, along, out = math.radians(self.turn), rng.uniform(-1, 1), rng.uniform(0, 0.02)
            x, y = along * math.cos(angle) + out * math.sin(angle), along * math.sin(angle) - out * math.cos(angle)
            return replace(self, at=(self.at[0] + x, self.at[1] + y, self.at[2]), paint=paint)
        spots = self.at[:2] + rng.uniform(-1.2, 1.2, (8, 1, 2))
        x, y = [*spots[_distance_to_paths(spots) > self.radius + _CLEARANCE, 0].tolist(), self.at[:2]][0]
        return replace(self, at=(x, y, 0), turn=self.turn + rng.uniform(-90, 90), paint=paint)

    def toward(self, other: "SceneryObject", share: float) -> "SceneryObject":
        """Return the object at the fraction `share` of the way to `other`, in position, angle and colour."""
        ours, theirs = (np.array([*each.at, each.turn, *each.paint]) for each in (self, other))
        x, y, z, turn, red, green, blue = (ours + (theirs - ours) * share).tolist()
        return replace(self, at=(x, y, z), turn=turn, paint=(red, green, blue))


@dataclass(frozen=True)
class GeneratedPlace:
    """One generated place."""

    kind: PlaceKind
    seed: int
    things: tuple[SceneryObject, ...]
    fixed: int
    """The number of objects at the start of `things` that are built into the edge of the place."""
    flights: tuple[tuple[Vector, float, float, Vector], ...]
    """For each flying object: the middle of its circle, its degrees per second, its starting angle and its colour."""
    data: JsonValue
    """The data for the template `scene.xml`."""


@lru_cache(maxsize=32)
def generate_place(kind: PlaceKind, seed: int) -> GeneratedPlace:
    """Return the place of this kind for a seed."""
    rng, options = np.random.default_rng(seed), _catalogue().places[kind]
    left, right, far = reach = tuple(np.round(options.reach + rng.uniform(-0.5, 1, 3), 2).tolist())
    things = [*_along_edges(rng, options.edge, reach, 0, 0.0 if kind == "urban" else 0.7)]
    things += _along_edges(rng, options.hung, reach, 1.5, 0.7) if options.hung else ()
    fixed = len(things) if kind in ("indoor", "urban") else 0
    _scatter(rng, things, options.near, (-3.8, 1.6), (10.5, 6.6), 15)
    _scatter(rng, things, options.far, (2 - left, 6.5), (right - 2, far - 2.5), 16 if options.far else 0)
    middles = np.column_stack(
        [np.linspace(-3.2, 10, _FLIERS), rng.uniform(5.8, 6.8, _FLIERS), rng.uniform(1.5, 2.5, _FLIERS)]
    )
    middles[:2, 1] = 2.5, 4
    flights = tuple(
        (
            tuple(middle),
            rng.uniform(25, 50) * rng.choice((-1, 1)),
            rng.uniform(0, 360),
            _random_colour(rng, options.flier),
        )
        for middle in (middles if kind == "indoor" else middles * 1.2).tolist()
    )
    hue = rng.uniform(0.53, 0.63) if kind in ("urban", "natural") else rng.choice(_HUES)
    data = {
        "kind": kind,
        "reach": [*reach],
        "look": int(rng.integers(600)),
        "ground": options.grounds[rng.integers(len(options.grounds))],
        "tint": np.round(
            colorsys.hsv_to_rgb(hue, rng.uniform(0.1, 0.3) + (0 if kind == "indoor" else 0.2), rng.uniform(0.75, 0.95)),
            2,
        ).tolist(),
        "accents": [[*_random_colour(rng, "")] for _ in range(6)],
        "words": rng.permutation(options.words)[:4].tolist(),
        "things": [[each.kind, each.look, None if each.at[2] else [*each.size[:2]]] for each in things],
        "flier": options.flier,
        "fliers": _FLIERS,
    }
    return GeneratedPlace(kind, seed, tuple(things), fixed, flights, data)


def _along_edges(
    rng: np.random.Generator, kinds: tuple[str, ...], reach: tuple[float, ...], height: float, gap: float
) -> Iterator[SceneryObject]:
    """Yield objects side by side along the left, far and right edges, with their backs to the edge."""
    left, right, far = reach
    for start, along, length, turn in (
        ((-left, -1), (0, 1), far + 1, 90),
        ((-left, far), (1, 0), left + right, 0),
        ((right, far), (0, -1), far + 1, -90),
    ):
        covered = gap
        while True:
            thing = _random_object(rng, kinds, (0, 0, 0), turn)
            half_width, half_depth, _ = thing.size
            if covered + (2 * half_width if gap else 0) + gap >= length:
                break
            middle = np.add(start, np.multiply(along, covered + half_width))
            x, y = (middle + np.multiply((along[1], -along[0]), half_depth)).tolist()
            yield replace(thing, at=(x, y, height and height + rng.uniform(0, 0.4)))
            covered += 2 * half_width + gap * rng.uniform(0.3, 1.6)


def _scatter(
    rng: np.random.Generator,
    things: list[SceneryObject],
    kinds: tuple[str, ...],
    low: tuple[float, float],
    high: tuple[float, float],
    count: int,
) -> None:
    """Add up to `count` objects to `things`, at free spots between the corners `low` and `high`."""
    for _ in range(count):
        thing = _random_object(rng, kinds, (0, 0, 0), rng.normal(0, 25))
        spots, others = rng.uniform(low, high, (30, 1, 2)), np.array([(*each.at[:2], each.radius) for each in things])
        from_others = (np.linalg.norm(spots - others[:, :2], axis=2) - others[:, 2]).min(1)
        clearance = 2 * _CLEARANCE if thing.size[2] > 1.4 else _CLEARANCE
        is_free = (_distance_to_paths(spots) > thing.radius + clearance) & (from_others > thing.radius)
        things += [replace(thing, at=(x, y, 0)) for x, y in spots[is_free, 0][:1].tolist()]


def _distance_to_paths(spots: Array) -> Array:
    """Return the distance from each spot to the nearest camera path."""
    return np.asarray(np.linalg.norm(spots - np.clip(spots, _PATHS[:, :2], _PATHS[:, 2:]), axis=2).min(1))


def _random_object(rng: np.random.Generator, kinds: tuple[str, ...], at: Vector, turn: float) -> SceneryObject:
    kind = kinds[rng.integers(len(kinds))]
    return SceneryObject(kind, at, turn, _random_colour(rng, kind), int(rng.integers(12)))


def _random_colour(rng: np.random.Generator, kind: str) -> Vector:
    if kind in _LEAFY:
        hue, saturation, value = rng.uniform((0.1, 0.45, 0.45), (0.38, 0.75, 0.8))
    else:
        hue = (rng.choice(_HUES) + rng.normal(0, 0.015)) % 1
        saturation, value = (
            rng.uniform((0.1, 0.8), (0.4, 1)) if kind in _PALE else rng.uniform((0.3, 0.5), (0.75, 0.95))
        )
    red, green, blue = np.round(colorsys.hsv_to_rgb(hue, saturation, value), 2).tolist()
    return red, green, blue


@cache
def _catalogue() -> _Catalogue:
    document = read_yaml(Path(__file__).with_name("catalogue.yaml"))
    return document.parse(_Catalogue, document.data)
