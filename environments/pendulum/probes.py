"""The probes that find the balls, read the lamps and time the swing."""

from functools import cache

import numpy as np

from dualexam.core import Colour, Period, Swatch, Zones

from .._shared.scenes import PAINTS
from .rendering import HERE, PIVOT, RACK_POSITION
from .rules import period, period_label
from .types import BOBS, GRAVITIES, METRES, RACK

_PANEL = np.array([-0.95, -0.03, 1.52])
_BOB_AREA = 0.0177
"""The area of a ball as the camera sees it, in square metres."""


@cache
def make_probes() -> tuple[Zones | Swatch, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    zones = {str(name): HERE.zone(PIVOT - (0, 0, metres), (0.42, 0, 0.17)) for name, metres in METRES.items()}
    zones[RACK] = HERE.zone(RACK_POSITION, (0.31, 0, 0.13))
    area, lit = HERE.area(PIVOT, _BOB_AREA), {"on": PAINTS["green"].colour}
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
def period_probe() -> Period:
    """Return the probe that times the swing. It follows whichever ball hangs on the string."""
    periods = [period(length, planet) for length in METRES for planet in GRAVITIES]
    return Period(
        path="period",
        colour=Colour(saturation=(0.55, 1)),
        area=HERE.area(PIVOT, _BOB_AREA),
        region=HERE.zone(PIVOT - (0, 0, 0.62), (0.44, 0, 0.4)),
        marks={period_label(seconds): round(seconds, 2) for seconds in periods},
        tolerance=0.15,
    )
