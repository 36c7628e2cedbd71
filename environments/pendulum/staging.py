"""How the pendulum hangs and swings, and the probes that time it."""

import math
from functools import cache

import numpy as np

from dualexam.core import Colour, Period, Swatch, Zones

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .types import BOBS, DEGREES, GRAVITIES, METRES, NOWHERE, RACK, State, Swing, named, period

HERE = Viewpoint((0, -2.9, 1.45), pitch=-2, fovy=34)
AWAY = Viewpoint((0, -2.9, 1.45), yaw=-95, pitch=-6, fovy=34)
_PIVOT, _RACK, _PANEL = np.array([0, 0, 1.9]), np.array([0.8, 0, 0.925]), np.array([-0.95, -0.03, 1.52])
_BOB_AREA = 0.0177


def arrange(layout: Layout, moment: Moment[State], seconds: float) -> None:
    before, after, done = moment.before, moment.after, moment.phase(0.2, 0.8)
    if isinstance(moment.action, Swing):
        width = math.radians(DEGREES * (1 + 0.2 * moment.leeway("width")))
        angle = -width * math.cos(2 * math.pi * moment.time * seconds / after.seconds)
    else:
        angle = math.radians(1.5 * moment.leeway("rest"))
    end = _PIVOT + float(mix(METRES[before.length], METRES[after.length], done)) * np.array(
        [math.sin(angle), 0, -math.cos(angle)]
    )
    layout.put("string", (0, 0, 0))
    layout.rod("string", _PIVOT, end)
    for index, bob in enumerate(BOBS):
        racked = _RACK + np.array([0.19 * (index - 1) + 0.012 * moment.leeway(bob), 0, 0])
        for copy, place in enumerate(after.bobs[bob].split(" and ") if after.bobs[bob] != NOWHERE else ()):
            hanging = float(mix(before.bobs[bob] != RACK, place != RACK, done if moment.action else 1))
            lifted = np.array([0, -0.8, 0.5]) * hanging * (1 - hanging)
            layout.put(f"{bob} {copy}", mix(racked, end, hanging) + lifted, paint=bob)
    for planet, lamp in (after if moment.time > 0.4 else before).lamps.items():
        layout.shape(planet, paint=(0.03, 0.7, 0.15) if lamp == "on" else (0.25, 0.26, 0.27), glows=lamp == "on")


@cache
def probes() -> tuple[Zones | Swatch, ...]:
    zones = {str(name): HERE.zone(_PIVOT - (0, 0, metres), (0.42, 0, 0.17)) for name, metres in METRES.items()}
    zones[RACK] = HERE.zone(_RACK, (0.31, 0, 0.13))
    area, lit = HERE.area(_PIVOT, _BOB_AREA), {"on": PAINTS["green"].colour}
    lamps = (
        Swatch(
            path=f"lamps.{planet}",
            region=HERE.zone(_PANEL - (0, 0, 0.2 * row), (0.06, 0, 0.06)),
            colours=lit,
            share=0.3,
            otherwise="off",
        )
        for row, planet in enumerate(GRAVITIES)
    )
    return (*(Zones(path=f"bobs.{bob}", colour=PAINTS[bob].colour, area=area, zones=zones) for bob in BOBS), *lamps)


@cache
def timer() -> Period:
    """It follows whichever ball hangs there."""
    periods = [period(length, planet) for length in METRES for planet in GRAVITIES]
    return Period(
        path="period",
        colour=Colour(saturation=(0.55, 1)),
        area=HERE.area(_PIVOT, _BOB_AREA),
        region=HERE.zone(_PIVOT - (0, 0, 0.62), (0.44, 0, 0.4)),
        marks={named(seconds): round(seconds, 2) for seconds in periods},
        tolerance=0.15,
    )
