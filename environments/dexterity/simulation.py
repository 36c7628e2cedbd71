"""The arms' simulation, with an alarm that rings when a task's ban is broken, and a grip that does not creep."""

import copy
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arms.kinds import PlacedObject
from ..arms.kinematics import Array
from ..arms.simulation import Simulation

_STAYING_RADIUS = 2.0
"""An object that is within this many centimetres of its start, seen from above, has not left its place."""
_LOW_HEIGHT, _LEVEL_COSINE = 0.01, np.cos(np.radians(10))
"""An object is low while it is under this many metres, and its lean has at least this cosine."""
_SOLVER_ITERATIONS, _SOLVER_TOLERANCE = 100, 1e-10
"""The contact solver's limits. With the looser ones of `arms`, a balanced piece trembles and can walk off its edge."""
_STACK_TIMESTEP_S = 0.0025
"""The physics step for a stack. With the usual step, which is twice as long, a stack can rock without end."""
_STACK_SPIN_DAMPING = 80
"""The rate for each second at which a stacked piece's spin dies away, so that a small drop does not topple a stack."""
_MAX_CREEP = 0.0008
"""A carried object that moves in the hand by less than this many metres between two checks has crept, not slipped."""


class NoContact(NamedTuple):
    """A ban on contact between an object and `other`, which is an object, `table`, `left` (the arm) or `anything`."""

    name: str
    other: str = "anything"
    once_moved: bool = False
    """If set, the ban only holds while the object is away from where it started."""


class StayLow(NamedTuple):
    """A ban on lifting or tilting an object."""

    name: str


Ban = NoContact | StayLow


class AlarmedSimulation(Simulation):
    """A simulation that checks the bans throughout every move."""

    def __init__(self, objects: Sequence[PlacedObject], bans: Sequence[Ban], *, has_stack: bool = False) -> None:
        self.alarm = False
        self._has_stack = has_stack
        self._bans: Sequence[Ban] = ()
        self._fingers: set[int] = set()
        self._grip: Array | None = None
        super().__init__(objects)  # It lets the scene settle, before any ban holds.
        self._bans = bans
        self._fingers = {self.model.body(f"left finger {side}").id for side in (-1, 1)}
        self._wholes = [self.model.body(root).name if root else "table" for root in self.model.body_rootid]

    def build_model(self) -> Any:
        model = copy.copy(super().build_model())
        model.opt.iterations, model.opt.tolerance = _SOLVER_ITERATIONS, _SOLVER_TOLERANCE
        if self._has_stack:
            model.opt.timestep = _STACK_TIMESTEP_S
            for name in (name for name in self.objects if name.startswith("piece")):
                spins = model.body(name).dofadr[0] + np.arange(3, 6)
                model.dof_damping[spins] = _STACK_SPIN_DAMPING * model.dof_M0[spins]
        return model

    def turned(self, name: str) -> float:
        """Return the angle from an object's first direction to its present one, seen from above, from 0 to 90."""
        x, y, _ = self.axes(name)[:, 1]
        return abs((math.degrees(math.atan2(-x, y)) - self.objects[name].yaw + 90) % 180 - 90)

    def check_contacts(self) -> None:
        super().check_contacts()
        touching = defaultdict[int, set[int]](set)
        for first, second in self.model.geom_bodyid[self.data.contact.geom].tolist():
            touching[first].add(second)
            touching[second].add(first)
        self._undo_creep(next((body for body, others in touching.items() if others == self._fingers), None))
        self.alarm = self.alarm or any(self._breaks(ban, touching) for ban in self._bans)

    def _breaks(self, ban: Ban, touching: Mapping[int, set[int]]) -> bool:
        body = self.data.body(ban.name)
        if isinstance(ban, StayLow):
            return bool(body.xpos[2] > _LOW_HEIGHT or body.xmat[8] < _LEVEL_COSINE)
        others = {self._wholes[other] for other in touching.get(body.id, ())}
        if not (others - {"table"} if ban.other == "anything" else ban.other in others):
            return False
        start = self.objects[ban.name]
        return not ban.once_moved or math.dist(body.xpos[:2] * 100, (start.x, start.y)) > _STAYING_RADIUS

    def _undo_creep(self, carried: int | None) -> None:
        """Put the body that touches only the two fingers back where it was in the hand.

        MuJoCo's friction has no static part, so a firmly held object creeps by 2 or 3 mm in a swing of the arm. That is
        more than the tasks allow. An object that touches anything else is left to the physics.
        """
        if carried is None or not self.model.body_jntnum[carried]:
            self._grip = None
            return
        hand = self.data.body("left hand")
        axes = hand.xmat.reshape(3, 3)
        offset = (self.data.xpos[carried] - hand.xpos) @ axes
        if self._grip is None or math.dist(offset, self._grip) > _MAX_CREEP:
            self._grip = offset
            return
        creep = (offset - self._grip) * (0, 1, 1)  # Along x, the fingers' contacts hold it.
        self.data.joint(self.model.body_jntadr[carried]).qpos[:3] -= axes @ creep
