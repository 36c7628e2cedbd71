"""Poses the containers, their contents and the hand that moves them."""

import math

import numpy as np

from dualexam.core.probes import Box

from .._shared.scenes import Array, SceneLayout, Transition, Viewpoint, lerp, xyz
from .types import COVERS, PLACES, THINGS, Add, Container, Hide, Initial, Remove, State, Swap, Wipe

HERE = Viewpoint((0, -0.88, 1.47), pitch=-31, fovy=42)
TABLE_HEIGHT, SPACING = 0.75, 0.37
"""The height of the table and the distance between containers, in metres."""
LININGS: dict[Container, tuple[float, float, float]] = {
    "box": (0.12, 0.075, 0.04),
    "tin": (0.105, 0.08, 0.04),
    "drawer": (0.12, 0.075, 0.04),
    "cup": (0.07, 0.055, 0.008),
}
"""The half width, half depth and height of each container's lining. They must match the scene file."""
_SLOTS: list[list[tuple[float, float]]] = [
    [],
    [(0, 0)],
    [(-0.04, 0), (0.04, 0)],
    [(-0.06, -0.02), (0, 0.04), (0.06, -0.02)],
    [(-0.081, -0.025), (-0.027, 0.042), (0.027, -0.025), (0.081, 0.042)],
]
"""The positions of the things in a container, for each number of things."""
DRAWER_TRAVEL, _BEHIND, _IN_FRONT = 0.2, xyz(0, 0.27, 0), xyz(0, -0.21, 0)
_SHOULDER = xyz(0.3, -0.75, 0.9)


def pose_scene(layout: SceneLayout, transition: Transition[State], container: Container) -> None:
    """Add everything that is not scenery to the layout, as it is at one time within a step."""
    before, after, action = transition.before, transition.after, transition.action
    places, floor = list(after.contents), LININGS[container][2]
    at, hand = _slide_containers(transition, places)
    for number, place in enumerate(places):
        start, end = (number / len(places), (number + 1) / len(places)) if isinstance(action, Hide) else (0, 1)
        moves = (0.6 + 0.21 * start, 0.6 + 0.21 * end) if isinstance(action, Hide) else (0.25, 0.7)
        opened = float(lerp(place in before.opened, place in after.opened, transition.ease(*moves)))
        lining_at, grip = _pose_container(layout, container, place, at[place], opened)
        if (place in before.opened) != (place in after.opened) and (
            transition.time >= moves[0] or number == 0 or hand is None
        ):
            hand = grip
        lying = before.laid_out.get(place) or after.contents[place] if opened > 0 else {}
        carried = transition.ease(0.1 + 0.28 * start, 0.1 + 0.28 * end) if isinstance(action, Hide) else 0
        share = carried if before.laid_out else 1
        spot = lerp(at[place] + _IN_FRONT, lining_at + xyz(0, 0, floor), share) + xyz(
            0, 0, 0.12 * math.sin(math.pi * share)
        )
        for thing, count in lying.items():
            for copy, (across, along) in enumerate(_SLOTS[count]):
                where = spot + xyz(across, along, 0) + xyz(0.004, 0.004, 0) * transition.jitter(place, copy)
                layout.put(f"{thing} {place} {copy}", where, 20 * transition.jitter(thing, copy), THINGS[thing])
        if isinstance(action, Hide) and 0.1 + 0.28 * start <= max(transition.time, 0.1) < 0.5:
            hand = spot + xyz(0, -0.02, 0.08)
        if after.draped and opened > 0:
            layout.put("cloth", lining_at + xyz(0, -0.01, floor + 0.05))
    if isinstance(action, Wipe):
        hand = xyz(0.35 * math.cos(transition.time * 9), -0.21, TABLE_HEIGHT + 0.04)
    elif isinstance(action, Add | Remove):
        hand = at[action.place] + xyz(0.07, 0.2 + (DRAWER_TRAVEL if container == "drawer" else 0), 0.17)
    if hand is not None:
        _pose_arm(layout, transition, hand)


def _pose_arm(layout: SceneLayout, transition: Transition[State], target: Array) -> None:
    """Pose the viewer's own arm. It draws back at the end, and also during the setup, to show what it has put away."""
    pause = transition.ease(0.38, 0.44) - transition.ease(0.54, 0.6) if isinstance(transition.action, Hide) else 0
    if (out := transition.ease(0, 0.1) - pause - transition.ease(0.81, 0.88)) > 0:
        shoulder = _SHOULDER + xyz(0.6 * target[0], 0, 0)
        layout.put("hand", hand := lerp(shoulder, target, out))
        layout.rod("sleeve", (0.02, -0.11, 0.01), shoulder - hand + xyz(0, -0.1, 0.1))
        if isinstance(transition.action, Wipe):
            layout.put("rag", hand - xyz(0, 0, 0.03), 15)


def home_position(place: str) -> Array:
    """Return the position at which a container normally stands."""
    return np.array([SPACING * (list[str](PLACES).index(place) - 1), 0, TABLE_HEIGHT])


def _slide_containers(transition: Transition[State], places: list[str]) -> tuple[dict[str, Array], Array | None]:
    """Return the position of each container, and of the hand that pushes them during a swap.

    The containers look alike, so the picture after each swap is the same as before it.
    """
    at, hand = {place: home_position(place) for place in places}, None
    pairs = transition.action.pairs if isinstance(transition.action, Swap) else ()
    for number, (one, other) in enumerate(pairs):
        start, end = (0.12 + 0.66 * each / len(pairs) for each in (number, number + 1))
        if 0 < (share := transition.ease(start, end)) < 1:
            arc = xyz(0, 0.27 * math.sin(math.pi * share) ** 0.5, 0)
            at[one] = lerp(home_position(one), home_position(other), share) - arc
            at[other] = lerp(home_position(other), home_position(one), share) + arc
        if number == 0 or transition.time > start:
            hand = (at[one] if share < 1 else home_position(other)) + xyz(0, -0.15, 0.07)
    return at, hand


def _pose_container(
    layout: SceneLayout, container: Container, place: str, at: Array, opened: float
) -> tuple[Array, Array]:
    """Pose one container. Return the position of its lining, and the point at which a hand holds its cover."""
    body, cover, paint = f"{container} {place}", f"{container} {place} cover", COVERS[container]
    if container == "drawer":
        layout.put(body, at + xyz(0, DRAWER_TRAVEL, 0))
        layout.put(cover, lining_at := at + xyz(0, DRAWER_TRAVEL * (1 - opened), 0), paint=paint)
        return lining_at, lining_at + xyz(0, -0.16, 0.05)
    layout.put(body, at, paint=paint)
    if container == "box":
        hinge, angle = at + xyz(0, 0.1, 0.06), math.radians(104 * opened)
        layout.put(cover, hinge, (-104 * opened, 0, 0), paint)
        return at, hinge + xyz(0, -0.23 * math.cos(angle) - 0.03, 0.23 * math.sin(angle) + 0.03)
    rise = 0.15 * math.sin(math.pi * opened) ** 0.5 if 0 < opened < 1 else 0
    lifted = at + _BEHIND * opened + xyz(0, 0, rise)
    layout.put(cover, lifted - xyz(0, 0, 0.05 * opened if container == "tin" else 0), paint=paint)
    return at, lifted + xyz(0, -0.02, 0.23 if container == "cup" else 0.15)


def moving_regions(initial: Initial) -> Box:
    """Return the region in which the containers move."""
    return HERE.box((0, 0.04, TABLE_HEIGHT + 0.05), (SPACING * (len(initial.places) // 2) + 0.12, 0.17, 0.05))
