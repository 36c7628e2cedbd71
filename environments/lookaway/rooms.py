"""Where people and furniture stand in a room, and the probes that find them again."""

from functools import cache

from dualexam.core import Zones

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint
from .types import SPOTS, State

SCENE, REACH = "room.xml", 2.0
HERE = Viewpoint((0, -3.7, 1.45), pitch=-5, fovy=41)
AWAY = Viewpoint((0, -3.7, 1.45), yaw=100, pitch=-5, fovy=41)
_ACROSS = {str(spot): 0.78 * (number - 2) for number, spot in enumerate(SPOTS)}
BUSY = (HERE.box((0, 0, 0.75), (1.8, 0, 0.55)),)


def arrange(layout: Layout, moment: Moment[State]) -> None:
    seen = set[str]()
    for colour, kind in moment.after.kinds.items():
        at = (_ACROSS[moment.after.things[colour]] + 0.04 * moment.leeway(colour), 0.1 * moment.leeway(kind), 0)
        layout.put(f"{kind} {int(kind in seen)}", at, 12 * moment.leeway("turn", colour), colour)
        seen.add(kind)


@cache
def probes() -> tuple[Zones, ...]:
    zones = {spot: HERE.zone((across, 0, 0.85), (0.39, 0, 0.85)) for spot, across in _ACROSS.items()}
    area = HERE.area((0, 0, 0.8), 0.22)
    return tuple(
        Zones(path=f"things.{name}", colour=paint.colour, area=area, zones=zones, elsewhere=None)
        for name, paint in PAINTS.items()
    )
