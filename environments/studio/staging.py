"""How the figures sit and move, and the probes that read them."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dualexam.core import Offset, Zones

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .rules import held_by, place_of, present
from .types import CHAIRS, COLOURS, NOWHERE, PEOPLE, PROPS, TABLE, Person, Prop, State

Vector = NDArray[Any]
HERE = Viewpoint((0, -3.3, 1.3), pitch=-6.5, fovy=36)
AWAY = Viewpoint((0, -3.3, 1.3), yaw=95, pitch=-6.5, fovy=36)
_APART, _HIPS, _STANDING = 0.68, 0.55, 0.9
_TURNS = {"left": -72, "ahead": 0, "right": 72}
_ON_TABLE: dict[Prop, tuple[float, float, float]] = {"ball": (-0.3, -0.68, 0.42), "book": (0.3, -0.68, 0.42)}
_CHEST = np.array([0.0, -0.22, 0.28])
_ARM, _LEG = 0.29, 0.44
"""The length of each half of a limb."""


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after = moment.before, moment.after
    hips = {person: _hips(moment, person) for person in present(after)}

    def resting(prop: Prop, place: str) -> Vector:
        if place == TABLE:
            return np.asarray(np.add(_ON_TABLE[prop], (0.16 * moment.leeway(prop), 0, 0)))
        return np.asarray(
            next(at for person, at in hips.items() if person == place) + _CHEST + 0.015 * moment.leeway(prop, place)
        )

    props = {}
    for prop in PROPS:
        places = after.props[prop].split(" and ") if after.props[prop] != NOWHERE else []
        for copy, place in enumerate(places):
            was = before.props[prop] if len(places) == 1 else place
            props[prop] = mix(resting(prop, was), resting(prop, place), moment.phase(0.35, 0.75))
            layout.put(f"{prop} {copy}", props[prop], 15 * moment.leeway("turn", prop), COLOURS[prop])
    for person, at in hips.items():
        holds = [held_by(state, person) for state in (before, after)]
        grip = 1.0 if all(holds) else moment.phase(0.05, 0.35) if holds[1] else 1 - moment.phase(0.75, 0.95)
        held = holds[1] or holds[0]
        _pose(layout, moment, person, at, (props[held] - at, grip) if held and held in props else (_CHEST, 0.0))


def _hips(moment: Moment[State], person: Person) -> Vector:
    """A figure that changes seats stands up, passes in front of the others, and sits down."""
    start, end = (
        np.array(
            [_APART * (place_of(state, person) - 1.5) + 0.03 * moment.leeway(person, state.seats[person]), 0, _HIPS]
        )
        for state in (moment.before, moment.after)
    )
    up = (0, -0.42, _STANDING - _HIPS) if start[0] != end[0] else (0, 0, 0)
    return moment.along((0, start), (0.2, start + up), (0.66, end + up), (0.86, end))


def _pose(layout: Layout, moment: Moment[State], person: Person, hips: Vector, held: tuple[Vector, float]) -> None:
    before, after, done = moment.before, moment.after, moment.phase(0.15, 0.7)
    layout.put(person, hips)
    turn = mix(_TURNS[before.gazes[person]], _TURNS[after.gazes[person]], done) + 9 * moment.leeway(person, "head")
    turn -= math.degrees(math.atan2(hips[0], -HERE.eye[1]))  # Ahead is toward the camera.
    layout.put(f"{person} head", (0, 0, 0.63), (4 * moment.leeway(person, "nod"), 0, turn))
    raised = float(mix(before.hands[person] == "up", after.hands[person] == "up", done))
    standing = (hips[2] - _HIPS) / (_STANDING - _HIPS)
    for side, sign in (("left", -1), ("right", 1)):
        lap = np.add((sign * 0.15, -0.27, 0.08), 0.025 * moment.leeway(person, side))
        aloft = (-0.27 + 0.03 * moment.leeway(person, "aloft"), 0.1, 0.965)
        hand = mix(lap, aloft, raised) if sign < 0 else mix(lap, held[0] + (0.085, 0, -0.03), held[1])
        elbow, hand = _limb(layout, f"{person} {side} arm", (sign * 0.19, 0, 0.44), hand, _ARM, (sign * 0.3, 0.6, -0.5))
        layout.shape(f"{person} {side} hand", at=hand + 0.2 * (hand - elbow))
        stride = 0.14 * sign * standing * math.sin(moment.time * 28)
        foot = np.array([sign * 0.11 + stride, -0.36 * (1 - standing), 0.07 - hips[2]])
        _limb(layout, f"{person} {side} leg", (sign * 0.09, 0, 0), foot, _LEG, (0, -1, 0.6))
        layout.shape(f"{person} {side} shoe", at=np.add(foot, (0, -0.05, -0.03)))


def _limb(
    layout: Layout, name: str, root: ArrayLike, tip: Vector, half: float, bends: ArrayLike
) -> tuple[Vector, Vector]:
    """Two segments, with the joint between them toward `bends`. Gives the joint, and the tip as far as it reaches."""
    root = np.asarray(root, float)
    span = tip - root
    along = span / np.linalg.norm(span)
    length = min(float(np.linalg.norm(span)), 2 * half)
    out = np.asarray(bends) - np.dot(bends, along) * along
    joint = root + along * length / 2 + out / np.linalg.norm(out) * math.sqrt(max(half**2 - length**2 / 4, 0))
    layout.rod(f"{name} upper", root, joint)
    layout.rod(f"{name} lower", joint, root + along * length)
    return joint, root + along * length


@cache
def probes() -> tuple[Zones | Offset, ...]:
    def band(low: float, high: float) -> tuple[tuple[int, int], ...]:
        return HERE.zone((0, 0, (low + high) / 2), (2 * _APART + 0.02, 0, (high - low) / 2))

    chairs = {
        str(chair): HERE.zone((_APART * (n - 1.5), 0, 0.85), (_APART / 2, 0, 0.3)) for n, chair in enumerate(CHAIRS)
    }
    metre = HERE.point((1, 0, 1))[0] - HERE.point((0, 0, 1))[0]
    found: list[Zones | Offset] = []
    for person in PEOPLE:
        shirt = PAINTS[person].colour
        found += [
            Zones(path=f"seats.{person}", colour=shirt, area=round(0.2 * metre**2), zones=chairs, elsewhere=None),
            Zones(
                path=f"hands.{person}",
                colour=shirt,
                area=round(0.02 * metre**2),
                zones={"up": band(1.28, 1.66)},
                absent="down",
                elsewhere=None,
            ),
            Offset(
                path=f"gazes.{person}",
                colour=PAINTS["yellow"].colour,
                area=round(0.007 * metre**2),
                region=band(1.1, 1.45),
                anchor=shirt,
                anchor_region=band(0.97, 1.05),
                marks={gaze: 0.0018 * turn * metre for gaze, turn in _TURNS.items()},
                reach=0.3 * metre,
            ),
        ]
    table = {TABLE: HERE.zone((0, -0.68, 0.42), (0.7, 0.1, 0.08))}
    holders = {str(person): PAINTS[person].colour for person in PEOPLE}
    area = round(0.02 * metre**2)
    return (
        *found,
        *(
            Zones(path=f"props.{prop}", colour=PAINTS[COLOURS[prop]].colour, area=area, zones=table, before=holders)
            for prop in PROPS
        ),
    )
