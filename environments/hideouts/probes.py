"""The probes that read each container's cover, lining and contents."""

from functools import cache

import numpy as np

from dualexam.core import Colour, Count, Swatch

from .._shared.scenes import PAINTS, xyz
from .rendering import DRAWER_TRAVEL, HERE, LININGS, SPACING, TABLE_HEIGHT, home_position
from .types import COVERS, LINING, THINGS, Initial

_NOT_LINING = Colour(hue=3, spread=150, saturation=(0, 1), value=(0, 1))
"""Every hue except that of the lining."""


@cache
def make_probes(initial: Initial) -> tuple[Count | Swatch, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    across, along, height = LININGS[initial.container]
    cover, lining = PAINTS[COVERS[initial.container]].colour, PAINTS[LINING].colour
    one = HERE.area((0, 0, TABLE_HEIGHT), 0.0023)
    found: list[Count | Swatch] = []
    for place in initial.places:
        path, lining_at = f"hideouts.{place}", home_position(place) + xyz(0, 0.012, height)
        floor = HERE.zone(lining_at, (0.7 * across, 0.55 * along, 0))
        front = (
            HERE.zone(lining_at + xyz(0, DRAWER_TRAVEL - 0.115, 0.02), (0.1, 0, 0.025))
            if initial.container == "drawer"
            else floor
        )
        inside = HERE.zone(lining_at + xyz(0, 0, 0.025), (across + 0.01, along, 0.035))
        found += [
            Swatch(path=f"{path}.cover", region=front, colours={"closed": cover}, share=0.6, otherwise="open"),
            Swatch(path=f"{path}.lining", region=inside, colours={"seen": lining}, share=0.14, otherwise="unseen"),
            Swatch(path=f"{path}.floor", region=floor, colours={"covered": _NOT_LINING}, share=0.14, otherwise="bare"),
            *(
                Count(path=f"{path}.things.{thing}", region=inside, colour=PAINTS[THINGS[thing]].colour, area=one)
                for thing in initial.things
            ),
        ]
    table = HERE.zone((0, 0.03, TABLE_HEIGHT + 0.06), (SPACING + 0.1, 0.24, 0.06))
    width, depth = np.ptp(table, axis=0)
    colours = {thing: PAINTS[THINGS[thing]].colour for thing in initial.things} | {"lining": lining}
    share = round(0.5 * one / float(width * depth), 5)
    return *found, *(
        Swatch(path=f"in_sight.{name}", region=table, colours={"seen": colour}, share=share, otherwise="unseen")
        for name, colour in colours.items()
    )
