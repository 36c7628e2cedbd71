"""Poses the plants and animals in the pond and on its bank."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._shared.scenes import SceneLayout, Transition, Viewpoint, lerp
from .types import FROGS, MAX_COUNT, SPECIES, Population, State

HERE = Viewpoint((0, -2.25, 2.75), pitch=-51.5, fovy=40)
AWAY = Viewpoint((0, -2.25, 2.75), yaw=115, pitch=-18, fovy=40)
COLOURS: dict[Population, str] = {
    "fish": "red",
    "ducklings": "yellow",
    "lilies": "purple",
    "dragonflies": "blue",
    "frogs": "green",
    "bank frogs": "green",
}
_COLUMNS, _ROWS, _SPACING = 7, 4, (0.4, 0.37)
POND_Y, BANK_Y = 0.22, -0.9
"""The y of the middle of the pond, and the y of the bank, in metres."""
_ENTRY_HEIGHTS = {"fish": -0.2, "lilies": -0.2, "ducklings": -0.25, "dragonflies": 2.5}
"""The height from which each species arrives and to which it leaves, in metres."""


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, done = transition.before.counts, transition.after.counts, transition.ease(0.1, 0.8)
    spots = iter(sorted(range(_COLUMNS * _ROWS), key=lambda spot: transition.jitter("spot", spot)))
    for species in SPECIES:
        for index in range(MAX_COUNT):
            at, presence = (
                _in_pond(transition, next(spots)),
                lerp(index < before[species], index < after[species], done),
            )
            wobble = math.sin(2 * math.pi * transition.time) if species != "lilies" else 0.0
            if presence > 0:
                turn = (
                    (180 if transition.jitter("way", species, index) > 0 else 0)
                    + 25 * transition.jitter("turn", species, index)
                    + 12 * wobble
                )
                layout.put(
                    f"{species} {index}",
                    at + np.array([0.02 * wobble, 0, _ENTRY_HEIGHTS[species] * (1 - presence)]),
                    turn,
                    COLOURS[species],
                )
    in_pond = [_in_pond(transition, spot) for spot in spots]
    for index in range(FROGS):  # The first frogs are in the pond, and the last ones are on the bank.
        on_bank = np.array(
            [
                0.55 * (index - 1.5) + 0.1 * transition.jitter("bank", index),
                BANK_Y + 0.04 * transition.jitter("edge", index),
                0.06,
            ]
        )
        wet = float(lerp(index < before["frogs"], index < after["frogs"], done))
        if wet or index < after["frogs"] or index >= FROGS - after["bank frogs"]:
            at = lerp(on_bank, in_pond[index], wet) + np.array([0, 0, 1.2 * wet * (1 - wet)])
            layout.put(f"frogs {index}", at, 180 * transition.jitter("frog", index), COLOURS["frogs"])
        if wet and index >= FROGS - after["bank frogs"] and transition.action is None:
            layout.put("frogs extra", on_bank, paint=COLOURS["frogs"])


def _in_pond(transition: Transition[State], spot: int) -> NDArray[Any]:
    row, column = divmod(spot, _COLUMNS)
    x, y = _SPACING[0] * (column - (_COLUMNS - 1) / 2), POND_Y + _SPACING[1] * (row - (_ROWS - 1) / 2)
    return np.array([x + 0.035 * transition.jitter("x", spot), y + 0.035 * transition.jitter("y", spot), 0])
