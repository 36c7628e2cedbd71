"""The probes that read the level and the colour of the liquid in each cylinder."""

from functools import cache

import numpy as np

from dualexam.core import Colour, Level, Swatch

from .._shared.scenes import PAINTS, Array
from .rendering import FOOT_HEIGHT, HEIGHT_PER_ML, HERE, nominal_position
from .types import CAPACITY, CYLINDERS, EMPTY, MARK, Cylinder

_COLOURS = {name: PAINTS[name].colour for name in ("red", "green", "blue", "purple")} | {
    # When yellow is overexposed, colour correction moves it toward green.
    "yellow": Colour(hue=58, spread=20, saturation=(0.5, 1), value=(0.3, 1))
}


@cache
def make_probes() -> tuple[Level | Swatch, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    levels = [
        Level(
            path=f"volumes.{name}",
            colours=tuple(_COLOURS.values()),
            foot=HERE.point(_reading_point(name, 0)),
            top=HERE.point(_reading_point(name, CAPACITY)),
            width=24,
            marks=tuple(range(0, CAPACITY + 1, MARK)),
        )
        for name in CYLINDERS
    ]
    swatches = [
        Swatch(
            path=f"colours.{name}",
            region=HERE.zone(_reading_point(name, 5), (0.016, 0, 0.013)),
            colours=_COLOURS,
            otherwise=EMPTY,
        )
        for name in CYLINDERS
    ]
    return (*levels, *swatches)


def _reading_point(name: Cylinder, ml: float) -> Array:
    """Return the point at which a volume is read: on the cylinder's near wall, left of the numbers."""
    return np.asarray(np.add(nominal_position(name) * (0.975, 1, 1), (-0.012, -0.03, FOOT_HEIGHT + HEIGHT_PER_ML * ml)))
