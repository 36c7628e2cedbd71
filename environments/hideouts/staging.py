"""Where the containers stand and how a hand moves them, and the probes that read them."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dualexam.core import Colour, Count, Swatch
from dualexam.core.probes import Box

from .._shared.scenes import PAINTS, Layout, Moment, Viewpoint, mix, xyz
from .types import COVERS, LINING, PLACES, THINGS, Add, Container, Hide, Initial, Remove, State, Swap, Wipe

Vector = NDArray[Any]
HERE = Viewpoint((0, -0.88, 1.47), pitch=-31, fovy=42)
_TABLE, _APART = 0.75, 0.37
_FLOORS: dict[Container, tuple[float, float, float]] = {
    "box": (0.12, 0.075, 0.04),
    "tin": (0.105, 0.08, 0.04),
    "drawer": (0.12, 0.075, 0.04),
    "cup": (0.07, 0.055, 0.008),
}
"""Half the width and the depth of a lining, and its height. The scene has the same."""
_SLOTS: list[list[tuple[float, float]]] = [
    [],
    [(0, 0)],
    [(-0.04, 0), (0.04, 0)],
    [(-0.06, -0.02), (0, 0.04), (0.06, -0.02)],
    [(-0.081, -0.025), (-0.027, 0.042), (0.027, -0.025), (0.081, 0.042)],
]
"""Where things lie, by their number."""
_PULL, _BEHIND, _IN_FRONT = 0.2, xyz(0, 0.27, 0), xyz(0, -0.21, 0)
_SHOULDER = xyz(0.3, -0.75, 0.9)
_NOT_LINING = Colour(hue=3, spread=150, saturation=(0, 1), value=(0, 1))


def arrange(layout: Layout, moment: Moment[State], container: Container) -> None:
    before, after, action = moment.before, moment.after, moment.action
    places, floor = list(after.contents), _FLOORS[container][2]
    at, hand = _slid(moment, places)
    for number, place in enumerate(places):
        start, end = (number / len(places), (number + 1) / len(places)) if isinstance(action, Hide) else (0, 1)
        moves = (0.6 + 0.21 * start, 0.6 + 0.21 * end) if isinstance(action, Hide) else (0.25, 0.7)
        opened = float(mix(place in before.opened, place in after.opened, moment.phase(*moves)))
        well, grip = _pose(layout, container, place, at[place], opened)
        if (place in before.opened) != (place in after.opened) and (
            moment.time >= moves[0] or number == 0 or hand is None
        ):
            hand = grip
        lying = before.laid_out.get(place) or after.contents[place] if opened > 0 else {}
        carried = moment.phase(0.1 + 0.28 * start, 0.1 + 0.28 * end) if isinstance(action, Hide) else 0
        share = carried if before.laid_out else 1
        spot = mix(at[place] + _IN_FRONT, well + xyz(0, 0, floor), share) + xyz(0, 0, 0.12 * math.sin(math.pi * share))
        for thing, count in lying.items():
            for copy, (across, along) in enumerate(_SLOTS[count]):
                where = spot + xyz(across, along, 0) + xyz(0.004, 0.004, 0) * moment.leeway(place, copy)
                layout.put(f"{thing} {place} {copy}", where, 20 * moment.leeway(thing, copy), THINGS[thing])
        if isinstance(action, Hide) and 0.1 + 0.28 * start <= max(moment.time, 0.1) < 0.5:
            hand = spot + xyz(0, -0.02, 0.08)
        if after.draped and opened > 0:
            layout.put("cloth", well + xyz(0, -0.01, floor + 0.05))
    if isinstance(action, Wipe):
        hand = xyz(0.35 * math.cos(moment.time * 9), -0.21, _TABLE + 0.04)
    elif isinstance(action, Add | Remove):
        hand = at[action.place] + xyz(0.07, 0.2 + _PULL * (container == "drawer"), 0.17)
    if hand is not None:
        _reach(layout, moment, hand)


def _reach(layout: Layout, moment: Moment[State], target: Vector) -> None:
    """The viewer's own arm. It draws back at the end, and in the setup also to show what it has put away."""
    pause = moment.phase(0.38, 0.44) - moment.phase(0.54, 0.6) if isinstance(moment.action, Hide) else 0
    if (out := moment.phase(0, 0.1) - pause - moment.phase(0.81, 0.88)) > 0:
        shoulder = _SHOULDER + xyz(0.6 * target[0], 0, 0)
        layout.put("hand", hand := mix(shoulder, target, out))
        layout.rod("sleeve", (0.02, -0.11, 0.01), shoulder - hand + xyz(0, -0.1, 0.1))
        if isinstance(moment.action, Wipe):
            layout.put("rag", hand - xyz(0, 0, 0.03), 15)


