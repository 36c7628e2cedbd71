"""The physics. Commands set the servos' targets; nothing else is ever written to the simulation."""

import copy
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from pydantic import JsonValue

from .kinds import KINDS, Piece
from .kinematics import BASES, FOR_TEMPLATE, JOINTS, Array, OutOfReachError, joints_for
from .types import SIDES, Side, Target

HOME: dict[Side, tuple[float, ...]] = {"left": (-34, 20, 22, 0, 0, 9), "right": (34, 20, 22, 0, 0, 9)}
STILL = 1.0
"""Centimetres a second."""
_RATES = np.array([35, 120, 70, 25])
"""The mean speed of travel, yaw, tilt and opening. The peak is half as much again."""
_EASING, _PAUSE, _LONGEST_SETTLING = 0.25, 0.1, 1.0
_LEAD = 0.04
"""The servos' damping over their stiffness: aiming so many seconds ahead cancels their lag."""
_MOST_ASTRAY = 0.008
"""An arm that is pushed so many metres off its path stops, which bounds the force that it puts on anything."""
_DEEPEST = 0.003
"""Under a hard blow a thin thing can jump into another, and stay wedged further in than so many metres."""
_WATCH_EVERY = 4


def template_data(pieces: Sequence[Piece], drawn: bool) -> JsonValue:
    things = [piece.for_template for piece in pieces]
    data: dict[str, Any] = {"things": things, "drawn": drawn, "arm": FOR_TEMPLATE, "bases": BASES}
    return data


@lru_cache(maxsize=32)
def _model(described: str) -> Any:
    """Never changed once made, so episodes share it."""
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


