"""Poses the glassware, the liquids and the hand that pours them."""

import math

import numpy as np

from dualexam.core.probes import Box

from .._shared.scenes import PAINTS, Array, SceneLayout, Transition, Viewpoint, lerp
from .types import CYLINDERS, EMPTY, MARK, Cylinder, Dilute, Pour, State, Titrate

HERE = Viewpoint((0, -1.2, 1.11), pitch=-1, fovy=28)
AWAY = Viewpoint((0, -1.2, 1.11), yaw=100, pitch=3, fovy=28)
_BENCH, _SPACING, FOOT_HEIGHT, HEIGHT_PER_ML, _BORE, _CYLINDER_HEIGHT = 0.9, 0.17, 0.016, 0.0038, 0.038, 0.28
"""Sizes in metres, which must match the scene file.

They are the height of the bench, the distance between cylinders, and a cylinder's foot, rise per mL, inner radius and
height.
"""
_COLOURLESS = (0.8, 0.88, 0.95, 0.85)
_FLOW_TIMES = (0.36, 0.62)
"""The fractions of a step between which liquid flows."""
_ELBOW = np.array([0.3, -0.3, 1.5])


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    action, done = transition.action, transition.ease(*_FLOW_TIMES)
    for name in CYLINDERS:
        is_poured = isinstance(action, Pour) and action.source == name
        tilt = transition.ease(0.18, 0.36) - transition.ease(0.62, 0.72) if is_poured else 0.0
        side = (
            math.copysign(1, nominal_position(action.into)[0] - nominal_position(name)[0])
            if isinstance(action, Pour)
            else 1.0
        )
        layout.put(
            name, _position(transition, name), math.degrees(math.atan2(-nominal_position(name)[0], -HERE.eye[1]))
        )
        _fill(layout, transition, name, done, tilt * side)
        if isinstance(action, Pour) and is_poured:
            _tip(layout, transition, name, action.into, _position(transition, name), _CYLINDER_HEIGHT, 86 * side, tilt)
    bottle = np.array(
        [0.425 + 0.012 * transition.jitter("bottle"), 0.04 + 0.04 * transition.jitter("bottle", "y"), _BENCH]
    )
    layout.put("water", bottle, 12 * transition.jitter("label"))
    if isinstance(action, Dilute):
        _tip(
            layout,
            transition,
            "water",
            action.into,
            bottle,
            0.19,
            -95,
            transition.ease(0.18, 0.36) - transition.ease(0.62, 0.72),
        )
    _pose_burette(layout, transition)
    if isinstance(action, Pour | Dilute | Titrate) and _FLOW_TIMES[0] < transition.time < _FLOW_TIMES[1]:
        layout.put("stream", _position(transition, action.into))
        paint = transition.before.colours[action.source] if isinstance(action, Pour) else _COLOURLESS
        layout.rod("stream", (0, 0, FOOT_HEIGHT), (0, 0, _CYLINDER_HEIGHT + 0.03), paint)


def _fill(layout: SceneLayout, transition: Transition[State], name: Cylinder, done: float, tilt: float) -> None:
    """Pose the liquid in a cylinder. In a tilted cylinder, the same volume lies along the lower wall."""
    before, after = transition.before, transition.after
    ml = float(lerp(before.volumes[name], after.volumes[name], done))
    if ml < 0.1:
        return
    colours = [PAINTS[each].rgb for each in (before.colours[name], after.colours[name]) if each != EMPTY]
    rgb = lerp(colours[0], colours[-1], transition.ease(0.55, 0.75))
    depth = HEIGHT_PER_ML * ml * (1 + transition.jitter("level", name, after.volumes[name]) / max(ml, MARK))
    length = float(lerp(depth, _CYLINDER_HEIGHT - FOOT_HEIGHT, tilt**2))
    radius = _BORE * math.sqrt(depth / length)
    layout.shape(
        f"liquid {name}",
        at=(math.copysign(_BORE - radius, tilt), 0, FOOT_HEIGHT + length / 2),
        size=(radius, length / 2),
        paint=lerp(rgb, (1, 1, 1), 0.03 + 0.03 * transition.jitter("pale", name)) * 0.66,
        glows=True,
    )
    if not tilt:
        layout.shape(f"surface {name}", at=(0, 0, FOOT_HEIGHT + depth), paint=lerp(rgb, (1, 1, 1), 0.55))


def _tip(
    layout: SceneLayout,
    transition: Transition[State],
    body: str,
    into: Cylinder,
    rest: Array,
    height: float,
    angle: float,
    tilt: float,
) -> None:
    """Pose a hand that brings a vessel forward, tips it about its lip over a cylinder, and puts it back."""
    lip, over = np.add(rest, (0, 0, height)), np.add(_position(transition, into), (0, 0, _CYLINDER_HEIGHT + 0.06))
    near, front = np.add(lip, (0, -0.13, 0.02)), np.add(over, (0, -0.13, 0))
    mouth = transition.interpolate(
        (0.08, lip), (0.16, near), (0.3, front), (0.36, over), (0.62, over), (0.68, front), (0.78, near), (0.84, lip)
    )
    axis = np.array([math.sin(math.radians(angle * tilt)), 0, math.cos(math.radians(angle * tilt))])
    if (out := transition.ease(0, 0.08) - transition.ease(0.84, 0.88)) == 1:
        layout.put(body, mouth - height * axis, (0, angle * tilt, 0))
    if out > 0:
        layout.put("hand", hand := lerp(_ELBOW, mouth - 0.6 * height * axis, out))
        layout.rod("sleeve", (0.065, -0.06, 0.06), _ELBOW - hand + (0.15, -0.1, 0.15))


def _pose_burette(layout: SceneLayout, transition: Transition[State]) -> None:
    """Pose the burette. To titrate, it rises on its stand, and the stand slides behind the cylinders."""
    across, height = -0.425 + 0.012 * transition.jitter("stand"), 0.09 + 0.02 * transition.jitter("burette")
    if isinstance(transition.action, Titrate):
        there = _position(transition, transition.action.into)[0]
        across = float(lerp(across, there, transition.ease(0.12, 0.34) - transition.ease(0.64, 0.8)))
        height = float(lerp(height, _CYLINDER_HEIGHT + 0.02, transition.ease(0, 0.12) - transition.ease(0.8, 0.95)))
    layout.put("stand", (across, 0.13, _BENCH))
    layout.put("burette", (across, 0, _BENCH + height))


def nominal_position(name: Cylinder) -> Array:
    """Return the nominal position of a cylinder."""
    return np.array([_SPACING * (CYLINDERS.index(name) - 1.5), 0, _BENCH])


def _position(transition: Transition[State], name: Cylinder) -> Array:
    """Return the position of a cylinder in this episode, which differs a little from the nominal one."""
    return np.asarray(
        nominal_position(name) + np.multiply((0.006, 0.012, 0), [transition.jitter(name, axis) for axis in "xyz"])
    )


def moving_regions() -> list[Box]:
    """Return the region of each cylinder."""
    return [
        HERE.box(np.add(nominal_position(name), (0, 0, _CYLINDER_HEIGHT / 2)), (0.045, 0.02, _CYLINDER_HEIGHT / 2))
        for name in CYLINDERS
    ]
