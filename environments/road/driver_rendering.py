"""Poses the driver's view and defines its probes. The cockpit stands still, and the street slides past it."""

from functools import cache

from dualexam.core import Level, Swatch, Zones
from dualexam.core.probes import corners

from .._shared.scenes import PAINTS, SceneLayout, Transition, Viewpoint, lerp
from .junction_rendering import show_lamp
from .types import CARS_AHEAD, NOWHERE, SPEEDS, Car, State

HERE = Viewpoint((0, 0, 1.5), pitch=-7, fovy=58)
AWAY = Viewpoint((0, 0, 1.5), yaw=100, pitch=-7, fovy=58)
WINDSCREEN = (0, 44, 832, 258)
_LANE, _BLOCK, _TO_LIGHT = 3.5, 48.0, 19.0
"""The width of a lane, the length after which the street repeats, and the distance to a light, in metres."""
_PANEL, _BAR, _HALF_BAR = 0.797, 1.158, 0.16
"""The depth of the panel, and the height and half length of the speedometer. They must match the scene file."""
_SIDES = {"left": -1, "ahead": 0, "right": 1}


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, share = transition.before, transition.after, transition.ease(0, 0.85)
    shown = after if transition.time > 0.8 else before
    ours = float(lerp(_lane_x(before), _lane_x(after), share)) + 0.2 * transition.jitter("steering")
    pace = transition.time if before.speed == after.speed else share
    metres = float(lerp(before.metres, after.metres, pace))
    layout.put("street", (-ours, -((metres + _BLOCK * transition.jitter("start")) % _BLOCK), 0))
    if stopped := next((state for state in (after, before) if state.light != "none"), None):
        ahead = _TO_LIGHT + 1.5 * transition.jitter("light") + stopped.metres - metres
        # The light passes out of view, however slowly the car pulls away.
        passed = _TO_LIGHT * share if after.light == "none" else 0.0
        layout.put("gantry", (-ours, ahead - passed, 0))
        show_lamp(layout, "gantry", str(shown.light if shown.light != "none" else stopped.light))
    for car in CARS_AHEAD:
        if (shown if after.cars[car] == NOWHERE else after).cars[car] != NOWHERE:
            x, y = lerp(
                _car_position(transition, car, before, after, -8),
                _car_position(transition, car, after, before, 140),
                share,
            )
            layout.put(f"{car} car 0", (x - ours, y, 0), 90, paint=car)
    if shown.indicator != "off":
        layout.put(f"{shown.indicator} arrow", (0, 0, 0), paint="green")
    half = 0.002 + _HALF_BAR * float(lerp(before.speed or 0, after.speed or 0, share)) / SPEEDS[-1]
    layout.put("speed", (0, 0, 0))
    layout.shape("speed", at=(half - _HALF_BAR, _PANEL, _BAR), size=(half,), paint="red", glows=True)


def _lane_x(state: State) -> float:
    """Return the x of the driver's lane, measured from the middle of the road."""
    return _SIDES[str(state.lane)] * _LANE / 2


def _car_position(
    transition: Transition[State], car: Car, state: State, otherwise: State, out_of_sight: float
) -> tuple[float, float]:
    """Return the x and y of a car. A car that is not in view in `state` takes its lane from `otherwise`."""
    is_seen = state.cars[car] != NOWHERE
    state = state if is_seen else otherwise
    x = _lane_x(state) + _LANE * _SIDES[state.cars[car]] + 0.2 * transition.jitter(car, "x")
    return x, 12.5 + 1.5 * transition.jitter(car, "y") if is_seen else out_of_sight


@cache
def make_probes() -> tuple[Zones | Swatch | Level, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    lanes = {
        "left": corners((180, 160, 176, 115)),
        "ahead": corners((356, 160, 120, 115)),
        "right": corners((476, 160, 176, 115)),
    }
    area = HERE.area((0, 10.5, 0), 1.5)
    return (
        *(Zones(path=f"cars.{car}", colour=PAINTS[car].colour, area=area, zones=lanes) for car in CARS_AHEAD),
        Zones(
            path="lane",
            colour=PAINTS["yellow"].colour,
            area=2200,
            zones={"left": ((280, 245), (355, 245), (330, 295), (215, 295)), "right": corners((110, 205, 80, 75))},
            elsewhere=None,
        ),
        Swatch(
            path="light",
            region=corners((270, 64, 292, 106)),
            colours={lamp: PAINTS[lamp].colour for lamp in ("red", "green")},
            share=0.004,
            otherwise="none",
        ),
        Zones(
            path="indicator",
            colour=PAINTS["green"].colour,
            area=HERE.area((0, _PANEL, _BAR), 0.0018),
            zones={
                side: HERE.zone((_SIDES[side] * 0.245, _PANEL, 1.175), (0.05, 0, 0.045)) for side in ("left", "right")
            },
            absent="off",
            elsewhere=None,
        ),
        Level(
            path="speed",
            colours=(PAINTS["red"].colour,),
            foot=HERE.point((-_HALF_BAR, _PANEL, _BAR)),
            top=HERE.point((_HALF_BAR, _PANEL, _BAR)),
            width=12,
            marks=(0, *SPEEDS),
        ),
    )
