"""Renders a place. The renderer draws everything that it is given, so it is given only what may be in view."""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dualexam.core import Clip, Image
from dualexam.core.base import seed_from

from .._shared.scenes import SceneLayout, Snapshot, Viewpoint, render_clip, renderer
from .._shared.scenes.viewpoint import HEIGHT, WIDTH, Vector
from .generation import GeneratedPlace, SceneryObject

SCENE = Path(__file__).with_name("scene.xml")
_SMALL = WIDTH // 2, HEIGHT // 2
_FADE_SECONDS = 20.0
"""The number of seconds in which a forgetful clip loses most of an object that stays in view."""
_FLIGHT_RADIUS = 0.7
"""The radius of the circle that a flying object follows, in metres."""


class Instant(NamedTuple):
    """A place as it is seen from one viewpoint at one time."""

    place: GeneratedPlace
    viewpoint: Viewpoint
    seconds: float


def snapshot_of(instant: Instant, things: Sequence[SceneryObject] | None = None) -> Snapshot:
    """Return the snapshot of an instant. `things`, if given, replaces the place's own objects."""
    place, viewpoint, seconds = instant
    layout = SceneLayout()
    for index, thing in enumerate(things or place.things):
        if _is_in_view(viewpoint, thing.at, thing.radius + 0.2):
            layout.put(f"thing {index}", thing.at, thing.turn, thing.paint)
    for index, (middle, pace, start, paint) in enumerate(place.flights):
        if _is_in_view(viewpoint, middle, _FLIGHT_RADIUS + 0.5):
            angle = math.radians(start + pace * seconds)
            at = np.add(
                middle, np.multiply((math.cos(angle), math.sin(angle), 0.4 * math.sin(angle / 3)), _FLIGHT_RADIUS)
            )
            layout.put(f"flier {index}", at, math.degrees(angle) + math.copysign(90, pace), paint)
    return Snapshot(SCENE, layout, viewpoint, place.seed % 3, place.data)


def still(instant: Instant) -> Image:
    """Render one instant at full size."""
    return renderer.render(snapshot_of(instant).request())


def film(instants: Sequence[Instant], fps: float, *, forgets: bool) -> Clip:
    """Render a clip at half the size of a still, or take it from the cache. If `forgets` is set, objects drift."""
    shown = list(_forgetful_snapshots(instants) if forgets else map(snapshot_of, instants))
    return render_clip(shown, fps, size=_SMALL, whole=False)


def _forgetful_snapshots(instants: Sequence[Instant]) -> Iterator[Snapshot]:
    """Yield snapshots in which objects are forgotten.

    While an object is in view, it drifts toward another place and colour. Once it has left the view, it jumps there.
    """
    place = instants[0].place
    rng, shown = np.random.default_rng(seed_from(place.seed, "forgets")), set[int]()
    things = list(place.things)
    targets = [each.misremembered(rng, index < place.fixed) for index, each in enumerate(things)]
    for before, instant in itertools.pairwise([instants[0], *instants]):
        now = {index for index, each in enumerate(things) if _is_in_view(instant.viewpoint, each.at, each.radius)}
        for index in sorted(shown - now):
            things[index], targets[index] = targets[index], targets[index].misremembered(rng, index < place.fixed)
        for index in now:
            things[index] = things[index].toward(targets[index], (instant.seconds - before.seconds) / _FADE_SECONDS)
        shown = now
        yield snapshot_of(instant, things)


def _is_in_view(viewpoint: Viewpoint, at: Vector, radius: float) -> bool:
    """Return whether a circle on the ground reaches into the sector that a level camera sees."""
    half = math.atan(math.tan(math.radians(viewpoint.fovy) / 2) * WIDTH / HEIGHT)
    x, y, yaw = at[0] - viewpoint.eye[0], at[1] - viewpoint.eye[1], math.radians(viewpoint.yaw)
    across, along = x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw)
    return abs(across) * math.cos(half) - along * math.sin(half) < radius and along > -radius