def _home(place: str) -> Vector:
    return np.array([_APART * (list[str](PLACES).index(place) - 1), 0, _TABLE])


def _slid(moment: Moment[State], places: list[str]) -> tuple[dict[str, Vector], Vector | None]:
    """Containers look alike, so after each swap they are as they were before it. With where the hand pushes."""
    at, hand = {place: _home(place) for place in places}, None
    pairs = moment.action.pairs if isinstance(moment.action, Swap) else ()
    for number, (one, other) in enumerate(pairs):
        start, end = (0.12 + 0.66 * each / len(pairs) for each in (number, number + 1))
        if 0 < (share := moment.phase(start, end)) < 1:
            arc = xyz(0, 0.27 * math.sin(math.pi * share) ** 0.5, 0)
            at[one] = mix(_home(one), _home(other), share) - arc
            at[other] = mix(_home(other), _home(one), share) + arc
        if number == 0 or moment.time > start:
            hand = (at[one] if share < 1 else _home(other)) + xyz(0, -0.15, 0.07)
    return at, hand


def _pose(layout: Layout, container: Container, place: str, at: Vector, opened: float) -> tuple[Vector, Vector]:
    """Gives where its lining is, and where a hand holds its cover."""
    body, cover, paint = f"{container} {place}", f"{container} {place} cover", COVERS[container]
    if container == "drawer":
        layout.put(body, at + xyz(0, _PULL, 0))
        layout.put(cover, well := at + xyz(0, _PULL * (1 - opened), 0), paint=paint)
        return well, well + xyz(0, -0.16, 0.05)
    layout.put(body, at, paint=paint)
    if container == "box":
        hinge, angle = at + xyz(0, 0.1, 0.06), math.radians(104 * opened)
        layout.put(cover, hinge, (-104 * opened, 0, 0), paint)
        return at, hinge + xyz(0, -0.23 * math.cos(angle) - 0.03, 0.23 * math.sin(angle) + 0.03)
    lifted = at + _BEHIND * opened + xyz(0, 0, 0.15 * math.sin(math.pi * opened) ** 0.5 * (0 < opened < 1))
    layout.put(cover, lifted - xyz(0, 0, 0.05 * opened * (container == "tin")), paint=paint)
    return at, lifted + xyz(0, -0.02, 0.23 if container == "cup" else 0.15)


def busy(initial: Initial) -> Box:
    return HERE.box((0, 0.04, _TABLE + 0.05), (_APART * (len(initial.places) // 2) + 0.12, 0.17, 0.05))


@cache
def probes(initial: Initial) -> tuple[Count | Swatch, ...]:
    across, along, height = _FLOORS[initial.container]
    cover, lining = PAINTS[COVERS[initial.container]].colour, PAINTS[LINING].colour
    one = HERE.area((0, 0, _TABLE), 0.0023)
    found: list[Count | Swatch] = []
    for place in initial.places:
        path, well = f"hideouts.{place}", _home(place) + xyz(0, 0.012, height)
        floor = HERE.zone(well, (0.7 * across, 0.55 * along, 0))
        front = (
            HERE.zone(well + xyz(0, _PULL - 0.115, 0.02), (0.1, 0, 0.025)) if initial.container == "drawer" else floor
        )
        inside = HERE.zone(well + xyz(0, 0, 0.025), (across + 0.01, along, 0.035))
        found += [
            Swatch(path=f"{path}.cover", region=front, colours={"closed": cover}, share=0.6, otherwise="open"),
            Swatch(path=f"{path}.lining", region=inside, colours={"seen": lining}, share=0.14, otherwise="unseen"),
            Swatch(path=f"{path}.floor", region=floor, colours={"covered": _NOT_LINING}, share=0.14, otherwise="bare"),
            *(
                Count(path=f"{path}.things.{thing}", region=inside, colour=PAINTS[THINGS[thing]].colour, area=one)
                for thing in initial.things
            ),
        ]
    table = HERE.zone((0, 0.03, _TABLE + 0.06), (_APART + 0.1, 0.24, 0.06))
    width, depth = np.ptp(table, axis=0)
    colours = {thing: PAINTS[THINGS[thing]].colour for thing in initial.things} | {"lining": lining}
    share = round(0.5 * one / float(width * depth), 5)
    return *found, *(
        Swatch(path=f"in_sight.{name}", region=table, colours={"seen": colour}, share=share, otherwise="unseen")
        for name, colour in colours.items()
    )
