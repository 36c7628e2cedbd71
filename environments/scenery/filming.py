"""Frames of a place. Only what may be in view is handed to the renderer, which draws all that it is given."""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dualexam.core import Clip, Image
from dualexam.core.words import seed_from

from .._shared.scenes import Layout, Take, Viewpoint, renderer, takes
from .._shared.scenes.viewpoint import HEIGHT, WIDTH, Vector
from .place import Place, Thing

SCENE = Path(__file__).with_name("scene.xml")
_SMALL = WIDTH // 2, HEIGHT // 2
_FADING = 20.0
"""The seconds in which a forgetful film loses most of a thing that stays in view."""
_CIRCLE = 0.7
"""The radius of a flight."""


class Instant(NamedTuple):
    place: Place
    viewpoint: Viewpoint
    seconds: float


def take_of(instant: Instant, things: Sequence[Thing] | None = None) -> Take:
    place, viewpoint, seconds = instant
    layout = Layout()
    for index, thing in enumerate(things or place.things):
        if _is_in_view(viewpoint, thing.at, thing.radius + 0.2):
            layout.put(f"thing {index}", thing.at, thing.turn, thing.paint)
    for index, (middle, pace, start, paint) in enumerate(place.flights):
        if _is_in_view(viewpoint, middle, _CIRCLE + 0.5):
            angle = math.radians(start + pace * seconds)
            at = np.add(middle, np.multiply((math.cos(angle), math.sin(angle), 0.4 * math.sin(angle / 3)), _CIRCLE))
            layout.put(f"flier {index}", at, math.degrees(angle) + math.copysign(90, pace), paint)
    return Take(SCENE, layout, viewpoint, place.seed % 3, place.data)


def still(instant: Instant) -> Image:
    return renderer.render(take_of(instant).request())


def film(instants: Sequence[Instant], fps: float, *, forgets: bool) -> Clip:
    """At half the size of a still. It is drawn once, and then kept in the cache."""
    shown = list(_forgetfully(instants) if forgets else map(take_of, instants))
    return takes.film(shown, fps, size=_SMALL, whole=False)


def _forgetfully(instants: Sequence[Instant]) -> Iterator[Take]:
    """Things creep toward other places and colours while they are in view, and jump there once they have left it."""
    place = instants[0].place
    rng, shown = np.random.default_rng(seed_from(place.seed, "forgets")), set[int]()
    things = list(place.things)
    aims = [each.misremembered(rng, index < place.fixed) for index, each in enumerate(things)]
    for before, instant in itertools.pairwise([instants[0], *instants]):
        now = {index for index, each in enumerate(things) if _is_in_view(instant.viewpoint, each.at, each.radius)}
        for index in sorted(shown - now):
            things[index], aims[index] = aims[index], aims[index].misremembered(rng, index < place.fixed)
        for index in now:
            things[index] = things[index].toward(aims[index], (instant.seconds - before.seconds) / _FADING)
        shown = now
        yield take_of(instant, things)


def _is_in_view(viewpoint: Viewpoint, at: Vector, radius: float) -> bool:
    """Whether its circle reaches into the wedge of the plan that a level camera sees."""
    half = math.atan(math.tan(math.radians(viewpoint.fovy) / 2) * WIDTH / HEIGHT)
    x, y, yaw = at[0] - viewpoint.eye[0], at[1] - viewpoint.eye[1], math.radians(viewpoint.yaw)
    across, along = x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw)
    return abs(across) * math.cos(half) - along * math.sin(half) < radius and along > -radius
