"""Where the blocks, the hand and the hotbar are, and the probes that read them."""

import itertools
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Colour, Swatch, Zones
from dualexam.core.probes import Point, corners

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from .types import BLOCKS, CELLS, COLUMNS, EMPTY, Place, Remove, State

Vector = NDArray[Any]
HERE = Viewpoint((0, -7.2, 1.9), pitch=-6, fovy=55)
AWAY = Viewpoint((0, -7.2, 1.9), yaw=110, pitch=-6, fovy=55)
OVERLAYS = ((250, 350, 330, 110), (560, 310, 272, 170), (86, 350, 170, 92))
"""The hotbar, the hand and the gravity switch, which turn with the camera."""
_GLASS, _ARM = 0.2, 0.6
"""How far before the eye the overlay and the hand are, as the scene has it."""
_SLOTS = {block: (300 + 58 * index, 396) for index, block in enumerate(BLOCKS)}
_SWITCH = {"off": (137, 408), "on": (203, 408)}
_HAND = (655, 378)
FOREARM = (600, 320, 232, 160)
"""Where the player's arm may sway."""
_CLICK = 0.4


def pointer(cell: str) -> Point:
    return HERE.point(_front(cell))


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after, action = moment.before, moment.after, moment.action
    shown = after if moment.time >= _CLICK else before
    for cell, block in shown.cells.items():
        if block != EMPTY:
            layout.put(cell, _middle(cell), paint=block)
    if isinstance(action, Place) and shown is after:
        fallen = min((moment.time - _CLICK) / 0.4, 1) ** 2
        start, end = _middle(action.cell), _middle(after.path[-1])
        layout.put(after.path[-1], start + (end - start) * fallen, paint=after.hand)
    if isinstance(action, Remove) and _CLICK <= moment.time < 0.8:
        _shatter(layout, action.cell, before.cells[action.cell], (moment.time - _CLICK) / 0.4)
    _overlay(layout, moment, shown)


def follow(layout: Layout, viewpoint: Viewpoint) -> None:
    """Hangs the overlay before the camera."""
    layout.put("overlay", viewpoint.eye, (viewpoint.pitch, 0, -viewpoint.yaw))


def _overlay(layout: Layout, moment: Moment[State], shown: State) -> None:
    before, after = moment.before, moment.after
    layout.put("highlight", _before_the_eye(_SLOTS[shown.slot], _GLASS))
    layout.put(f"gravity {shown.gravity}", _before_the_eye(_SWITCH[shown.gravity], _GLASS - 0.0003))
    aim = moment.along((0, _aim(moment, before)), (0.3, _aim(moment, after)))
    layout.put("crosshair", _before_the_eye(aim, _GLASS))
    lowered = moment.along((0.1, 0), (_CLICK, 190), (0.75, 0)) * (before.hand != after.hand)
    swung = moment.along((0.25, 0), (_CLICK, 1), (0.65, 0)) * isinstance(moment.action, Place | Remove)
    x, y, turn = (moment.leeway("hand", axis) for axis in range(3))
    at = np.add(_HAND, (14 * x - 70 * swung, 9 * y + lowered - 45 * swung))
    layout.put("hand", _before_the_eye(at, _ARM), (8 - 25 * swung, 0, 10 + 12 * turn), paint=shown.hand)


def _shatter(layout: Layout, cell: str, block: str, share: float) -> None:
    for piece, corner in enumerate(itertools.product((-0.25, 0.25), repeat=3)):
        layout.put(
            f"piece {piece}", _middle(cell) + np.multiply(corner, 1 + 2 * share) - (0, share, share**2), 0, block
        )
        layout.shape(f"piece {piece}", size=[0.2 * (1 - share) + 0.01] * 3)


def _aim(moment: Moment[State], state: State) -> Vector:
    if state.aim is None:
        return np.array((WIDTH // 2, HEIGHT // 2))
    return np.asarray(np.add(pointer(state.aim), [9 * moment.leeway("aim", state.aim, axis) for axis in "xy"]))


def _before_the_eye(pixel: Any, depth: float) -> Vector:
    right, up = pixel[0] - WIDTH // 2, HEIGHT // 2 - pixel[1]
    return np.asarray(np.array([right / HERE.focal, 1, up / HERE.focal]) * depth)


def _middle(cell: str) -> Vector:
    return np.array([COLUMNS.index(cell[0]) - (len(COLUMNS) - 1) / 2, 0, int(cell[1]) - 0.5])


def _front(cell: str) -> Vector:
    return _middle(cell) - (0, 0.5, 0)


@cache
def probes() -> tuple[Swatch | Zones, ...]:
    colours: dict[str, Colour] = {block: PAINTS[block].colour for block in BLOCKS}
    cells = (
        Swatch(
            path=f"cells.{cell}",
            region=HERE.zone(_front(cell), (0.24, 0, 0.24)),
            colours=colours,
            share=0.5,
            otherwise=EMPTY,
        )
        for cell in CELLS
    )
    slots = {block: corners((x - 29, y - 42, 58, 84)) for block, (x, y) in _SLOTS.items()}
    sides = {side: corners((x - 33, y - 26, 66, 46)) for side, (x, y) in _SWITCH.items()}
    return (
        *cells,
        Zones(path="slot", colour=PAINTS["cyan"].colour, area=1200, zones=slots),
        Swatch(path="hand", region=corners((_HAND[0] - 50, _HAND[1] - 28, 110, 72)), colours=colours, share=0.25),
        Zones(path="gravity", colour=PAINTS["red"].colour, area=1400, zones=sides, elsewhere=None),
    )
