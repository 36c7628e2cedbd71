"""Poses the people and furniture in a room, and defines the probes that find them."""

from functools import cache

from dualexam.core import Zones

from .._shared.scenes import PAINTS, SceneLayout, Transition, Viewpoint
from .types import SPOTS, State

SCENE, CAMERA_DISTANCE = "room.xml", 2.0
"""The scene file, and the approximate distance from the camera to the people and furniture, in metres."""
HERE = Viewpoint((0, -3.7, 1.45), pitch=-5, fovy=41)
AWAY = Viewpoint((0, -3.7, 1.45), yaw=100, pitch=-5, fovy=41)
_ACROSS = {str(spot): 0.78 * (number - 2) for number, spot in enumerate(SPOTS)}
MOVING_REGIONS = (HERE.box((0, 0, 0.75), (1.8, 0, 0.55)),)
"""The region in which the people and furniture stand."""


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    seen = set[str]()
    for colour, kind in transition.after.kinds.items():
        at = (
            _ACROSS[transition.after.things[colour]] + 0.04 * transition.jitter(colour),
            0.1 * transition.jitter(kind),
            0,
        )
        layout.put(f"{kind} {int(kind in seen)}", at, 12 * transition.jitter("turn", colour), colour)
        seen.add(kind)


@cache
def make_probes() -> tuple[Zones, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    zones = {spot: HERE.zone((across, 0, 0.85), (0.39, 0, 0.85)) for spot, across in _ACROSS.items()}
    area = HERE.area((0, 0, 0.8), 0.22)
    return tuple(
        Zones(path=f"things.{name}", colour=paint.colour, area=area, zones=zones, elsewhere=None)
        for name, paint in PAINTS.items()
    )
