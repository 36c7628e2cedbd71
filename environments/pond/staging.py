"""Where each plant and animal is, and the probes that count them."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Count

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .types import FROGS, MOST, SPECIES, Population, State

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
_SIZES = {"fish": 0.019, "ducklings": 0.021, "lilies": 0.021, "dragonflies": 0.024, "frogs": 0.021, "bank frogs": 0.021}
"""Square metres, as the camera sees them."""
_COLUMNS, _ROWS, _APART = 7, 4, (0.4, 0.37)
_MIDDLE, _BANK = 0.22, -0.9
_GONE = {"fish": -0.2, "lilies": -0.2, "ducklings": -0.25, "dragonflies": 2.5}
"""The height that one comes from and goes to."""


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after, done = moment.before.counts, moment.after.counts, moment.phase(0.1, 0.8)
    spots = iter(sorted(range(_COLUMNS * _ROWS), key=lambda spot: moment.leeway("spot", spot)))
    for species in SPECIES:
        for index in range(MOST):
            at, there = _in_pond(moment, next(spots)), mix(index < before[species], index < after[species], done)
            wobble = math.sin(2 * math.pi * moment.time) * (species != "lilies")
            if there > 0:
                turn = (
                    180 * (moment.leeway("way", species, index) > 0)
                    + 25 * moment.leeway("turn", species, index)
                    + 12 * wobble
                )
                layout.put(
                    f"{species} {index}",
                    at + np.array([0.02 * wobble, 0, _GONE[species] * (1 - there)]),
                    turn,
                    COLOURS[species],
                )
    in_pond = [_in_pond(moment, spot) for spot in spots]
    for index in range(FROGS):  # The first of them are in the pond, and the last on the bank.
        on_bank = np.array(
            [
                0.55 * (index - 1.5) + 0.1 * moment.leeway("bank", index),
                _BANK + 0.04 * moment.leeway("edge", index),
                0.06,
            ]
        )
        wet = float(mix(index < before["frogs"], index < after["frogs"], done))
        if wet or index < after["frogs"] or index >= FROGS - after["bank frogs"]:
            at = mix(on_bank, in_pond[index], wet) + np.array([0, 0, 1.2 * wet * (1 - wet)])
            layout.put(f"frogs {index}", at, 180 * moment.leeway("frog", index), COLOURS["frogs"])
        if wet and index >= FROGS - after["bank frogs"] and moment.action is None:
            layout.put("frogs extra", on_bank, paint=COLOURS["frogs"])


def _in_pond(moment: Moment[State], spot: int) -> NDArray[Any]:
    row, column = divmod(spot, _COLUMNS)
    x, y = _APART[0] * (column - (_COLUMNS - 1) / 2), _MIDDLE + _APART[1] * (row - (_ROWS - 1) / 2)
    return np.array([x + 0.035 * moment.leeway("x", spot), y + 0.035 * moment.leeway("y", spot), 0])


@cache
def probes() -> tuple[Count, ...]:
    water, bank = HERE.zone((0, _MIDDLE, 0.05), (1.42, 0.76, 0.05)), HERE.zone((0, _BANK, 0.08), (1.15, 0.19, 0.02))
    return tuple(
        Count(
            path=f"counts.{name}",
            colour=PAINTS[paint].colour,
            region=bank if name == "bank frogs" else water,
            area=HERE.area((0, _BANK if name == "bank frogs" else 0, 0), _SIZES[name]),
        )
        for name, paint in COLOURS.items()
    )
