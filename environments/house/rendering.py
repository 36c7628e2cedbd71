"""Poses the things in the room and the hand that moves them."""

import numpy as np

from .._shared.scenes import Array, SceneLayout, Transition, Viewpoint, lerp
from .rules import CAPACITY
from .types import BAGS, COLOURS, DRAWERS, ITEMS, LAMPS, THINGS, UNSEEN, Carry, Close, Movable, Open, Put, State, Switch

HERE = Viewpoint((0, -2.3, 1.68), pitch=-19, fovy=45)
AWAY = Viewpoint((0, -2.3, 1.68), yaw=-105, pitch=-14, fovy=45)
SURFACE_TOPS = {"table": ((0, -0.5, 0.4), 0.44), "bench": ((0.13, 0.72, 0.46), 0.43)}
"""The middle of each surface's top, and the distance between its spots. They must match the scene file."""
DRAWER_POSITIONS = {"left drawer": (-1.37, 0.72, 0.68), "right drawer": (-0.85, 0.72, 0.68)}
LAMP_POSITIONS = {"table lamp": (-1.11, 0.8, 1.3), "wall lamp": (0.13, 0.84, 1.38)}
_HANDLE, DOORWAY = (1.02, 0.93, 1.0), (1.3, 1.0, 1.1)
DRAWER_TRAVEL, _PACKED, _LIFT = 0.44, 0.11, (0, 0, 0.38)
_SHOULDER = np.array([0.3, -2.25, 1.05])
_LIT, _UNLIT = (0.72, 0.63, 0.42), (0.42, 0.41, 0.4)


def pose_scene(layout: SceneLayout, transition: Transition[State]) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, action = transition.before, transition.after, transition.action
    done = transition.ease(0.3, 0.75)
    opened = {
        name: float(lerp(before.openings[name] == "open", after.openings[name] == "open", done))
        for name in after.openings
    }
    layout.put("door", (1.68, 0.97, 0), opened["door"] * (104 + 8 * transition.jitter("door")))
    pulled = {drawer: opened[drawer] * (DRAWER_TRAVEL + 0.03 * transition.jitter(drawer)) for drawer in DRAWERS}
    for drawer, pull in pulled.items():
        layout.put(drawer, np.subtract(DRAWER_POSITIONS[drawer], (0, pull, 0)))
    for lamp in LAMPS:
        is_on = (after if transition.time > 0.5 else before).lamps[lamp] == "on"
        layout.shape(lamp, paint=_LIT if is_on else _UNLIT, glows=is_on)
        layout.shine(lamp, np.multiply(_LIT, 0.4 if is_on else 0))

    def where(state: State, thing: Movable) -> Array:
        place = state.places[thing]
        if place in BAGS:
            return np.asarray(position(place) + np.array([0.12 * (ITEMS.index(thing) - 1), 0, _PACKED]))
        if place in DRAWERS:  # It sinks as the drawer closes, to pass under the top.
            sunk = 0.2 * (1 - min(opened[place] * 2.5, 1))
            return np.asarray(
                np.add(DRAWER_POSITIONS[place], (0.1 * transition.jitter(thing, place), -pulled[place] - 0.04, -sunk))
            )
        return _on_surface(transition, place, state.spots[thing], thing)

    def position(thing: Movable) -> Array:
        if thing != (action.item if isinstance(action, Put) else action.bag if isinstance(action, Carry) else None):
            return where(after, thing)
        start, end = where(before, thing), where(after, thing)
        return transition.interpolate((0.22, start), (0.38, start + _LIFT), (0.62, end + _LIFT), (0.76, end))

    for thing in THINGS:
        if after.places[thing] != UNSEEN:
            turn = 9 * transition.jitter("turn", thing) if thing in ITEMS else 0
            layout.put(thing, position(thing), turn, COLOURS[thing])
    for stray in after.strays:
        layout.put(
            f"stray {stray.item}", _on_surface(transition, stray.place, stray.spot, stray.item), paint=stray.paint
        )
    if isinstance(action, Put | Carry):
        _pose_arm(
            layout,
            transition,
            position(action.item if isinstance(action, Put) else action.bag) + np.array([0, -0.05, 0.24]),
        )
    elif isinstance(action, Switch):
        _pose_arm(layout, transition, np.subtract(LAMP_POSITIONS[action.lamp], (0, 0.08, 0.2)))
    elif isinstance(action, Open | Close) and action.what != "door":
        _pose_arm(layout, transition, np.subtract(DRAWER_POSITIONS[action.what], (0, pulled[action.what] + 0.3, 0.03)))
    elif isinstance(action, Open | Close):
        _pose_arm(layout, transition, lerp(_HANDLE, (1.75, 0.3, 1.0), opened["door"]))


def _on_surface(transition: Transition[State], surface: str, spot: int, thing: Movable) -> Array:
    """Return the position of a thing on a surface."""
    middle, spacing = SURFACE_TOPS[surface]
    spread = 0.1 if thing in ITEMS else 0.012
    across = spacing * (spot - (CAPACITY[surface] - 1) / 2) + spread * transition.jitter(thing, surface)
    return np.asarray(np.add(middle, (across, 0.07 * transition.jitter("depth", thing, surface), 0)))


def _pose_arm(layout: SceneLayout, transition: Transition[State], target: Array) -> None:
    """Pose the viewer's own arm, which comes in from below and is gone at the end of the step."""
    if (out := transition.ease(0, 0.22) - transition.ease(0.76, 0.88)) > 0:
        hand = lerp(_SHOULDER, target, out)
        layout.put("hand", hand)
        layout.rod("sleeve", (0.01, -0.12, -0.01), _SHOULDER - hand - (0, 0.2, 0))
