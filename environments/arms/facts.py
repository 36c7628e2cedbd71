"""Reads the state off the simulation."""

from collections import defaultdict

import numpy as np

from .kinds import KINDS
from .rig import Rig
from .types import SIDES, Gripper, State, Thing

_DRAWER_HEIGHT, _SLOT = 5, (1.3, 0.6, 2)
"""A key is within a lock or a stand when its tip is so near the bottom of the slot."""


def read(rig: Rig, bystanders: list[str], before: State | None) -> State:
    touches, pinches = _contacts(rig)
    within = {name: [other for other in rig.pieces if _holds(rig, other, name)] for name in rig.pieces}
    things = {}
    for name, piece in rig.pieces.items():
        at, touching = rig.position(name), sorted(touches[name] - set(SIDES))
        held_by = [side for side in SIDES if {f"{side} finger -1", f"{side} finger 1"} <= pinches[name]]
        aloft = bool(held_by) and all(name in within.get(other, ()) for other in touching)
        was = before.things[name] if before else None
        lifted_by = [] if not aloft else was.lifted_by if was and was.aloft else held_by
        things[name] = Thing(
            kind=piece.kind,
            colour=piece.colour,
            x=_rounded(at[0]),
            y=_rounded(at[1]),
            z=_rounded(at[2]),
            lean=round(np.degrees(np.arccos(np.clip(rig.axes(name)[2, 2], -1, 1)))),
            moved=_rounded(np.hypot.reduce(at - (piece.x, piece.y, piece.z))),
            travel=_rounded(rig.travel(name)),
            within=within[name],
            touching=touching,
            held_by=held_by,
            aloft=aloft,
            lifted_by=lifted_by,
            handed=not set(lifted_by) <= set(held_by) or (was is not None and was.handed),
            touched=bool(rig.touched[rig.model.body(name).id]),
        )
    grippers: dict[str, Gripper] = {}
    for side in SIDES:
        x, y, z, yaw, tilt, opening = map(_rounded, rig.pose(side))
        grippers[side] = Gripper(x=x, y=y, z=z, yaw=yaw, tilt=tilt, opening=opening, touching=sorted(touches[side]))
    return State(grippers=grippers, things=things, bystanders=bystanders, speed=_rounded(rig.speed()))


def _contacts(rig: Rig) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """What each thing or arm touches: as whole things and arms, and as their parts."""
    model = rig.model
    wholes, parts = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for pair in {tuple(pair) for pair in model.geom_bodyid[rig.data.contact.geom].tolist()}:
        names = [model.body(model.body_rootid[body]).name if body else "table" for body in pair]
        for ours, theirs in ((0, 1), (1, 0)):
            wholes[names[ours]].add(names[theirs])
            parts[names[ours]].add(model.body(pair[theirs]).name)
    return wholes, parts


def _holds(rig: Rig, holder: str, name: str) -> bool:
    outer, inner = KINDS[rig.pieces[holder].kind], KINDS[rig.pieces[name].kind]
    if not outer.hollow or not inner.grams or holder == name:
        return False
    frame = f"{holder} part" if outer.joint else holder
    x, y, z = (rig.position(name) - rig.position(frame)) @ rig.axes(frame)
    width, depth, height = outer.size
    if outer.shape == "vessel":
        return bool(inner.size[0] < width and np.hypot(x, y) < width / 2 and 0 < z < height)
    if outer.shape in ("lock", "stand"):
        return bool((np.abs((x, y, z)) < _SLOT).all())
    # What lies on other things in a tray is still in the tray.
    top = {"chest": _DRAWER_HEIGHT, "tray": height + 3}.get(outer.shape, height)
    return bool(abs(x) < width / 2 and abs(y) < depth / 2 and -0.5 < z < top)


def _rounded(number: float) -> float:
    return round(float(number), 1) + 0.0
