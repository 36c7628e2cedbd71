"""The probes that find the things, and read the door, the drawers and the lamps."""

from functools import cache

import numpy as np

from dualexam.core import Colour, Swatch, Zones

from .._shared.scenes import PAINTS
from .rendering import DOORWAY, DRAWER_POSITIONS, DRAWER_TRAVEL, HERE, LAMP_POSITIONS, SURFACE_TOPS
from .rules import CAPACITY
from .types import BAGS, COLOURS, ITEMS, THINGS, UNSEEN


@cache
def make_probes() -> tuple[Zones | Swatch, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    surfaces = {
        name: HERE.zone(np.add(middle, (0, 0, 0.14)), (spacing * CAPACITY[name] / 2 + 0.02, 0.2, 0.15))
        for name, (middle, spacing) in SURFACE_TOPS.items()
    }
    drawers = {
        name: HERE.zone(np.add(at, (0, -DRAWER_TRAVEL, 0.12)), (0.24, 0.16, 0.13))
        for name, at in DRAWER_POSITIONS.items()
    }
    things = [
        Zones(
            path=f"things.{thing}",
            colour=PAINTS[COLOURS[thing]].colour,
            area=HERE.area((0, 0.5, 0.6), 0.026 if thing in ITEMS else 0.11),
            zones=surfaces | (drawers if thing in ITEMS else {}),
            on={bag: PAINTS[COLOURS[bag]].colour for bag in BAGS if thing in ITEMS},
            absent=UNSEEN,
            elsewhere=None,  # Ignore other places, since a lit lamp is as yellow as the box.
        )
        for thing in THINGS
    ]
    cyan = PAINTS["cyan"].colour
    door = Swatch(
        path="openings.door",
        region=HERE.zone(DOORWAY, (0.2, 0, 0.3)),
        colours={"closed": cyan},
        share=0.6,
        otherwise="open",
    )
    linings = [
        Swatch(
            path=f"openings.{name}",
            region=HERE.zone(np.add(at, (0, -DRAWER_TRAVEL, 0)), (0.2, 0.2, 0.04)),
            colours={"open": cyan},
            share=0.16,
            otherwise="closed",
        )
        for name, at in DRAWER_POSITIONS.items()
    ]
    brightness = {"on": Colour(saturation=(0, 1), value=(0.78, 1)), "off": Colour(saturation=(0, 1), value=(0, 0.64))}
    lamps = [
        Swatch(path=f"lamps.{name}", region=HERE.zone(at, (0.09, 0, 0.07)), colours=brightness, share=0.5)
        for name, at in LAMP_POSITIONS.items()
    ]
    return (*things, door, *linings, *lamps)
