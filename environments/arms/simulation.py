"""The physics simulation. Commands only set the servos' targets, and never write anything else to the simulation."""

import copy
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from pydantic import JsonValue

from .kinds import PlacedObject
from .kinematics import BASES, FOR_TEMPLATE, JOINTS, Array, OutOfReachError, joints_for
from .types import SIDES, Side, Target

HOME: dict[Side, tuple[float, ...]] = {"left": (-34, 20, 22, 0, 0, 9), "right": (34, 20, 22, 0, 0, 9)}
"""The starting pose of each gripper: x, y, z, yaw, tilt and opening."""
REST_SPEED = 1.0
"""The speed below which an object counts as being at rest, in centimetres a second."""
_RATES = np.array([35, 120, 70, 25])
"""The mean speeds of travel, yaw, tilt and opening. The peak speed is 1.5 times the mean."""
_EASING_S, _PAUSE_S, _SETTLE_TIMEOUT_S = 0.25, 0.1, 1.0
"""Durations in seconds: what a move adds to speed up and slow down, a pause, and the longest wait for rest."""
_LEAD_S = 0.04
"""The servos' damping divided by their stiffness. Aiming this many seconds ahead cancels their lag."""
_MAX_PATH_ERROR = 0.008
"""An arm stops when it is pushed this many metres off its path. That limits the force that it can apply."""
_MAX_PENETRATION = 0.003
"""The deepest allowed overlap, in metres. A hard blow can push a thin object into another, where it stays stuck."""
_CHECK_INTERVAL = 4
"""The number of physics steps between two checks of the contacts."""


def template_data(objects: Sequence[PlacedObject], drawn: bool) -> JsonValue:
    """Return the data for the scene's templates. `drawn` is True for rendering, and False for the physics."""
    things = [placed.for_template for placed in objects]
    data: dict[str, Any] = {"things": things, "drawn": drawn, "arm": FOR_TEMPLATE, "bases": BASES}
    return data


@lru_cache(maxsize=32)
def _model(described: str) -> Any:
    """Compile the physics model. It is never changed afterwards, so episodes can share it."""
    import mujoco

    data = json.loads(described)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), undefined=jinja2.StrictUndefined
    )
    templates.globals.update(data=data, np=np, v=lambda *numbers: " ".join(f"{n:.5g}" for n in np.hstack(numbers)))
    model = mujoco.MjModel.from_xml_string(templates.get_template("physics.xml").render())
    for thing in data["things"]:
        if thing["grams"]:
            body = model.body(thing["name"])
            scale = thing["grams"] / 1000 / body.mass[0]
            body.mass *= scale
            body.inertia *= scale
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model


