"""Poses the cups and the two arms."""

import math

import numpy as np

from .._shared.scenes import Array, SceneLayout, Transition, Viewpoint
from .rules import CAPACITY, held_by, holder_of, other, side_of
from .types import CUPS, NOWHERE, SIDES, Cup, HandOver, Move, Nest, PickUp, PutDown, Side, State

HERE = Viewpoint((0, -1.02, 1.25), pitch=-17, fovy=41)
AWAY = Viewpoint((0, -1.02, 1.25), yaw=100, pitch=-12, fovy=41)
SURFACE_HEIGHT, SPOT_SPACING = 0.762, 0.116
"""The height of the surfaces, and the distance between two spots on one, in metres."""
SURFACE_X = {"left tray": -0.335, "mat": 0.0, "right tray": 0.335}
"""The x of the middle of each surface."""
SIGNS = {"left": -1, "right": 1}
_CLEAR, _NESTED, _GRIP = (0, 0, 0.15), (0, 0, 0.044), (0, 0, 0.04)
_SHOULDER, _UPPER, _FORE, _HAND = (0.6, 0.3, 0.93), 0.3, 0.3, 0.135
"""The right shoulder's position, and the lengths of an arm's parts. They must match the scene file."""
_OPEN, _SHUT = 0.016, 0.0
_MEETING = np.array([0, 0.02, SURFACE_HEIGHT + 0.2])
"""Where one arm hands a cup to the other."""


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, action = transition.before, transition.after, transition.action
    hands = {side: (_rest_position(transition, side), _SHUT if held_by(after, side) else _OPEN) for side in SIDES}
    moved: dict[Cup, Array] = {}
    if isinstance(action, HandOver):
        giver = side_of(before, action.arm)
        cup, middle = held_by(before, giver), _MEETING
        assert cup is not None
        for side in SIDES:
            rest, holds = _rest_position(transition, side), (transition.time < 0.5) == (side == giver)
            height = (0, 0, 0.018 if side == giver else -0.018)
            hands[side] = (
                transition.interpolate((0, rest), (0.42, middle + height), (0.56, middle + height), (0.86, rest)),
                _SHUT if holds else _OPEN,
            )
        moved[cup] = transition.interpolate(
            (0, _rest_position(transition, giver)),
            (0.42, middle),
            (0.56, middle),
            (0.86, _rest_position(transition, other(giver))),
        )
    elif isinstance(action, Move | PickUp | PutDown | Nest):
        side = side_of(before, action.arm)
        cup = action.cup if isinstance(action, Move | PickUp) else held_by(before, side)
        assert cup is not None
        hands[side], moved[cup] = _carrying(transition, side, cup, action)
    for side, (position, opening) in hands.items():
        _pose_arm(layout, side, position + _GRIP, opening)
    for cup in CUPS:
        for copy, place in enumerate(after.cups[cup].split(" and ") if after.cups[cup] != NOWHERE else ()):
            outer = holder_of(after, cup)
            carried = moved[outer] + _NESTED if outer in moved else _cup_position(transition, after, cup, place)
            turn = 25 * transition.jitter("turn", cup) + 60
            layout.put(f"{cup} cup {copy}", moved.get(cup, carried), turn, paint=cup)


def gripper_targets(transition: Transition[State]) -> dict[str, float]:
    """Return each gripper's first and second target in metres, and whether it is shut at each.

    A gripper that has nothing to do at one of them is at rest there.
    """
    before, after, action = transition.before, transition.after, transition.action
    numbers: dict[str, float] = {}
    for side in SIDES:
        first = second = _rest_position(transition, side)
        shut = [bool(held_by(state, side)) for state in (before, after)]
        if isinstance(action, HandOver):
            first, shut[0] = _MEETING, True
        elif isinstance(action, Move | PickUp | PutDown | Nest) and side == side_of(before, action.arm):
            cup = action.cup if isinstance(action, Move | PickUp) else held_by(before, side)
            assert cup is not None
            first, second = (_cup_position(transition, state, cup, state.cups[cup]) for state in (before, after))
            shut[0] = True
        for number, (target, is_shut) in enumerate(zip((first, second), shut, strict=True), 1):
            values = (*(target + _GRIP).round(4).tolist(), float(is_shut))
            numbers |= {f"{side}.{number}.{name}": value for name, value in zip((*"xyz", "grip"), values, strict=True)}
    return numbers


def _carrying(
    transition: Transition[State], side: Side, cup: Cup, action: Move | PickUp | PutDown | Nest
) -> tuple[tuple[Array, float], Array]:
    """Return the position and opening of a gripper that carries a cup, and the position of the cup."""
    rest = _rest_position(transition, side)
    start, end = (
        _cup_position(transition, state, cup, state.cups[cup]) for state in (transition.before, transition.after)
    )
    grips = 0.3 if isinstance(action, Move | PickUp) else 0.0
    lets_go = 2.0 if isinstance(action, PickUp) else 0.76
    fetch = [(0.17, start + _CLEAR), (0.28, start), (0.32, start), (0.44, start + _CLEAR)] if grips else []
    leave = (
        [(0.6, end + _CLEAR), (0.74, end), (0.77, end), (0.86, end + _CLEAR), (1, rest)]
        if lets_go < 1
        else [(0.8, rest)]
    )
    hand = transition.interpolate((0, rest), *fetch, *leave)
    position = start if transition.time < grips else end if transition.time > lets_go else hand
    return (hand, _SHUT if grips <= transition.time <= lets_go else _OPEN), position


def _cup_position(transition: Transition[State], state: State, cup: Cup, place: str) -> Array:
    """Return the position of a cup's base."""
    if outer := holder_of(state, cup):
        return _cup_position(transition, state, outer, state.cups[outer]) + _NESTED
    if place not in CAPACITY:
        return _rest_position(transition, "left" if place.startswith("left") else "right")
    across = SURFACE_X[place] + SPOT_SPACING * (state.spots[cup] - (CAPACITY[place] - 1) / 2)
    return np.array(
        [
            across + 0.008 * transition.jitter("x", cup, place),
            0.035 * transition.jitter("y", cup, place),
            SURFACE_HEIGHT,
        ]
    )


def _rest_position(transition: Transition[State], side: Side) -> Array:
    """Return the position at which a gripper rests."""
    jitter = [transition.jitter("rest", side, axis) for axis in "xyz"]
    return np.asarray(
        np.add(np.multiply(jitter, (0.07, 0.03, 0.025)), (SIGNS[side] * 0.19, 0.06, SURFACE_HEIGHT + 0.235))
    )


def _pose_arm(layout: SceneLayout, side: Side, target: Array, opening: float) -> None:
    """Pose an arm by inverse kinematics, with its elbow up and its hand level."""
    base = np.multiply(_SHOULDER, (SIGNS[side], 1, 1))
    x, y, z = target - base
    out = math.hypot(x, y) - _HAND
    span = min(math.hypot(out, z), _UPPER + _FORE - 1e-4)
    shoulder = math.atan2(z, out) + math.acos((_UPPER**2 + span**2 - _FORE**2) / (2 * _UPPER * span))
    elbow = math.acos((_UPPER**2 + _FORE**2 - span**2) / (2 * _UPPER * _FORE)) - math.pi
    layout.put(f"{side} arm", (*base[:2], 0.75))
    for joint, angle in {
        "waist": math.atan2(y, x),
        "shoulder": shoulder,
        "elbow": elbow,
        "wrist": -shoulder - elbow,
    }.items():
        layout.bend(f"{side} {joint}", math.degrees(angle))
    for finger in (-1, 1):
        layout.slide(f"{side} finger {finger}", opening)
