"""The probes that read the sight glasses, the needles, the levers and the lamps."""

import math
from functools import cache

import numpy as np

from dualexam.core import Level, Swatch, Zones
from dualexam.core.probes import Polygon

from .._shared.scenes import PAINTS
from .._shared.scenes.viewpoint import Vector
from .rendering import (
    CONTROL_POSITIONS,
    DEGREES_PER_MARK,
    FRONT_Y,
    GLASS_OFFSET,
    HEIGHT_PER_MARK,
    HERE,
    LEVER_ANGLES,
    TANK_X,
    ZERO_HEIGHT,
    dial_centre,
    needle_angle,
)
from .types import FULL, PUMPS, TANKS, VALVES


@cache
def make_probes() -> tuple[Level | Zones | Swatch, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    glasses = [
        Level(
            path=f"levels.{tank}",
            colours=(PAINTS["blue"].colour,),
            foot=HERE.point((x + GLASS_OFFSET, FRONT_Y, ZERO_HEIGHT)),
            top=HERE.point((x + GLASS_OFFSET, FRONT_Y, ZERO_HEIGHT + FULL * HEIGHT_PER_MARK)),
            width=20,
            marks=tuple(range(FULL + 1)),
        )
        for tank, x in TANK_X.items()
    ]
    needles = [
        Zones(
            path=f"gauges.{tank}",
            colour=PAINTS["red"].colour,
            area=HERE.area(dial_centre(tank), 0.011),
            zones={
                str(mark): _wedge(dial_centre(tank), needle_angle(mark), DEGREES_PER_MARK, 0.36)
                for mark in range(FULL + 1)
            },
            elsewhere=None,
        )
        for tank in TANKS
    ]
    levers = [
        Zones(
            path=f"valves.{valve}",
            colour=PAINTS["yellow"].colour,
            area=HERE.area(CONTROL_POSITIONS[valve], 0.02),
            zones={name: _wedge(CONTROL_POSITIONS[valve], angle, 90, 0.38) for name, angle in LEVER_ANGLES.items()},
            elsewhere=None,
        )
        for valve in VALVES
    ]
    lamps = [
        Swatch(
            path=f"pumps.{pump}",
            region=HERE.zone(CONTROL_POSITIONS[pump], (0.07, 0, 0.07)),
            colours={"running": PAINTS["green"].colour},
            otherwise="stopped",
        )
        for pump in PUMPS
    ]
    return (*glasses, *needles, *levers, *lamps)


def _wedge(hub: Vector, angle: float, spread: float, radius: float) -> Polygon:
    """Return the outline in the picture of a circular sector around `hub`."""
    turns = np.radians(angle + spread * np.linspace(-0.5, 0.5, 4))
    rim = [np.add(hub, (radius * math.sin(turn), 0, radius * math.cos(turn))) for turn in turns]
    return tuple(HERE.point(each) for each in (hub, *rim))
