"""Poses the water levels, the needles, the levers and the lamps."""

from dualexam.core.probes import Box, Point

from .._shared.scenes import PAINTS, SceneLayout, Transition, Viewpoint, lerp
from .._shared.scenes.viewpoint import Vector
from .types import FULL, PUMPS, VALVES, Pump, State, Tank, Valve

HERE = Viewpoint((0, -6.3, 1.65), pitch=-3, fovy=30)
AWAY = Viewpoint((0, -6.3, 1.65), yaw=-100, pitch=-3, fovy=30)
TANK_X: dict[Tank, float] = {"A": -1.3, "B": 0.0, "C": 1.3}
"""The x of each tank, in metres."""
FRONT_Y, GLASS_OFFSET, ZERO_HEIGHT, HEIGHT_PER_MARK, _DIAL_HEIGHT, DEGREES_PER_MARK = (
    -0.34,
    -0.08,
    0.42,
    0.21,
    2.14,
    54.0,
)
"""The layout of a tank, in metres and degrees.

These are the y of its front, the x offset of its sight glass, the height of mark 0, the rise per mark, the height of
its dial, and the needle's angle per mark.
"""
CONTROL_POSITIONS: dict[Valve | Pump, Vector] = {
    "inlet": (-1.98, FRONT_Y, 1.05),
    "V1": (-0.84, FRONT_Y, 1.05),
    "V2": (0.46, FRONT_Y, 1.05),
    "drain": (1.8, FRONT_Y, 0.27),
    "P1": (-0.55, FRONT_Y, 0.72),
    "P2": (0.75, FRONT_Y, 0.72),
}
"""The position of each lever's hub and of each lamp. All these numbers must match the scene file."""
LEVER_ANGLES = {"open": 0.0, "closed": 90.0}
_UNLIT = (0.13, 0.15, 0.14)


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after = transition.before, transition.after
    flowed, turned = transition.ease(0.2, 0.86), transition.ease(0.02, 0.22)
    for tank, x in TANK_X.items():
        marks = [_jittered(transition, "level", tank, state.levels[tank]) for state in (before, after)]
        if (depth := HEIGHT_PER_MARK * float(lerp(marks[0], marks[1], flowed))) > 0.002:
            at, size = (x + GLASS_OFFSET, FRONT_Y, ZERO_HEIGHT + depth / 2), (0.115, 0.006, depth / 2)
            layout.shape(f"water {tank}", at=at, size=size, paint=lerp(PAINTS["blue"].rgb, (0.1, 0.6, 1), 0.15))
        shown = [_jittered(transition, "needle", tank, int(state.gauges[tank])) for state in (before, after)]
        layout.put(
            f"needle {tank}", dial_centre(tank), (0, needle_angle(float(lerp(shown[0], shown[1], flowed))), 0), "red"
        )
    for valve in VALVES:
        angle = float(lerp(LEVER_ANGLES[before.valves[valve]], LEVER_ANGLES[after.valves[valve]], turned))
        layout.put(f"lever {valve}", CONTROL_POSITIONS[valve], (0, angle + 6 * transition.jitter(valve), 0), "yellow")
    for pump in PUMPS:
        is_running = (after if transition.time > 0.12 else before).pumps[pump] == "running"
        layout.shape(f"lamp {pump}", paint="green" if is_running else _UNLIT, glows=is_running)


def pointer(at: Valve | Pump) -> Point:
    """Return the pixel of a valve's lever or a pump's lamp."""
    return HERE.point(CONTROL_POSITIONS[at])


def _jittered(transition: Transition[State], part: str, tank: Tank, mark: int) -> float:
    """Return a mark with a small random error, unless it is 0."""
    return mark + 0.1 * transition.jitter(part, tank, mark) if mark > 0 else mark


def needle_angle(mark: float) -> float:
    """Return the angle of a needle at a mark, in degrees clockwise from straight up."""
    return DEGREES_PER_MARK * (mark - FULL / 2)


def dial_centre(tank: Tank) -> Vector:
    """Return the position of the middle of a tank's dial."""
    return TANK_X[tank], FRONT_Y, _DIAL_HEIGHT


def moving_regions() -> list[Box]:
    """Return the region of each sight glass."""
    return [HERE.box((x + GLASS_OFFSET, FRONT_Y, ZERO_HEIGHT + 0.55), (0.1, 0, 0.55)) for x in TANK_X.values()]
