"""The driver's view, and its probes. The cockpit stands still, and the street slides past it."""

from functools import cache

from dualexam.core import Level, Swatch, Zones
from dualexam.core.probes import corners

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .junction import show_lamp
from .types import CARS_AHEAD, NOWHERE, SPEEDS, Car, State

HERE = Viewpoint((0, 0, 1.5), pitch=-7, fovy=58)
AWAY = Viewpoint((0, 0, 1.5), yaw=100, pitch=-7, fovy=58)
WINDSCREEN = (0, 44, 832, 258)
_LANE, _BLOCK, _TO_LIGHT = 3.5, 48.0, 19.0
"""The street repeats with every block."""
_PANEL, _BAR, _HALF_BAR = 0.797, 1.158, 0.16
"""As the scene has them: the panel's depth, and the speedometer's height and half length."""
_SIDES = {"left": -1, "ahead": 0, "right": 1}


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after, share = moment.before, moment.after, moment.phase(0, 0.85)
    shown = after if moment.time > 0.8 else before
    ours = float(mix(_across(before), _across(after), share)) + 0.2 * moment.leeway("steering")
    pace = moment.time if before.speed == after.speed else share
    metres = float(mix(before.metres, after.metres, pace))
    layout.put("street", (-ours, -((metres + _BLOCK * moment.leeway("start")) % _BLOCK), 0))
    if stopped := next((state for state in (after, before) if state.light != "none"), None):
        ahead = _TO_LIGHT + 1.5 * moment.leeway("light") + stopped.metres - metres
        passed = _TO_LIGHT * share * (after.light == "none")  # However slowly the car pulls away.
        layout.put("gantry", (-ours, ahead - passed, 0))
        show_lamp(layout, "gantry", str(shown.light if shown.light != "none" else stopped.light))
    for car in CARS_AHEAD:
        if (shown if after.cars[car] == NOWHERE else after).cars[car] != NOWHERE:
            x, y = mix(_where(moment, car, before, after, -8), _where(moment, car, after, before, 140), share)
            layout.put(f"{car} car 0", (x - ours, y, 0), 90, paint=car)
    if shown.indicator != "off":
        layout.put(f"{shown.indicator} arrow", (0, 0, 0), paint="green")
    half = 0.002 + _HALF_BAR * float(mix(before.speed or 0, after.speed or 0, share)) / SPEEDS[-1]
    layout.put("speed", (0, 0, 0))
    layout.shape("speed", at=(half - _HALF_BAR, _PANEL, _BAR), size=(half,), paint="red", glows=True)


def _across(state: State) -> float:
    """From the middle of the road."""
    return _SIDES[str(state.lane)] * _LANE / 2


def _where(moment: Moment[State], car: Car, state: State, otherwise: State, out_of_sight: float) -> tuple[float, float]:
    is_seen = state.cars[car] != NOWHERE
    state = state if is_seen else otherwise
    x = _across(state) + _LANE * _SIDES[state.cars[car]] + 0.2 * moment.leeway(car, "x")
    return x, 12.5 + 1.5 * moment.leeway(car, "y") if is_seen else out_of_sight


@cache
def probes() -> tuple[Zones | Swatch | Level, ...]:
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
