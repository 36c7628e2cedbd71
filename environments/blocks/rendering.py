"""Poses the blocks, the hand and the hotbar."""

import itertools
from typing import Any

import numpy as np

from dualexam.core.probes import Point

from .._shared.scenes import Array, SceneLayout, Transition, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from .types import BLOCKS, COLUMNS, EMPTY, Place, Remove, State

HERE = Viewpoint((0, -7.2, 1.9), pitch=-6, fovy=55)
AWAY = Viewpoint((0, -7.2, 1.9), yaw=110, pitch=-6, fovy=55)
OVERLAYS = ((250, 350, 330, 110), (560, 310, 272, 170), (86, 350, 170, 92))
"""The regions of the hotbar, the hand and the gravity switch, which move with the camera."""
_OVERLAY_DEPTH, _HAND_DEPTH = 0.2, 0.6
"""The distances from the eye to the overlay and to the hand, in metres. They must match the scene file."""
SLOT_PIXELS = {block: (300 + 58 * index, 396) for index, block in enumerate(BLOCKS)}
SWITCH_PIXELS = {"off": (137, 408), "on": (203, 408)}
HAND_PIXEL = (655, 378)
FOREARM = (600, 320, 232, 160)
"""The region in which the player's arm may sway."""
_CLICK_TIME = 0.4
"""The fraction of a step at which the action takes effect."""


def pointer(cell: str) -> Point:
    """Return the pixel at which the player aims for a cell."""
    return HERE.point(front_face(cell))


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, action = transition.before, transition.after, transition.action
    shown = after if transition.time >= _CLICK_TIME else before
    for cell, block in shown.cells.items():
        if block != EMPTY:
            layout.put(cell, _middle(cell), paint=block)
    if isinstance(action, Place) and shown is after:
        fallen = min((transition.time - _CLICK_TIME) / 0.4, 1) ** 2
        start, end = _middle(action.cell), _middle(after.path[-1])
        layout.put(after.path[-1], start + (end - start) * fallen, paint=after.hand)
    if isinstance(action, Remove) and _CLICK_TIME <= transition.time < 0.8:
        _shatter(layout, action.cell, before.cells[action.cell], (transition.time - _CLICK_TIME) / 0.4)
    _overlay(layout, transition, shown)


def attach_overlay(layout: SceneLayout, viewpoint: Viewpoint) -> None:
    """Place the overlay in front of the camera."""
    layout.put("overlay", viewpoint.eye, (viewpoint.pitch, 0, -viewpoint.yaw))


def _overlay(layout: SceneLayout, transition: Transition[State], shown: State) -> None:
    before, after = transition.before, transition.after
    layout.put("highlight", _unproject(SLOT_PIXELS[shown.slot], _OVERLAY_DEPTH))
    layout.put(f"gravity {shown.gravity}", _unproject(SWITCH_PIXELS[shown.gravity], _OVERLAY_DEPTH - 0.0003))
    aim = transition.interpolate((0, _aim(transition, before)), (0.3, _aim(transition, after)))
    layout.put("crosshair", _unproject(aim, _OVERLAY_DEPTH))
    lowered = transition.interpolate((0.1, 0), (_CLICK_TIME, 190), (0.75, 0)) if before.hand != after.hand else 0.0
    swung = (
        transition.interpolate((0.25, 0), (_CLICK_TIME, 1), (0.65, 0))
        if isinstance(transition.action, Place | Remove)
        else 0.0
    )
    x, y, turn = (transition.jitter("hand", axis) for axis in range(3))
    at = np.add(HAND_PIXEL, (14 * x - 70 * swung, 9 * y + lowered - 45 * swung))
    layout.put("hand", _unproject(at, _HAND_DEPTH), (8 - 25 * swung, 0, 10 + 12 * turn), paint=shown.hand)


def _shatter(layout: SceneLayout, cell: str, block: str, share: float) -> None:
    """Pose the pieces of a breaking block, at the fraction `share` of their flight."""
    for piece, corner in enumerate(itertools.product((-0.25, 0.25), repeat=3)):
        layout.put(
            f"piece {piece}", _middle(cell) + np.multiply(corner, 1 + 2 * share) - (0, share, share**2), 0, block
        )
        layout.shape(f"piece {piece}", size=[0.2 * (1 - share) + 0.01] * 3)


def _aim(transition: Transition[State], state: State) -> Array:
    if state.aim is None:
        return np.array((WIDTH // 2, HEIGHT // 2))
    return np.asarray(np.add(pointer(state.aim), [9 * transition.jitter("aim", state.aim, axis) for axis in "xy"]))


def _unproject(pixel: Any, depth: float) -> Array:
    """Return the point that appears at a pixel and lies `depth` metres ahead, in the camera's frame."""
    right, up = pixel[0] - WIDTH // 2, HEIGHT // 2 - pixel[1]
    return np.asarray(np.array([right / HERE.focal, 1, up / HERE.focal]) * depth)


def _middle(cell: str) -> Array:
    return np.array([COLUMNS.index(cell[0]) - (len(COLUMNS) - 1) / 2, 0, int(cell[1]) - 0.5])


def front_face(cell: str) -> Array:
    """Return the middle of a cell's front face."""
    return _middle(cell) - (0, 0.5, 0)
