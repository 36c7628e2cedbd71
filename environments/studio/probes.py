"""The probes that read each figure's seat, hand and gaze, and find the props."""

from functools import cache

from dualexam.core import Offset, Zones

from .._shared.scenes import PAINTS
from .rendering import CHAIR_SPACING, HEAD_ANGLES, HERE
from .types import CHAIRS, COLOURS, PEOPLE, PROPS, TABLE


@cache
def make_probes() -> tuple[Zones | Offset, ...]:
    """Return the probes that read the facts from the main viewpoint."""

    def band(low: float, high: float) -> tuple[tuple[int, int], ...]:
        return HERE.zone((0, 0, (low + high) / 2), (2 * CHAIR_SPACING + 0.02, 0, (high - low) / 2))

    chairs = {
        str(chair): HERE.zone((CHAIR_SPACING * (n - 1.5), 0, 0.85), (CHAIR_SPACING / 2, 0, 0.3))
        for n, chair in enumerate(CHAIRS)
    }
    metre = HERE.point((1, 0, 1))[0] - HERE.point((0, 0, 1))[0]
    found: list[Zones | Offset] = []
    for person in PEOPLE:
        shirt = PAINTS[person].colour
        found += [
            Zones(path=f"seats.{person}", colour=shirt, area=round(0.2 * metre**2), zones=chairs, elsewhere=None),
            Zones(
                path=f"hands.{person}",
                colour=shirt,
                area=round(0.02 * metre**2),
                zones={"up": band(1.28, 1.66)},
                absent="down",
                elsewhere=None,
            ),
            Offset(
                path=f"gazes.{person}",
                colour=PAINTS["yellow"].colour,
                area=round(0.007 * metre**2),
                region=band(1.1, 1.45),
                anchor=shirt,
                anchor_region=band(0.97, 1.05),
                marks={gaze: 0.0018 * turn * metre for gaze, turn in HEAD_ANGLES.items()},
                reach=0.3 * metre,
            ),
        ]
    table = {TABLE: HERE.zone((0, -0.68, 0.42), (0.7, 0.1, 0.08))}
    holders = {str(person): PAINTS[person].colour for person in PEOPLE}
    area = round(0.02 * metre**2)
    return (
        *found,
        *(
            Zones(path=f"props.{prop}", colour=PAINTS[COLOURS[prop]].colour, area=area, zones=table, before=holders)
            for prop in PROPS
        ),
    )
