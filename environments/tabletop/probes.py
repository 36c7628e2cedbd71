"""The probes that find each cup."""

from functools import cache

from dualexam.core import Zones

from .._shared.scenes import PAINTS
from .rendering import HERE, SIGNS, SPOT_SPACING, SURFACE_HEIGHT, SURFACE_X
from .rules import CAPACITY
from .types import CUPS


@cache
def make_probes() -> tuple[Zones, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    zones = {
        surface: HERE.zone(
            (middle, 0, SURFACE_HEIGHT + 0.04), (SPOT_SPACING * CAPACITY[surface] / 2 + 0.005, 0.06, 0.055)
        )
        for surface, middle in SURFACE_X.items()
    }
    zones |= {
        f"{side} gripper": HERE.zone((sign * 0.22, 0.06, SURFACE_HEIGHT + 0.285), (0.2, 0.01, 0.09))
        for side, sign in SIGNS.items()
    }
    area = HERE.area((0, 0, SURFACE_HEIGHT), 0.0068)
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