class Rig:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        import mujoco

        self._mujoco, self.pieces = mujoco, {piece.name: piece for piece in pieces}
        self.model = model = _model(json.dumps(template_data(pieces, drawn=False)))
        self.data = data = mujoco.MjData(model)
        self.aims = {side: np.array(HOME[side], float) for side in SIDES}
        """What each gripper was last told: x, y, z, yaw, tilt and opening."""
        self.blocked: list[Side] = []
        self.touched = np.zeros(model.nbody, bool)
        """By root body: whether an arm has ever touched it."""
        self._roots = model.body_rootid[model.geom_bodyid]
        self._is_arm = np.isin(self._roots, [model.body(side).id for side in SIDES])
        self._servos = {side: slice(at * len(JOINTS), (at + 1) * len(JOINTS)) for at, side in enumerate(SIDES)}
        for side, servos in self._servos.items():
            data.qpos[servos] = data.ctrl[servos] = joints_for(side, self.aims[side][None])[0]
        for piece in pieces:
            body, half = model.body(piece.name), np.radians(piece.yaw) / 2
            at, turn = np.divide((piece.x, piece.y, piece.z), 100), (np.cos(half), 0, 0, np.sin(half))
            if KINDS[piece.kind].grams:
                data.joint(body.jntadr[0]).qpos = (*at, *turn)
            else:
                data.mocap_pos[body.mocapid[0]], data.mocap_quat[body.mocapid[0]] = at, turn
        self._hold(_PAUSE)
        self._settle()

    def position(self, name: str) -> Array:
        return np.asarray(self.data.body(name).xpos * 100)

    def axes(self, name: str) -> Array:
        return np.asarray(self.data.body(name).xmat.reshape(3, 3))

    def pose(self, side: Side) -> Array:
        """As measured, in the order of `aims`."""
        waist, _, _, _, yaw, tilt, *fingers = self.data.qpos[self._servos[side]]
        turned = BASES[side][2] + np.degrees(waist + yaw)
        return np.array([*self.data.site(side).xpos * 100, turned, np.degrees(tilt), max(0, sum(fingers) * 100)])

    def travel(self, name: str) -> float:
        joint = KINDS[self.pieces[name].kind].joint
        return float(self.data.joint(name).qpos[0] * (100 if joint == "slide" else 180 / np.pi)) if joint else 0.0

    def speed(self) -> float:
        fastest = 0.0
        for name, piece in self.pieces.items():
            kind = KINDS[piece.kind]
            if kind.grams:
                moving = self.data.joint(self.model.body(name).jntadr[0]).qvel
                fastest = max(
                    fastest, 100 * np.hypot.reduce(moving[:3]) + np.hypot.reduce(moving[3:]) * kind.size[0] / 2
                )
            elif kind.joint:
                fastest = max(fastest, abs(self.data.joint(name).qvel[0]) * (100 if kind.joint == "slide" else 3))
        return float(fastest)

    def wait(self) -> str:
        return self._run([self._path(self.aims, self.aims, 1.0)])

    def move(self, targets: Mapping[Side, Target]) -> str:
        """Gives the reason if it is refused, in which case nothing has changed."""
        arrived = {side: aim.copy() for side, aim in self.aims.items()}
        for side, target in targets.items():
            for at, value in enumerate(target.model_dump().values()):
                arrived[side][at] = arrived[side][at] if value is None else value
        openings = {side: aim[5] for side, aim in arrived.items()}
        for side, aim in arrived.items():
            aim[5] = self.aims[side][5]
        change = np.abs([arrived[side] - self.aims[side] for side in SIDES])
        seconds = (np.column_stack([np.linalg.norm(change[:, :3], axis=1), change[:, 3:]]) / _RATES).max()
        try:
            paths = [self._path(self.aims, arrived, seconds + _EASING)] if seconds else []
        except OutOfReachError as error:
            return f"{error}. Neither arm moved."
        return self._run(paths, openings)

    def _path(self, start: Mapping[Side, Array], end: Mapping[Side, Array], seconds: float) -> dict[Side, Array]:
        """For each arm, a row for each tick: the pose, and then the servos' targets."""
        tick = self.model.opt.timestep
        share = np.linspace(0, 1, _WATCH_EVERY * int(np.ceil(seconds / tick / _WATCH_EVERY)))[:, None]
        path = {}
        for side in SIDES:
            poses = start[side] + (end[side] - start[side]) * share**2 * (3 - 2 * share)
            try:
                joints = joints_for(side, poses)
            except OutOfReachError as error:
                raise OutOfReachError(f"the {side} arm cannot go there: {error}") from None
            joints[:-1] += np.diff(joints, axis=0) * _LEAD / tick
            path[side] = np.hstack([poses, joints])
        return path

    def _run(self, paths: Sequence[dict[Side, Array]], openings: Mapping[Side, float] | None = None) -> str:
        """A move that wedges something is taken again, and stopped sooner."""
        before = copy.copy(self.data), self.aims, self.touched
        for share in (1, 0.8, 0.6, 0.4, 0.2, 0):
            self.aims, self.touched, self.blocked = copy.deepcopy(before[1]), before[2].copy(), []
            for path in paths:
                self._follow(path, share)
            if openings and any(opening != self.aims[side][5] for side, opening in openings.items()):
                self._work_fingers(openings)
            self._hold(_PAUSE)
            self._settle()
            is_sound = np.isfinite(self.data.qvel).all() and not self.data.warning.number.any()
            if is_sound and self.data.contact.dist.min(initial=0) > -_DEEPEST:
                return ""
            self.data = copy.copy(before[0])
            if not is_sound:
                break
        self.aims, self.touched, self.blocked = *before[1:], []
        return "that would jam the arms. Neither arm moved."

    def _follow(self, path: Mapping[Side, Array], share: float) -> None:
        model, data, step = self.model, self.data, self._mujoco.mj_step
        controls, ctrl = np.hstack([path[side][:, 6:] for side in SIDES]), data.ctrl
        tips = np.stack([path[side][:, :3] for side in SIDES], 1) / 100
        going = [side for side in SIDES if (path[side][0] != path[side][-1]).any()]
        for tick, row in enumerate(controls, 1):
            ctrl[:] = row
            step(model, data)
            if tick % _WATCH_EVERY:
                continue
            self._note_touches()
            astray = ((data.site_xpos - tips[max(0, tick - 3)]) ** 2).sum(1)
            for side, squared in zip(SIDES, astray.tolist(), strict=True):
                is_stopped = squared > _MOST_ASTRAY**2 or tick > share * len(controls)
                if is_stopped and side in going and side not in self.blocked:
                    self.blocked.append(side)
                    joints = slice(self._servos[side].start, self._servos[side].stop - 2)
                    ctrl[joints] = controls[tick:, joints] = data.qpos[joints]
                    self.aims[side][:5] = self.pose(side)[:5]
            if going and len(self.blocked) == len(going):
                return
        for side in going:
            if side not in self.blocked:
                self.aims[side] = path[side][-1, :6].copy()

    def _work_fingers(self, openings: Mapping[Side, float]) -> None:
        """A ramp, so that they do not bat away what they meet."""
        fingers = [at for side in SIDES for at in range(self._servos[side].stop - 2, self._servos[side].stop)]
        start, end = self.data.ctrl[fingers], np.repeat([openings[side] / 200 for side in SIDES], 2)
        seconds = np.abs(end - start).max() * 200 / _RATES[3]
        for row in np.linspace(start, end, 2 + int(seconds / self.model.opt.timestep / _WATCH_EVERY)):
            self.data.ctrl[fingers] = row
            self._hold(0)
        for side, opening in openings.items():
            self.aims[side][5] = opening

    def _hold(self, seconds: float) -> None:
        for _ in range(max(1, round(seconds / self.model.opt.timestep / _WATCH_EVERY))):
            self._mujoco.mj_step(self.model, self.data, _WATCH_EVERY)
            self._note_touches()

    def _settle(self) -> None:
        for _ in range(round(_LONGEST_SETTLING / _PAUSE)):
            if self.speed() < STILL / 2:
                break
            self._hold(_PAUSE)
        self._mujoco.mj_forward(self.model, self.data)

    def _note_touches(self) -> None:
        pairs = self.data.contact.geom
        self.touched[self._roots[pairs[self._is_arm[pairs][:, ::-1]]]] = True
