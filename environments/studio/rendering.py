"""Poses the figures and their props."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .._shared.scenes import Array, SceneLayout, Transition, Viewpoint, lerp
from .rules import chair_index, held_by, present
from .types import COLOURS, NOWHERE, PROPS, TABLE, Person, Prop, State

HERE = Viewpoint((0, -3.3, 1.3), pitch=-6.5, fovy=36)
AWAY = Viewpoint((0, -3.3, 1.3), yaw=95, pitch=-6.5, fovy=36)
CHAIR_SPACING, _HIPS, _STANDING = 0.68, 0.55, 0.9
"""The distance between chairs, and the height of the hips when sitting and when standing, in metres."""
HEAD_ANGLES = {"left": -72, "ahead": 0, "right": 72}
"""The angle of the head for each gaze, in degrees."""
_ON_TABLE: dict[Prop, tuple[float, float, float]] = {"ball": (-0.3, -0.68, 0.42), "book": (0.3, -0.68, 0.42)}
_CHEST = np.array([0.0, -0.22, 0.28])
_ARM, _LEG = 0.29, 0.44
"""The length of each half of an arm and of a leg, in metres."""


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after = transition.before, transition.after
    hips = {person: _hips(transition, person) for person in present(after)}

    def resting(prop: Prop, place: str) -> Array:
        if place == TABLE:
            return np.asarray(np.add(_ON_TABLE[prop], (0.16 * transition.jitter(prop), 0, 0)))
        return np.asarray(
            next(at for person, at in hips.items() if person == place) + _CHEST + 0.015 * transition.jitter(prop, place)
        )

    props = {}
    for prop in PROPS:
        places = after.props[prop].split(" and ") if after.props[prop] != NOWHERE else []
        for copy, place in enumerate(places):
            was = before.props[prop] if len(places) == 1 else place
            props[prop] = lerp(resting(prop, was), resting(prop, place), transition.ease(0.35, 0.75))
            layout.put(f"{prop} {copy}", props[prop], 15 * transition.jitter("turn", prop), COLOURS[prop])
    for person, at in hips.items():
        holds = [held_by(state, person) for state in (before, after)]
        grip = 1.0 if all(holds) else transition.ease(0.05, 0.35) if holds[1] else 1 - transition.ease(0.75, 0.95)
        held = holds[1] or holds[0]
        _pose_figure(
            layout, transition, person, at, (props[held] - at, grip) if held and held in props else (_CHEST, 0.0)
        )


def _hips(transition: Transition[State], person: Person) -> Array:
    """Return the position of a figure's hips. To change seats, it stands up, passes in front of the others and sits."""
    start, end = (
        np.array(
            [
                CHAIR_SPACING * (chair_index(state, person) - 1.5)
                + 0.03 * transition.jitter(person, state.seats[person]),
                0,
                _HIPS,
            ]
        )
        for state in (transition.before, transition.after)
    )
    up = (0, -0.42, _STANDING - _HIPS) if start[0] != end[0] else (0, 0, 0)
    return transition.interpolate((0, start), (0.2, start + up), (0.66, end + up), (0.86, end))


def _pose_figure(
    layout: SceneLayout, transition: Transition[State], person: Person, hips: Array, held: tuple[Array, float]
) -> None:
    """Pose one figure. `held` gives the position of its prop, and how far its hand has moved there, from 0 to 1."""
    before, after, done = transition.before, transition.after, transition.ease(0.15, 0.7)
    layout.put(person, hips)
    turn = lerp(HEAD_ANGLES[before.gazes[person]], HEAD_ANGLES[after.gazes[person]], done) + 9 * transition.jitter(
        person, "head"
    )
    turn -= math.degrees(math.atan2(hips[0], -HERE.eye[1]))  # Ahead is toward the camera.
    layout.put(f"{person} head", (0, 0, 0.63), (4 * transition.jitter(person, "nod"), 0, turn))
    raised = float(lerp(before.hands[person] == "up", after.hands[person] == "up", done))
    standing = (hips[2] - _HIPS) / (_STANDING - _HIPS)
    for side, sign in (("left", -1), ("right", 1)):
        lap = np.add((sign * 0.15, -0.27, 0.08), 0.025 * transition.jitter(person, side))
        aloft = (-0.27 + 0.03 * transition.jitter(person, "aloft"), 0.1, 0.965)
        hand = lerp(lap, aloft, raised) if sign < 0 else lerp(lap, held[0] + (0.085, 0, -0.03), held[1])
        elbow, hand = _limb(layout, f"{person} {side} arm", (sign * 0.19, 0, 0.44), hand, _ARM, (sign * 0.3, 0.6, -0.5))
        layout.shape(f"{person} {side} hand", at=hand + 0.2 * (hand - elbow))
        stride = 0.14 * sign * standing * math.sin(transition.time * 28)
        foot = np.array([sign * 0.11 + stride, -0.36 * (1 - standing), 0.07 - hips[2]])
        _limb(layout, f"{person} {side} leg", (sign * 0.09, 0, 0), foot, _LEG, (0, -1, 0.6))
        layout.shape(f"{person} {side} shoe", at=np.add(foot, (0, -0.05, -0.03)))


def _limb(
    layout: SceneLayout, name: str, root: ArrayLike, tip: Array, half: float, bends: ArrayLike
) -> tuple[Array, Array]:
    """Pose a limb of two segments, whose joint points toward `bends`.

    Return the position of the joint, and that of the tip, which stops short if it is out of reach.
    """
    root = np.asarray(root, float)
    span = tip - root
    along = span / np.linalg.norm(span)
    length = min(float(np.linalg.norm(span)), 2 * half)
    out = np.asarray(bends) - np.dot(bends, along) * along
    joint = root + along * length / 2 + out / np.linalg.norm(out) * math.sqrt(max(half**2 - length**2 / 4, 0))
    layout.rod(f"{name} upper", root, joint)
    layout.rod(f"{name} lower", joint, root + along * length)
    return joint, root + along * length