class Simulation:
    """The MuJoCo simulation of the two arms and the objects on the bench."""

    def __init__(self, objects: Sequence[PlacedObject]) -> None:
        import mujoco

        self._mujoco, self.objects = mujoco, {placed.name: placed for placed in objects}
        self.model = model = self.build_model()
        self.data = data = mujoco.MjData(model)
        self.commanded = {side: np.array(HOME[side], float) for side in SIDES}
        """The last commanded pose of each gripper: x, y, z, yaw, tilt and opening."""
        self.blocked: list[Side] = []
        """The arms that were stopped by an obstacle in the last move."""
        self.touched = np.zeros(model.nbody, bool)
        """For each root body, whether an arm has ever touched it."""
        self._roots = model.body_rootid[model.geom_bodyid]
        self._is_arm = np.isin(self._roots, [model.body(side).id for side in SIDES])
        self._servos = {side: slice(at * len(JOINTS), (at + 1) * len(JOINTS)) for at, side in enumerate(SIDES)}
        for side, servos in self._servos.items():
            data.qpos[servos] = data.ctrl[servos] = joints_for(side, self.commanded[side][None])[0]
        for placed in objects:
            body, half = model.body(placed.name), np.radians(placed.yaw) / 2
            at, turn = np.divide((placed.x, placed.y, placed.z), 100), (np.cos(half), 0, 0, np.sin(half))
            if placed.traits.grams:
                data.joint(body.jntadr[0]).qpos = (*at, *turn)
            else:
                data.mocap_pos[body.mocapid[0]], data.mocap_quat[body.mocapid[0]] = at, turn
        self._hold(_PAUSE_S)
        self._settle()

    def build_model(self) -> Any:
        """Return the physics model of the objects. Episodes share it, so a subclass must copy it to change it."""
        return _model(json.dumps(template_data(list(self.objects.values()), drawn=False)))

    def position(self, name: str) -> Array:
        """Return the position of a body, in centimetres."""
        return np.asarray(self.data.body(name).xpos * 100)

    def axes(self, name: str) -> Array:
        """Return the rotation matrix of a body."""
        return np.asarray(self.data.body(name).xmat.reshape(3, 3))

    def pose(self, side: Side) -> Array:
        """Return the measured pose of a gripper: x, y, z, yaw, tilt and opening."""
        waist, _, _, _, yaw, tilt, *fingers = self.data.qpos[self._servos[side]]
        turned = BASES[side][2] + np.degrees(waist + yaw)
        return np.array([*self.data.site(side).xpos * 100, turned, np.degrees(tilt), max(0, sum(fingers) * 100)])

    def travel(self, name: str) -> float:
        """Return how far an object's joint has moved, in centimetres or degrees, or 0 if it has no joint."""
        joint = self.objects[name].traits.joint
        return float(self.data.joint(name).qpos[0] * (100 if joint == "slide" else 180 / np.pi)) if joint else 0.0

    def speed(self) -> float:
        """Return the speed of the fastest point of any object, in centimetres a second."""
        fastest = 0.0
        for name, placed in self.objects.items():
            kind = placed.traits
            if kind.grams:
                moving = self.data.joint(self.model.body(name).jntadr[0]).qvel
                fastest = max(
                    fastest, 100 * np.hypot.reduce(moving[:3]) + np.hypot.reduce(moving[3:]) * kind.size[0] / 2
                )
            elif kind.joint:
                fastest = max(fastest, abs(self.data.joint(name).qvel[0]) * (100 if kind.joint == "slide" else 3))
        return float(fastest)

    def wait(self) -> str:
        """Hold the arms still for one second. Return the reason if that is refused, or else an empty string."""
        return self._run([self._path(self.commanded, self.commanded, 1.0)])

    def move(self, targets: Mapping[Side, Target]) -> str:
        """Move the grippers to their targets, and then open or close the fingers.

        Return an empty string, or the reason why the move is refused. A refused move changes nothing.
        """
        arrived = {side: command.copy() for side, command in self.commanded.items()}
        for side, target in targets.items():
            for at, value in enumerate(target.model_dump().values()):
                arrived[side][at] = arrived[side][at] if value is None else value
        openings = {side: command[5] for side, command in arrived.items()}
        for side, command in arrived.items():
            command[5] = self.commanded[side][5]
        change = np.abs([arrived[side] - self.commanded[side] for side in SIDES])
        seconds = (np.column_stack([np.linalg.norm(change[:, :3], axis=1), change[:, 3:]]) / _RATES).max()
        try:
            paths = [self._path(self.commanded, arrived, seconds + _EASING_S)] if seconds else []
        except OutOfReachError as error:
            return f"{error}. Neither arm moved."
        return self._run(paths, openings)

    def _path(self, start: Mapping[Side, Array], end: Mapping[Side, Array], seconds: float) -> dict[Side, Array]:
        """Return each arm's path, with one row for each physics step: the pose, followed by the servos' targets."""
        tick = self.model.opt.timestep
        share = np.linspace(0, 1, _CHECK_INTERVAL * int(np.ceil(seconds / tick / _CHECK_INTERVAL)))[:, None]
        path = {}
        for side in SIDES:
            poses = start[side] + (end[side] - start[side]) * share**2 * (3 - 2 * share)
            try:
                joints = joints_for(side, poses)
            except OutOfReachError as error:
                raise OutOfReachError(f"the {side} arm cannot go there: {error}") from None
            joints[:-1] += np.diff(joints, axis=0) * _LEAD_S / tick
            path[side] = np.hstack([poses, joints])
        return path

    def _run(self, paths: Sequence[dict[Side, Array]], openings: Mapping[Side, float] | None = None) -> str:
        """Simulate a move. If it leaves an object stuck inside another, undo it and try again with an earlier stop."""
        before = copy.copy(self.data), self.commanded, self.touched
        for share in (1, 0.8, 0.6, 0.4, 0.2, 0):
            self.commanded, self.touched, self.blocked = copy.deepcopy(before[1]), before[2].copy(), []
            for path in paths:
                self._follow(path, share)
            if openings and any(opening != self.commanded[side][5] for side, opening in openings.items()):
                self._move_fingers(openings)
            self._hold(_PAUSE_S)
            self._settle()
            is_stable = np.isfinite(self.data.qvel).all() and not self.data.warning.number.any()
            if is_stable and self.data.contact.dist.min(initial=0) > -_MAX_PENETRATION:
                return ""
            self.data = copy.copy(before[0])
            if not is_stable:
                break
        self.commanded, self.touched, self.blocked = *before[1:], []
        return "that would jam the arms. Neither arm moved."

    def _follow(self, path: Mapping[Side, Array], share: float) -> None:
        """Drive the arms along the fraction `share` of their paths. An arm that is pushed off its path stops."""
        model, data, step = self.model, self.data, self._mujoco.mj_step
        controls, ctrl = np.hstack([path[side][:, 6:] for side in SIDES]), data.ctrl
        tips = np.stack([path[side][:, :3] for side in SIDES], 1) / 100
        going = [side for side in SIDES if (path[side][0] != path[side][-1]).any()]
        for tick, row in enumerate(controls, 1):
            ctrl[:] = row
            step(model, data)
            if tick % _CHECK_INTERVAL:
                continue
            self.check_contacts()
            path_errors = ((data.site_xpos - tips[max(0, tick - 3)]) ** 2).sum(1)
            for side, squared in zip(SIDES, path_errors.tolist(), strict=True):
                is_stopped = squared > _MAX_PATH_ERROR**2 or tick > share * len(controls)
                if is_stopped and side in going and side not in self.blocked:
                    self.blocked.append(side)
                    joints = slice(self._servos[side].start, self._servos[side].stop - 2)
                    ctrl[joints] = controls[tick:, joints] = data.qpos[joints]
                    self.commanded[side][:5] = self.pose(side)[:5]
            if going and len(self.blocked) == len(going):
                return
        for side in going:
            if side not in self.blocked:
                self.commanded[side] = path[side][-1, :6].copy()

    def _move_fingers(self, openings: Mapping[Side, float]) -> None:
        """Move the fingers gradually, so that they do not knock away what they touch."""
        fingers = [at for side in SIDES for at in range(self._servos[side].stop - 2, self._servos[side].stop)]
        start, end = self.data.ctrl[fingers], np.repeat([openings[side] / 200 for side in SIDES], 2)
        seconds = np.abs(end - start).max() * 200 / _RATES[3]
        for row in np.linspace(start, end, 2 + int(seconds / self.model.opt.timestep / _CHECK_INTERVAL)):
            self.data.ctrl[fingers] = row
            self._hold(0)
        for side, opening in openings.items():
            self.commanded[side][5] = opening

    def _hold(self, seconds: float) -> None:
        """Run the simulation without changing the servos' targets."""
        for _ in range(max(1, round(seconds / self.model.opt.timestep / _CHECK_INTERVAL))):
            self._mujoco.mj_step(self.model, self.data, _CHECK_INTERVAL)
            self.check_contacts()

    def _settle(self) -> None:
        """Run the simulation until the objects are at rest, or until the time limit."""
        for _ in range(round(_SETTLE_TIMEOUT_S / _PAUSE_S)):
            if self.speed() < REST_SPEED / 2:
                break
            self._hold(_PAUSE_S)
        self._mujoco.mj_forward(self.model, self.data)

    def check_contacts(self) -> None:
        """Record what the arms touch now. It is called after every few physics steps."""
        pairs = self.data.contact.geom
        self.touched[self._roots[pairs[self._is_arm[pairs][:, ::-1]]]] = True
