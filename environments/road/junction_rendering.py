"""Poses the cars and signals at the junction, and defines the probes that read them."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from dualexam.core import Swatch, Zones

from .._shared.scenes import PAINTS, SceneLayout, Transition, Viewpoint
from .junction_rules import BY_THE_BAYS, PLACES
from .types import CARS, NOWHERE, ROADS, Car, RoadName, State

HERE = Viewpoint((2, -24, 28), pitch=-52, fovy=42)
AWAY = Viewpoint((2, -24, 28), yaw=100, pitch=-36, fovy=42)
_OUTWARD = {"right": 0, "top": 90, "left": 180, "bottom": 270}
"""The direction in which each road leaves the junction, in degrees to the left of +x."""
_LANE, _PULLED_UP, _OUT_OF_SIGHT = 1.85, 9.0, 24.0
"""Distances in metres: from a road's middle to a lane's, from the junction to a waiting car, and to out of view."""
_POSTS: dict[RoadName, tuple[float, float]] = {
    "left": (-8, -7.6),
    "top": (-5.6, 6.2),
    "right": (7.6, 5),
    "bottom": (5.4, -8.6),
}
_LAMPS = {"red": (0.22, 0.16, 0.16), "green": (0.15, 0.2, 0.16)}
"""The colour of each lamp when it is off."""


class CarPose(NamedTuple):
    """The position and heading of a car on the ground."""

    x: float
    y: float
    heading: float
    """The direction, in degrees to the left of +x."""

    def offset(self, forward: float, left: float = 0.0, turn: float = 0.0) -> "CarPose":
        """Return the pose that lies `forward` and `left` of this one, turned by `turn` degrees."""
        cos, sin = math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))
        return CarPose(self.x + forward * cos - left * sin, self.y + forward * sin + left * cos, self.heading + turn)


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    for car in CARS:
        before, after = transition.before.cars[car], transition.after.cars[car]
        if before != after and transition.time < 0.85:
            spots = [_driving(transition, car, before, after)]
        else:
            spots = [_standing(transition, car, place) for place in after.split(" and ") if place != NOWHERE]
        for copy, spot in enumerate(spots):
            layout.put(f"{car} car {copy}", (spot.x, spot.y, 0), spot.heading, paint=car)
    for arm, signal in (transition.after if transition.time > 0.5 else transition.before).signals.items():
        if signal in _LAMPS:
            layout.put(f"{arm} light", (*_POSTS[arm], 0))
            show_lamp(layout, arm, signal)
        else:
            layout.put(f"{arm} post", (*_POSTS[arm], 0))
            if signal == "stop":
                layout.put(f"{arm} sign", (*_POSTS[arm], 0))


def show_lamp(layout: SceneLayout, light: str, lit: str) -> None:
    """Switch on the lamp `lit` of a traffic light, and switch off the other."""
    for lamp, dark in _LAMPS.items():
        layout.shape(f"{light} {lamp}", paint=lamp if lamp == lit else dark, glows=lamp == lit)


def _nominal_pose(place: str) -> CarPose:
    """Return the nominal pose of a car at a place."""
    first, second = place.split()
    if first == "bay":
        return CarPose(5.9 + 3 * int(second), -6.7, -90)
    outward = CarPose(0, 0, _OUTWARD[first])
    return outward.offset(_PULLED_UP, _LANE, 180) if second == "line" else outward.offset(_PULLED_UP, -_LANE)


def _standing(transition: Transition[State], car: Car, place: str) -> CarPose:
    """Return the pose of a car that stands at a place, which differs a little from the nominal one."""
    forward, left, turn = (transition.jitter(car, place, axis) for axis in range(3))
    return _nominal_pose(place).offset(forward * (1.2 if place.endswith("exit") else 0.4), 0.25 * left, 3 * turn)


def _driving(transition: Transition[State], car: Car, before: str, after: str) -> CarPose:
    """Return the current pose of a car that drives from one place to another."""
    share = transition.ease(0, 0.85)
    if before == NOWHERE:
        return _standing(transition, car, after).offset(-_OUT_OF_SIGHT * (1 - share))
    start = _standing(transition, car, before)
    if after == NOWHERE:
        return start.offset(_OUT_OF_SIGHT * share)
    end, mouth = _standing(transition, car, after), _nominal_pose(BY_THE_BAYS).offset(-4.5)
    if before.startswith("bay"):
        turned = CarPose(min(start.x - 4, end.x - 1.5), mouth.y, 0)
        return _curve(turned, start, 1 - share / 0.7) if share < 0.7 else _curve(turned, end, (share - 0.7) / 0.3)
    if after.startswith("bay"):
        return _curve(start, mouth, share / 0.6) if share < 0.6 else _curve(mouth, end, (share - 0.6) / 0.4)
    return _curve(start, end, share)


def _curve(start: CarPose, end: CarPose, share: float) -> CarPose:
    """Return a pose on the Bézier curve that leaves `start` and meets `end` along their headings."""
    pull = 0.45 * math.dist(start[:2], end[:2])
    points = np.array([start, start.offset(pull), end.offset(-pull), end])[:, :2]
    while len(points) > 2:
        points = points[:-1] + share * np.diff(points, axis=0)
    across, up = points[1] - points[0]
    x, y = points[0] + share * (points[1] - points[0])
    return CarPose(x, y, math.degrees(math.atan2(up, across)) if pull else end.heading)


@cache
def make_probes(control: str) -> tuple[Zones | Swatch, ...]:
    """Return the probes for the cars, and for the lights or signs if `control` gives the junction any."""
    zones = {}
    for place in PLACES:
        spot, (along, across) = _nominal_pose(place), (2.6, 1.5) if place.startswith("bay") else (4, 1.8)
        half = (across, along, 0) if spot.heading % 180 else (along, across, 0)
        zones[place] = HERE.zone((spot.x, spot.y, 0.8), half)
    area = HERE.area((0, 0, 0), 5.2)
    cars = (Zones(path=f"cars.{car}", colour=PAINTS[car].colour, area=area, zones=zones) for car in CARS)
    paints = {"red": "red", "green": "green"} if control == "lights" else {"stop": "red"}
    signals = (
        Swatch(
            path=f"signals.{arm}",
            region=HERE.zone((*_POSTS[arm], 3.1), (1.3, 1.2, 1.6)),
            colours={signal: PAINTS[paint].colour for signal, paint in paints.items()},
            share=0.025 if control == "lights" else 0.08,
            otherwise="none" if control == "signs" else None,
        )
        for arm in ROADS
    )
    return (*cars, *(signals if control != "none" else ()))
