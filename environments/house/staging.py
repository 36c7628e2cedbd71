"""Where things are in the room and how a hand moves them, and the probes that find them again."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Colour, Swatch, Zones

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix
from .rules import ROOM
from .types import BAGS, COLOURS, DRAWERS, ITEMS, LAMPS, THINGS, UNSEEN, Carry, Close, Open, Put, State, Switch, Thing

Vector = NDArray[Any]
HERE = Viewpoint((0, -2.3, 1.68), pitch=-19, fovy=45)
AWAY = Viewpoint((0, -2.3, 1.68), yaw=-105, pitch=-14, fovy=45)
_SURFACES = {"table": ((0, -0.5, 0.4), 0.44), "bench": ((0.13, 0.72, 0.46), 0.43)}
"""The middle of each one's top, and how far apart its spots are. The scene has the same."""
_DRAWERS = {"left drawer": (-1.37, 0.72, 0.68), "right drawer": (-0.85, 0.72, 0.68)}
_LAMPS = {"table lamp": (-1.11, 0.8, 1.3), "wall lamp": (0.13, 0.84, 1.38)}
_HANDLE, _DOORWAY = (1.02, 0.93, 1.0), (1.3, 1.0, 1.1)
_PULL, _PACKED, _LIFT = 0.44, 0.11, (0, 0, 0.38)
_SHOULDER = np.array([0.3, -2.25, 1.05])
_LIT, _UNLIT = (0.72, 0.63, 0.42), (0.42, 0.41, 0.4)


def arrange(layout: Layout, moment: Moment[State]) -> None:
    before, after, action = moment.before, moment.after, moment.action
    done = moment.phase(0.3, 0.75)
    opened = {
        name: float(mix(before.openings[name] == "open", after.openings[name] == "open", done))
        for name in after.openings
    }
    layout.put("door", (1.68, 0.97, 0), opened["door"] * (104 + 8 * moment.leeway("door")))
    pulled = {drawer: opened[drawer] * (_PULL + 0.03 * moment.leeway(drawer)) for drawer in DRAWERS}
    for drawer, pull in pulled.items():
        layout.put(drawer, np.subtract(_DRAWERS[drawer], (0, pull, 0)))
    for lamp in LAMPS:
        is_on = (after if moment.time > 0.5 else before).lamps[lamp] == "on"
        layout.shape(lamp, paint=_LIT if is_on else _UNLIT, glows=is_on)
        layout.shine(lamp, np.multiply(_LIT, 0.4 * is_on))

    def where(state: State, thing: Thing) -> Vector:
        place = state.places[thing]
        if place in BAGS:
            return np.asarray(position(place) + np.array([0.12 * (ITEMS.index(thing) - 1), 0, _PACKED]))
        if place in DRAWERS:  # It sinks as the drawer closes, to pass under the top.
            sunk = 0.2 * (1 - min(opened[place] * 2.5, 1))
            return np.asarray(
                np.add(_DRAWERS[place], (0.1 * moment.leeway(thing, place), -pulled[place] - 0.04, -sunk))
            )
        return _on(moment, place, state.spots[thing], thing)

    def position(thing: Thing) -> Vector:
        if thing != (action.item if isinstance(action, Put) else action.bag if isinstance(action, Carry) else None):
            return where(after, thing)
        start, end = where(before, thing), where(after, thing)
        return moment.along((0.22, start), (0.38, start + _LIFT), (0.62, end + _LIFT), (0.76, end))

    for thing in THINGS:
        if after.places[thing] != UNSEEN:
            layout.put(thing, position(thing), 9 * moment.leeway("turn", thing) * (thing in ITEMS), COLOURS[thing])
    for stray in after.strays:
        layout.put(f"stray {stray.item}", _on(moment, stray.place, stray.spot, stray.item), paint=stray.paint)
    if isinstance(action, Put | Carry):
        _reach(
            layout,
            moment,
            position(action.item if isinstance(action, Put) else action.bag) + np.array([0, -0.05, 0.24]),
        )
    elif isinstance(action, Switch):
        _reach(layout, moment, np.subtract(_LAMPS[action.lamp], (0, 0.08, 0.2)))
    elif isinstance(action, Open | Close) and action.what != "door":
        _reach(layout, moment, np.subtract(_DRAWERS[action.what], (0, pulled[action.what] + 0.3, 0.03)))
    elif isinstance(action, Open | Close):
        _reach(layout, moment, mix(_HANDLE, (1.75, 0.3, 1.0), opened["door"]))


def _on(moment: Moment[State], surface: str, spot: int, thing: Thing) -> Vector:
    middle, apart = _SURFACES[surface]
    across = apart * (spot - (ROOM[surface] - 1) / 2) + (0.1 if thing in ITEMS else 0.012) * moment.leeway(
        thing, surface
    )
    return np.asarray(np.add(middle, (across, 0.07 * moment.leeway("depth", thing, surface), 0)))


def _reach(layout: Layout, moment: Moment[State], target: Vector) -> None:
    """The viewer's own arm comes in from below, and is gone at the end."""
    if (out := moment.phase(0, 0.22) - moment.phase(0.76, 0.88)) > 0:
        hand = mix(_SHOULDER, target, out)
        layout.put("hand", hand)
        layout.rod("sleeve", (0.01, -0.12, -0.01), _SHOULDER - hand - (0, 0.2, 0))


@cache
def probes() -> tuple[Zones | Swatch, ...]:
    surfaces = {
        name: HERE.zone(np.add(middle, (0, 0, 0.14)), (apart * ROOM[name] / 2 + 0.02, 0.2, 0.15))
        for name, (middle, apart) in _SURFACES.items()
    }
    drawers = {name: HERE.zone(np.add(at, (0, -_PULL, 0.12)), (0.24, 0.16, 0.13)) for name, at in _DRAWERS.items()}
    things = [
        Zones(
            path=f"things.{thing}",
            colour=PAINTS[COLOURS[thing]].colour,
            area=HERE.area((0, 0.5, 0.6), 0.026 if thing in ITEMS else 0.11),
            zones=surfaces | (drawers if thing in ITEMS else {}),
            on={bag: PAINTS[COLOURS[bag]].colour for bag in BAGS if thing in ITEMS},
            absent=UNSEEN,
            elsewhere=None,  # A lit lamp is as yellow as the box.
        )
        for thing in THINGS
    ]
    cyan = PAINTS["cyan"].colour
    door = Swatch(
        path="openings.door",
        region=HERE.zone(_DOORWAY, (0.2, 0, 0.3)),
        colours={"closed": cyan},
        share=0.6,
        otherwise="open",
    )
    linings = [
        Swatch(
            path=f"openings.{name}",
            region=HERE.zone(np.add(at, (0, -_PULL, 0)), (0.2, 0.2, 0.04)),
            colours={"open": cyan},
            share=0.16,
            otherwise="closed",
        )
        for name, at in _DRAWERS.items()
    ]
    brightness = {"on": Colour(saturation=(0, 1), value=(0.78, 1)), "off": Colour(saturation=(0, 1), value=(0, 0.64))}
    lamps = [
        Swatch(path=f"lamps.{name}", region=HERE.zone(at, (0.09, 0, 0.07)), colours=brightness, share=0.5)
        for name, at in _LAMPS.items()
    ]
    return (*things, door, *linings, *lamps)
