"""Where the glassware is and how liquid moves, and the probes that read levels and colours."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Colour, Level, Swatch
from dualexam.core.probes import Box

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .types import CAPACITY, CYLINDERS, EMPTY, MARK, Cylinder, Dilute, Pour, State, Titrate

Vector = NDArray[Any]
HERE = Viewpoint((0, -1.2, 1.11), pitch=-1, fovy=28)
AWAY = Viewpoint((0, -1.2, 1.11), yaw=100, pitch=3, fovy=28)
_BENCH, _APART, _FOOT, _PER_ML, _BORE, _TALL = 0.9, 0.17, 0.016, 0.0038, 0.038, 0.28
"""As the scene has them."""
_COLOURS = {name: PAINTS[name].colour for name in ("red", "green", "blue", "purple")} | {
    "yellow": Colour(
        hue=58, spread=20, saturation=(0.5, 1), value=(0.3, 1)
    )  # Overexposed, it is corrected toward green.
}
_CLEAR = (0.8, 0.88, 0.95, 0.85)
_FLOWS = (0.36, 0.62)
_ELBOW = np.array([0.3, -0.3, 1.5])


def arrange(layout: Layout, moment: Moment[State]) -> None:
    action, done = moment.action, moment.phase(*_FLOWS)
    for name in CYLINDERS:
        is_poured = isinstance(action, Pour) and action.source == name
        tilt = moment.phase(0.18, 0.36) - moment.phase(0.62, 0.72) if is_poured else 0.0
        side = math.copysign(1, _place(action.into)[0] - _place(name)[0]) if isinstance(action, Pour) else 1.0
        layout.put(name, _stands(moment, name), math.degrees(math.atan2(-_place(name)[0], -HERE.eye[1])))
        _fill(layout, moment, name, done, tilt * side)
        if isinstance(action, Pour) and is_poured:
            _tip(layout, moment, name, action.into, _stands(moment, name), _TALL, 86 * side, tilt)
    bottle = np.array([0.425 + 0.012 * moment.leeway("bottle"), 0.04 + 0.04 * moment.leeway("bottle", "y"), _BENCH])
    layout.put("water", bottle, 12 * moment.leeway("label"))
    if isinstance(action, Dilute):
        _tip(
            layout, moment, "water", action.into, bottle, 0.19, -95, moment.phase(0.18, 0.36) - moment.phase(0.62, 0.72)
        )
    _pose_burette(layout, moment)
    if isinstance(action, Pour | Dilute | Titrate) and _FLOWS[0] < moment.time < _FLOWS[1]:
        layout.put("stream", _stands(moment, action.into))
        paint = moment.before.colours[action.source] if isinstance(action, Pour) else _CLEAR
        layout.rod("stream", (0, 0, _FOOT), (0, 0, _TALL + 0.03), paint)


def _fill(layout: Layout, moment: Moment[State], name: Cylinder, done: float, tilt: float) -> None:
    """In a tilted cylinder the same volume lies along the lower wall."""
    before, after = moment.before, moment.after
    ml = float(mix(before.volumes[name], after.volumes[name], done))
    if ml < 0.1:
        return
    colours = [PAINTS[each].rgb for each in (before.colours[name], after.colours[name]) if each != EMPTY]
    rgb = mix(colours[0], colours[-1], moment.phase(0.55, 0.75))
    depth = _PER_ML * ml * (1 + moment.leeway("level", name, after.volumes[name]) / max(ml, MARK))
    length = float(mix(depth, _TALL - _FOOT, tilt**2))
    radius = _BORE * math.sqrt(depth / length)
    layout.shape(
        f"liquid {name}",
        at=(math.copysign(_BORE - radius, tilt), 0, _FOOT + length / 2),
        size=(radius, length / 2),
        paint=mix(rgb, (1, 1, 1), 0.03 + 0.03 * moment.leeway("pale", name)) * 0.66,
        glows=True,
    )
    if not tilt:
        layout.shape(f"surface {name}", at=(0, 0, _FOOT + depth), paint=mix(rgb, (1, 1, 1), 0.55))


def _tip(
    layout: Layout,
    moment: Moment[State],
    body: str,
    into: Cylinder,
    rest: Vector,
    tall: float,
    angle: float,
    tilt: float,
) -> None:
    """A hand brings the vessel forward, tips it about its lip over another, and puts it back."""
    lip, over = np.add(rest, (0, 0, tall)), np.add(_stands(moment, into), (0, 0, _TALL + 0.06))
    near, front = np.add(lip, (0, -0.13, 0.02)), np.add(over, (0, -0.13, 0))
    mouth = moment.along(
        (0.08, lip), (0.16, near), (0.3, front), (0.36, over), (0.62, over), (0.68, front), (0.78, near), (0.84, lip)
    )
    axis = np.array([math.sin(math.radians(angle * tilt)), 0, math.cos(math.radians(angle * tilt))])
    if (out := moment.phase(0, 0.08) - moment.phase(0.84, 0.88)) == 1:
        layout.put(body, mouth - tall * axis, (0, angle * tilt, 0))
    if out > 0:
        layout.put("hand", hand := mix(_ELBOW, mouth - 0.6 * tall * axis, out))
        layout.rod("sleeve", (0.065, -0.06, 0.06), _ELBOW - hand + (0.15, -0.1, 0.15))


def _pose_burette(layout: Layout, moment: Moment[State]) -> None:
    """It is raised on its stand, which slides behind the cylinders."""
    across, height = -0.425 + 0.012 * moment.leeway("stand"), 0.09 + 0.02 * moment.leeway("burette")
    if isinstance(moment.action, Titrate):
        there = _stands(moment, moment.action.into)[0]
        across = float(mix(across, there, moment.phase(0.12, 0.34) - moment.phase(0.64, 0.8)))
        height = float(mix(height, _TALL + 0.02, moment.phase(0, 0.12) - moment.phase(0.8, 0.95)))
    layout.put("stand", (across, 0.13, _BENCH))
    layout.put("burette", (across, 0, _BENCH + height))


def _place(name: Cylinder) -> Vector:
    return np.array([_APART * (CYLINDERS.index(name) - 1.5), 0, _BENCH])


def _stands(moment: Moment[State], name: Cylinder) -> Vector:
    return np.asarray(_place(name) + np.multiply((0.006, 0.012, 0), [moment.leeway(name, axis) for axis in "xyz"]))


def _at(name: Cylinder, ml: float) -> Vector:
    """On the near wall, left of the figures."""
    return np.asarray(np.add(_place(name) * (0.975, 1, 1), (-0.012, -0.03, _FOOT + _PER_ML * ml)))


def busy() -> list[Box]:
    return [HERE.box(np.add(_place(name), (0, 0, _TALL / 2)), (0.045, 0.02, _TALL / 2)) for name in CYLINDERS]


@cache
def probes() -> tuple[Level | Swatch, ...]:
    levels = [
        Level(
            path=f"volumes.{name}",
            colours=tuple(_COLOURS.values()),
            foot=HERE.point(_at(name, 0)),
            top=HERE.point(_at(name, CAPACITY)),
            width=24,
            marks=tuple(range(0, CAPACITY + 1, MARK)),
        )
        for name in CYLINDERS
    ]
    swatches = [
        Swatch(
            path=f"colours.{name}", region=HERE.zone(_at(name, 5), (0.016, 0, 0.013)), colours=_COLOURS, otherwise=EMPTY
        )
        for name in CYLINDERS
    ]
    return (*levels, *swatches)
