"""How levels, needles, levers and lamps are posed, and the probes that read them."""

import math
from functools import cache

import numpy as np

from dualexam.core import Level, Swatch, Zones
from dualexam.core.probes import Box, Point, Polygon

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .types import FULL, PUMPS, TANKS, VALVES, Pump, State, Tank, Valve

Vector = tuple[float, float, float]
HERE = Viewpoint((0, -6.3, 1.65), pitch=-3, fovy=30)
AWAY = Viewpoint((0, -6.3, 1.65), yaw=-100, pitch=-3, fovy=30)
_TANKS: dict[Tank, float] = {"A": -1.3, "B": 0.0, "C": 1.3}
_FRONT, _GLASS, _ZERO, _PER_MARK, _DIAL, _SWEEP = -0.34, -0.08, 0.42, 0.21, 2.14, 54.0
_PLACES: dict[Valve | Pump, Vector] = {
    "inlet": (-1.98, _FRONT, 1.05),
    "V1": (-0.84, _FRONT, 1.05),
    "V2": (0.46, _FRONT, 1.05),
    "drain": (1.8, _FRONT, 0.27),
    "P1": (-0.55, _FRONT, 0.72),
    "P2": (0.75, _FRONT, 0.72),
}
"""Of each lever's hub and each lamp. The scene has all these too."""
_LEVERS = {"open": 0.0, "closed": 90.0}
_UNLIT = (0.13, 0.15, 0.14)


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after = moment.before, moment.after
    flowed, turned = moment.phase(0.2, 0.86), moment.phase(0.02, 0.22)
    for tank, x in _TANKS.items():
        marks = [_with_leeway(moment, "level", tank, state.levels[tank]) for state in (before, after)]
        if (depth := _PER_MARK * float(mix(marks[0], marks[1], flowed))) > 0.002:
            at, size = (x + _GLASS, _FRONT, _ZERO + depth / 2), (0.115, 0.006, depth / 2)
            layout.shape(f"water {tank}", at=at, size=size, paint=mix(PAINTS["blue"].rgb, (0.1, 0.6, 1), 0.15))
        shown = [_with_leeway(moment, "needle", tank, int(state.gauges[tank])) for state in (before, after)]
        layout.put(f"needle {tank}", _dial(tank), (0, _angle(float(mix(shown[0], shown[1], flowed))), 0), "red")
    for valve in VALVES:
        angle = float(mix(_LEVERS[before.valves[valve]], _LEVERS[after.valves[valve]], turned))
        layout.put(f"lever {valve}", _PLACES[valve], (0, angle + 6 * moment.leeway(valve), 0), "yellow")
    for pump in PUMPS:
        is_running = (after if moment.time > 0.12 else before).pumps[pump] == "running"
        layout.shape(f"lamp {pump}", paint="green" if is_running else _UNLIT, glows=is_running)


def pointer(at: Valve | Pump) -> Point:
    return HERE.point(_PLACES[at])


def _with_leeway(moment: Moment[State], part: str, tank: Tank, mark: int) -> float:
    return mark + 0.1 * moment.leeway(part, tank, mark) * (mark > 0)


def _angle(mark: float) -> float:
    """Clockwise from straight up."""
    return _SWEEP * (mark - FULL / 2)


def _dial(tank: Tank) -> Vector:
    return _TANKS[tank], _FRONT, _DIAL


def _wedge(hub: Vector, angle: float, spread: float, radius: float) -> Polygon:
    turns = np.radians(angle + spread * np.linspace(-0.5, 0.5, 4))
    rim = [np.add(hub, (radius * math.sin(turn), 0, radius * math.cos(turn))) for turn in turns]
    return tuple(HERE.point(each) for each in (hub, *rim))


def busy() -> list[Box]:
    return [HERE.box((x + _GLASS, _FRONT, _ZERO + 0.55), (0.1, 0, 0.55)) for x in _TANKS.values()]


@cache
def probes() -> tuple[Level | Zones | Swatch, ...]:
    glasses = [
        Level(
            path=f"levels.{tank}",
            colours=(PAINTS["blue"].colour,),
            foot=HERE.point((x + _GLASS, _FRONT, _ZERO)),
            top=HERE.point((x + _GLASS, _FRONT, _ZERO + FULL * _PER_MARK)),
            width=20,
            marks=tuple(range(FULL + 1)),
        )
        for tank, x in _TANKS.items()
    ]
    needles = [
        Zones(
            path=f"gauges.{tank}",
            colour=PAINTS["red"].colour,
            area=HERE.area(_dial(tank), 0.011),
            zones={str(mark): _wedge(_dial(tank), _angle(mark), _SWEEP, 0.36) for mark in range(FULL + 1)},
            elsewhere=None,
        )
        for tank in TANKS
    ]
    levers = [
        Zones(
            path=f"valves.{valve}",
            colour=PAINTS["yellow"].colour,
            area=HERE.area(_PLACES[valve], 0.02),
            zones={name: _wedge(_PLACES[valve], angle, 90, 0.38) for name, angle in _LEVERS.items()},
            elsewhere=None,
        )
        for valve in VALVES
    ]
    lamps = [
        Swatch(
            path=f"pumps.{pump}",
            region=HERE.zone(_PLACES[pump], (0.07, 0, 0.07)),
            colours={"running": PAINTS["green"].colour},
            otherwise="stopped",
        )
        for pump in PUMPS
    ]
    return (*glasses, *needles, *levers, *lamps)
