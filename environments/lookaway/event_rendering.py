"""Poses a worker at a table who chops, pours or builds, and defines the probe that reads the progress."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from dualexam.core import Colour, Count, Level

from .._shared.scenes import PAINTS, Array, SceneLayout, Transition, Viewpoint, lerp, xyz
from .types import MAX_PROGRESS, State

SCENE, CAMERA_DISTANCE = "table.xml", 0.6
"""The scene file, and the approximate distance from the camera to the work, in metres."""
HERE = Viewpoint((0, -1.12, 1.42), pitch=-18, fovy=44)
AWAY = Viewpoint((0, -1.12, 1.42), yaw=-105, pitch=-12, fovy=44)
MOVING_REGIONS = (HERE.box((0.05, 0.15, 0.92), (0.4, 0.15, 0.17)),)
"""The region in which the worker moves."""
COLOURS = ("red", "green", "yellow")
_TABLE, _STEP, _PIECE = 0.75, 0.031, 0.026
"""The height of the table, the height of one mark or block, and the length of one piece, in metres."""
_SEAT = xyz(0, 0.52, 0.5)
_BOARD, _TRAY, _STAND = np.array([[-0.24, 0.2, _TABLE], [0.2, -0.07, _TABLE], [0.4, 0.08, _TABLE + 0.012]])
_HEAP = xyz(0.02, 0.12, _TABLE)
_ANY_PAINT = Colour(saturation=(0.55, 1), value=(0.25, 1))


def pose_scene(layout: SceneLayout, transition: Transition[State], event: str) -> None:
    """Pose the worker and the work at one time within a step."""
    layout.put("worker", _SEAT)
    hands = _EVENTS[event](layout, transition, transition.after.progress > transition.before.progress)
    for side, hand in zip((-1, 1), hands, strict=True):
        shoulder, hand = xyz(side * 0.19, 0, 0.44), hand - _SEAT
        elbow = lerp(shoulder, hand, 0.5) + xyz(side * 0.09, 0.04, -0.07)
        layout.rod(f"upper arm {side}", shoulder, elbow)
        layout.rod(f"forearm {side}", elbow, lerp(elbow, hand, 0.82))
        layout.shape(f"hand {side}", at=hand)


def _chop(layout: SceneLayout, transition: Transition[State], advances: bool) -> tuple[Array, Array]:
    state = transition.after
    layout.put("board", _BOARD)
    layout.put("tray", _TRAY)
    cut = state.progress - 1 if advances and transition.time < 0.3 else state.progress
    end = _BOARD + xyz(0.2 - _PIECE * cut, 0, 0.046)
    layout.put("whole", (0, 0, 0), paint=state.colour)
    layout.rod("whole", _BOARD + xyz(-0.19, 0, 0.046), end)
    layout.shape("tip", at=_BOARD + xyz(-0.19, 0, 0.046))
    carried = end
    for piece in range(cut):
        at = _TRAY + xyz(0.078 * (piece // 2 - 2.5), 0.13 * (piece % 2 - 0.5), 0.024) + 0.003 * transition.jitter(piece)
        if advances and piece == state.progress - 1:
            at = carried = transition.interpolate(
                (0.35, end + xyz(0.02, 0, 0)), (0.55, lerp(end, at, 0.5) + xyz(0, 0, 0.1)), (0.75, at)
            )
        layout.put(f"piece {piece}", at, paint=state.colour)
    knife = end + xyz(-0.015, 0, 0.035 + 0.025 * math.cos(transition.time * 4 * math.pi))
    layout.put("knife", knife)
    helps = transition.ease(0.15, 0.35) - transition.ease(0.75, 0.88) if advances else 0
    return knife + xyz(0, 0.16, 0.03), lerp((0.2, 0.25, _TABLE + 0.04), carried + xyz(0.02, 0.04, 0.04), helps)


def _pour(layout: SceneLayout, transition: Transition[State], advances: bool) -> tuple[Array, Array]:
    height = _STEP * float(lerp(transition.before.progress, transition.after.progress, transition.ease(0, 0.85)))
    layout.put("jar", _STAND, paint=transition.after.colour)
    layout.shape("liquid", at=(0, 0, height / 2), size=(0.066, max(height / 2, 0.001)))
    layout.rod("stream", (-0.03, 0.02, height), (-0.035, 0.02, 0.43))
    layout.put("jug", _STAND + xyz(-0.035, 0.02, 0.43), (62 + 2 * math.sin(transition.time * 2 * math.pi), 0, 0))
    return xyz(-0.05, 0.25, _TABLE + 0.04), _STAND + xyz(0.0, 0.25, 0.45)


def _build(layout: SceneLayout, transition: Transition[State], advances: bool) -> tuple[Array, Array]:
    built, first = transition.after.progress, COLOURS.index(transition.after.colour)
    layout.put("plinth", _STAND)
    layout.put("heap", _HEAP)
    hand = held = _HEAP + xyz(0.03, 0.02, 0.16)
    for block in range(built):
        at = _STAND + xyz(0.005 * transition.jitter(block), 0, _STEP * (block + 0.5))
        if advances and block == built - 1:
            at = transition.interpolate((0.1, held), (0.5, at + xyz(0, 0, 0.06)), (0.65, at))
            hand = lerp(at, held, transition.ease(0.68, 0.88))
        layout.put(f"block {block}", at, paint=COLOURS[(first + block) % 3])
    if not advances or not 0.1 < transition.time < 0.88:
        next_block = built - 1 if advances and transition.time < 0.5 else built
        layout.put(f"block {MAX_PROGRESS}", held, paint=COLOURS[(first + next_block) % 3])
    return xyz(-0.25, 0.25, _TABLE + 0.04), hand + xyz(0.05, 0.04, 0.02)


_EVENTS: dict[str, Callable[[SceneLayout, Transition[State], bool], tuple[Array, Array]]] = {
    "chopping": _chop,
    "pouring": _pour,
    "building": _build,
}
"""For each activity, a function that poses its objects and returns the positions of the two hands."""


@cache
def make_probe(event: str) -> Count | Level:
    """Return the probe that reads the progress of an activity."""
    if event == "chopping":
        region = HERE.zone(_TRAY + xyz(0, 0, 0.02), (0.26, 0.125, 0.02))
        return Count(path="progress", region=region, colour=_ANY_PAINT, area=HERE.area(_TRAY, 0.0022))
    # Seen from above, a column reaches up to the far edge of its top.
    far = _STAND + ((0.018, 0.062, 0) if event == "pouring" else (0.006, 0.035, 0))
    foot, top = HERE.point(far), HERE.point(far + xyz(0, 0, _STEP * MAX_PROGRESS))
    colours = tuple(PAINTS[colour].colour for colour in COLOURS)
    return Level(path="progress", colours=colours, foot=foot, top=top, width=22, marks=tuple(range(MAX_PROGRESS + 1)))
