"""Measures the `State` of the environment in the simulation."""

from collections import defaultdict

import numpy as np

from .simulation import Simulation
from .types import SIDES, Gripper, ObjectState, State

_DRAWER_HEIGHT = 5
_SLOT_TOLERANCE = (1.3, 0.6, 2)
"""A key is in a lock or a stand when its tip is this near the bottom of the slot, along x, y and z."""


def measure_state(sim: Simulation, bystanders: list[str], before: State | None) -> State:
    """Return the current state. `before` is the previous state, from which lifts and hand-overs are followed."""
    touches, pinches = _contacts(sim)
    within = {name: [other for other in sim.objects if _holds(sim, other, name)] for name in sim.objects}
    things = {}
    for name, placed in sim.objects.items():
        at, touching = sim.position(name), sorted(touches[name] - set(SIDES))
        held_by = [side for side in SIDES if {f"{side} finger -1", f"{side} finger 1"} <= pinches[name]]
        aloft = bool(held_by) and all(name in within.get(other, ()) for other in touching)
        was = before.things[name] if before else None
        lifted_by = [] if not aloft else was.lifted_by if was and was.aloft else held_by
        things[name] = ObjectState(
            kind=placed.kind,
            colour=placed.colour,
            x=_rounded(at[0]),
            y=_rounded(at[1]),
            z=_rounded(at[2]),
            lean=round(np.degrees(np.arccos(np.clip(sim.axes(name)[2, 2], -1, 1)))),
            moved=_rounded(np.hypot.reduce(at - (placed.x, placed.y, placed.z))),
            travel=_rounded(sim.travel(name)),
            within=within[name],
            touching=touching,
            held_by=held_by,
            aloft=aloft,
            lifted_by=lifted_by,
            handed=not set(lifted_by) <= set(held_by) or (was is not None and was.handed),
            touched=bool(sim.touched[sim.model.body(name).id]),
        )
    grippers: dict[str, Gripper] = {}
    for side in SIDES:
        x, y, z, yaw, tilt, opening = map(_rounded, sim.pose(side))
        grippers[side] = Gripper(x=x, y=y, z=z, yaw=yaw, tilt=tilt, opening=opening, touching=sorted(touches[side]))
    return State(grippers=grippers, things=things, bystanders=bystanders, speed=_rounded(sim.speed()))


def _contacts(sim: Simulation) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Return two maps of what each object or arm touches: first the whole objects and arms, then their parts."""
    model = sim.model
    wholes, parts = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for pair in {tuple(pair) for pair in model.geom_bodyid[sim.data.contact.geom].tolist()}:
        names = [model.body(model.body_rootid[body]).name if body else "table" for body in pair]
        for ours, theirs in ((0, 1), (1, 0)):
            wholes[names[ours]].add(names[theirs])
            parts[names[ours]].add(model.body(pair[theirs]).name)
    return wholes, parts


def _holds(sim: Simulation, holder: str, name: str) -> bool:
    """Return whether the object `name` is inside `holder`, or on it if it is a pad."""
    outer, inner = sim.objects[holder].traits, sim.objects[name].traits
    if not outer.hollow or not inner.grams or holder == name:
        return False
    frame = f"{holder} part" if outer.joint else holder
    x, y, z = (sim.position(name) - sim.position(frame)) @ sim.axes(frame)
    width, depth, height = outer.size
    if outer.shape == "vessel":
        return bool(inner.size[0] < width and np.hypot(x, y) < width / 2 and 0 < z < height)
    if outer.shape in ("lock", "stand"):
        return bool((np.abs((x, y, z)) < _SLOT_TOLERANCE).all())
    # What lies on other things in a tray is still in the tray.
    top = {"chest": _DRAWER_HEIGHT, "tray": height + 3}.get(outer.shape, height)
    return bool(abs(x) < width / 2 and abs(y) < depth / 2 and -0.5 < z < top)


def _rounded(number: float) -> float:
    return round(float(number), 1) + 0.0
