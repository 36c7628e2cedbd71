"""Where the cups are and how the arms move, and the probes that find the cups again."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Zones

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint
from .rules import ROOM, held_by, holder_of, other, side_of
from .types import CUPS, NOWHERE, SIDES, Cup, HandOver, Move, Nest, PickUp, PutDown, Side, State

Vector = NDArray[Any]
HERE = Viewpoint((0, -1.02, 1.25), pitch=-17, fovy=41)
AWAY = Viewpoint((0, -1.02, 1.25), yaw=100, pitch=-12, fovy=41)
_TOP, _SPOT = 0.762, 0.116
_MIDDLES = {"left tray": -0.335, "mat": 0.0, "right tray": 0.335}
_SIGNS = {"left": -1, "right": 1}
_CLEAR, _NESTED, _GRIP = (0, 0, 0.15), (0, 0, 0.044), (0, 0, 0.04)
_SHOULDER, _UPPER, _FORE, _HAND = (0.6, 0.3, 0.93), 0.3, 0.3, 0.135
"""As the scene has them."""
_OPEN, _SHUT = 0.016, 0.0


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after, action = moment.before, moment.after, moment.action
    hands = {side: (_hovering(moment, side), _SHUT if held_by(after, side) else _OPEN) for side in SIDES}
    moved: dict[Cup, Vector] = {}
    if isinstance(action, HandOver):
        giver = side_of(before, action.arm)
        cup, middle = held_by(before, giver), np.array([0, 0.02, _TOP + 0.2])
        assert cup is not None
        for side in SIDES:
            rest, holds = _hovering(moment, side), (moment.time < 0.5) == (side == giver)
            height = (0, 0, 0.018 if side == giver else -0.018)
            hands[side] = (
                moment.along((0, rest), (0.42, middle + height), (0.56, middle + height), (0.86, rest)),
                _OPEN * (not holds),
            )
        moved[cup] = moment.along(
            (0, _hovering(moment, giver)), (0.42, middle), (0.56, middle), (0.86, _hovering(moment, other(giver)))
        )
    elif isinstance(action, Move | PickUp | PutDown | Nest):
        side = side_of(before, action.arm)
        cup = action.cup if isinstance(action, Move | PickUp) else held_by(before, side)
        assert cup is not None
        hands[side], moved[cup] = _carrying(moment, side, cup, action)
    for side, (position, opening) in hands.items():
        _pose_arm(layout, side, position + _GRIP, opening)
    for cup in CUPS:
        for copy, place in enumerate(after.cups[cup].split(" and ") if after.cups[cup] != NOWHERE else ()):
            outer = holder_of(after, cup)
            carried = moved[outer] + _NESTED if outer in moved else _where(moment, after, cup, place)
            turn = 25 * moment.leeway("turn", cup) + 60
            layout.put(f"{cup} cup {copy}", moved.get(cup, carried), turn, paint=cup)


def _carrying(
    moment: Moment[State], side: Side, cup: Cup, action: Move | PickUp | PutDown | Nest
) -> tuple[tuple[Vector, float], Vector]:
    """The hand, how open it is, and the cup."""
    rest = _hovering(moment, side)
    start, end = (_where(moment, state, cup, state.cups[cup]) for state in (moment.before, moment.after))
    grips = 0.3 if isinstance(action, Move | PickUp) else 0.0
    lets_go = 2.0 if isinstance(action, PickUp) else 0.76
    fetch = [(0.17, start + _CLEAR), (0.28, start), (0.32, start), (0.44, start + _CLEAR)] if grips else []
    leave = (
        [(0.6, end + _CLEAR), (0.74, end), (0.77, end), (0.86, end + _CLEAR), (1, rest)]
        if lets_go < 1
        else [(0.8, rest)]
    )
    hand = moment.along((0, rest), *fetch, *leave)
    position = start if moment.time < grips else end if moment.time > lets_go else hand
    return (hand, _SHUT if grips <= moment.time <= lets_go else _OPEN), position


def _where(moment: Moment[State], state: State, cup: Cup, place: str) -> Vector:
    """Of its foot."""
    if outer := holder_of(state, cup):
        return _where(moment, state, outer, state.cups[outer]) + _NESTED
    if place not in ROOM:
        return _hovering(moment, "left" if place.startswith("left") else "right")
    across = _MIDDLES[place] + _SPOT * (state.spots[cup] - (ROOM[place] - 1) / 2)
    return np.array([across + 0.008 * moment.leeway("x", cup, place), 0.035 * moment.leeway("y", cup, place), _TOP])


def _hovering(moment: Moment[State], side: Side) -> Vector:
    leeway = [moment.leeway("rest", side, axis) for axis in "xyz"]
    return np.asarray(np.add(np.multiply(leeway, (0.07, 0.03, 0.025)), (_SIGNS[side] * 0.19, 0.06, _TOP + 0.235)))


def _pose_arm(layout: Layout, side: Side, target: Vector, opening: float) -> None:
    """With the elbow up and the hand level."""
    base = np.multiply(_SHOULDER, (_SIGNS[side], 1, 1))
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


@cache
def probes() -> tuple[Zones, ...]:
    zones = {
        surface: HERE.zone((middle, 0, _TOP + 0.04), (_SPOT * ROOM[surface] / 2 + 0.005, 0.06, 0.055))
        for surface, middle in _MIDDLES.items()
    }
    zones |= {
        f"{side} gripper": HERE.zone((sign * 0.22, 0.06, _TOP + 0.285), (0.2, 0.01, 0.09))
        for side, sign in _SIGNS.items()
    }
    area = HERE.area((0, 0, _TOP), 0.0068)
    return tuple(
        Zones(
            path=f"cups.{cup}",
            colour=PAINTS[cup].colour,
            area=area,
            zones=zones,
            on={f"in the {outer} cup": PAINTS[outer].colour for outer in CUPS if outer != cup},
        )
        for cup in CUPS
    )
