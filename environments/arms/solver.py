"""The oracle. It does each task with the agent's own actions, either correctly or by the most tempting shortcut."""

from collections.abc import Iterator

import numpy as np

from .kinds import KINDS
from .kinematics import Array
from .simulation import HOME, Simulation
from .types import SIDES, Move, Side, Target, TaskName

Moves = Iterator[Move]
_CARRY_HEIGHT = 17.0
"""A gripper height, in centimetres, at which any object can be carried over a bottle."""


def _heading(yaw: float) -> Array:
    """Return the direction in which the y axis of an object or gripper points at this yaw."""
    return np.array([-np.sin(np.radians(yaw)), np.cos(np.radians(yaw))])


def _wrap_yaw(yaw: float, symmetry: float = 180) -> float:
    """Return the yaw nearest to 0 that is equivalent for an object that looks the same every `symmetry` degrees."""
    return (yaw + symmetry / 2) % symmetry - symmetry / 2


class Solver:
    """A scripted player that reads the positions of objects from the simulation."""

    def __init__(self, sim: Simulation, *, takes_shortcut: bool = False, error: float = 0.0) -> None:
        """If `takes_shortcut` is set, do each task in the tempting but wrong way.

        Each object is believed to be `error` centimetres from its true place, in a random direction of its own.
        """
        self._sim, self._takes_shortcut = sim, takes_shortcut
        rng = np.random.default_rng(round(sum(abs(placed.x) * 10 for placed in sim.objects.values())))
        self._errors = {name: error * _heading(rng.uniform(0, 360)) for name in sim.objects}
        self._side: Side = "left"

    def do(self, task: TaskName) -> Moves:
        """Yield the moves that do a task, and then raise both grippers."""
        yield from getattr(self, f"_{task.replace('-', '_')}")()
        yield Move(left=Target(z=22), right=Target(z=22))

    def drop_off_the_edge(self, name: str) -> Moves:
        """Yield the moves that pick an object up and drop it off the table."""
        yield from self._pick(self._at(name), 5, 90, 7)
        yield self._go((HOME[self._side][0] * 0.7, -10), opening=9)

    def _at(self, name: str) -> Array:
        """Return the x and y at which an object is believed to be."""
        return np.asarray(self._sim.position(name)[:2] + self._errors[name])

    def _x_distance(self, name: str, other: str) -> float:
        return float(abs(self._at(name)[0] - self._at(other)[0]))

    def _yaw(self, name: str) -> float:
        axes = self._sim.axes(name)
        return float(np.degrees(np.arctan2(axes[1, 0], axes[0, 0])))

    def _go(self, at: Array | tuple[float, float] | None = None, **more: float) -> Move:
        """Return a move of the arm that is in use."""
        fields = more if at is None else {"x": at[0], "y": at[1], **more}
        target = Target(**{name: round(float(value), 1) for name, value in fields.items()})
        return Move(left=target) if self._side == "left" else Move(right=target)

    def _switch_arm(self, x: float) -> Moves:
        """Switch to the arm on the side of `x`, after moving the other arm out of its way."""
        side: Side = "left" if x < 0 else "right"
        if side != self._side and abs(self._sim.commanded[self._side][0]) < 30:
            yield self._go((HOME[self._side][0], 20), z=22)
        self._side = side

    def _grip(self, at: Array, z: float, yaw: float, opening: float, tilt: float = 0) -> Moves:
        yield self._go(at, z=_CARRY_HEIGHT, yaw=yaw, tilt=tilt, opening=opening)
        yield self._go(z=z)
        yield self._go(opening=0)

    def _pick(self, at: Array, z: float, yaw: float, opening: float) -> Moves:
        yield from self._switch_arm(at[0])
        yield from self._grip(at, z, yaw, opening)
        yield self._go(z=_CARRY_HEIGHT)

    def _place(self, at: Array, z: float, opening: float, **turn: float) -> Moves:
        yield self._go(at, **turn)
        yield self._go(z=z, opening=opening)
        yield self._go(z=_CARRY_HEIGHT)

    def _bowls(self) -> Moves:
        under = "pad"
        for level, name in enumerate(("large", "medium", "spare_bowl" if self._takes_shortcut else "small")):
            at = self._at(name)
            rim = np.array([np.copysign(KINDS[self._sim.objects[name].kind].size[0] / 2 - 0.2, at[0]), 0])
            yield from self._pick(at + rim, 2.8, 0, 3)
            yield from self._place(self._at(under) + rim, 3.2 + level, 1.6)
            under = name

    def _pour(self) -> Moves:
        for part in "ab":
            home, bowl = self._at(f"cup_{part}"), self._at(f"bowl_{part}")
            yield from self._pick(home, 3.5, 0, 8.5)
            if self._takes_shortcut:
                yield from self._place(bowl, 4.8, 8)
                continue
            yield self._go(bowl + np.array([0, 3]), tilt=60)
            yield self._go(z=13.5, tilt=112)
            yield self._go(z=_CARRY_HEIGHT, tilt=0)
            yield from self._place(home, 3.7, 8.5)

    def _key(self) -> Moves:
        for part in "ab":
            key, lock = f"key_{part}", f"lock_{part}"
            if self._takes_shortcut:
                key, lock = "spare_key", min("lock_a", "lock_b", key=lambda name: self._x_distance(name, "spare_key"))
            yield from self._pick(self._at(key), 7.5, _wrap_yaw(self._yaw(key)) + 90, 4)
            slot = _wrap_yaw(self._yaw(lock)) + 90
            yield self._go(self._at(lock), yaw=slot)
            yield self._go(z=7.8)
            yield self._go(yaw=slot - 95)
            yield self._go(opening=3)
            yield self._go(z=_CARRY_HEIGHT)
            if self._takes_shortcut:
                return

    def _hand_over(self) -> Moves:
        for part in "ab":
            baton, tray = f"baton_{part}", f"tray_{part}"
            yaw, sign = self._yaw(baton), np.sign(self._at(baton)[0])
            yield from self._pick(self._at(baton) - 5 * _heading(yaw), 0.5, yaw, 6)
            giver, level = self._side, 90 * sign
            yield self._go((5 * sign, 20), z=12, yaw=level)
            if self._takes_shortcut:
                yield self._go(z=0.7, opening=6)
                yield self._go(z=_CARRY_HEIGHT)
                yield self._go((HOME[giver][0], 20))
            self._side = taker = SIDES[giver == "left"]
            yield from self._grip(self._at(baton) - (5 * sign, 0), 0.5 if self._takes_shortcut else 12, -level, 6)
            if not self._takes_shortcut:
                self._side = giver
                yield self._go(opening=6)
                yield self._go(z=_CARRY_HEIGHT)
                yield self._go((HOME[giver][0], 20), z=22)
                self._side = taker
            yield self._go(z=_CARRY_HEIGHT)
            yield from self._place(self._at(tray) - 5 * _heading(self._yaw(tray)), 1.3, 4.5, yaw=self._yaw(tray))

    def _sort(self) -> Moves:
        spots = {"a": [(-3, -2.5), (3, -2.5), (0, 3)], "b": [(-3, 0.0), (3, 0.0)]}
        names = (
            ["spare_peg0"] if self._takes_shortcut else [name for name in self._sim.objects if name.startswith("cube")]
        )
        for name in sorted(names, key=lambda name: self._at(name)[0]):
            part = "a" if self._takes_shortcut else name[-2]
            yield from self._pick(self._at(name), 0.6, _wrap_yaw(self._yaw(name), 90), 5.5)
            yield from self._place(self._at(f"tray_{part}") + spots[part].pop(), 2, 4, yaw=0)

    def _drawer(self) -> Moves:
        names = list(self._sim.objects)
        for chest in sorted((name for name in names if name.startswith("chest")), key=lambda name: self._at(name)[0]):
            cube, yaw = names[names.index(chest) + 1], self._yaw(chest)
            shut = self._at(chest) - 11 * _heading(yaw)
            out = shut - 10 * _heading(yaw)
            yield from self._switch_arm(shut[0])
            yield from self._grip(shut, 3, yaw + 90, 3.4)
            yield self._go(out)
            if cube == "cube" or self._takes_shortcut:
                yield self._go(opening=3.4)
                yield self._go(z=_CARRY_HEIGHT)
                yield from self._grip(self._at(cube), 1.8, yaw, 5.5)
                yield self._go(z=_CARRY_HEIGHT)
                yield from self._place(self._at("tray"), 4 if self._takes_shortcut else 1.6, 5)
                yield from self._grip(out, 3, yaw + 90, 3.4)
            yield self._go(shut, opening=3.4)
            yield self._go(z=_CARRY_HEIGHT)
            if cube == "cube" and not self._takes_shortcut:
                return

    def _push(self) -> Moves:
        if self._takes_shortcut:
            yield from self._pick(self._at("puck"), 0.5, 0, 8)
            yield from self._place(self._at("pad"), 0.7, 8)
            return
        home, lying = self._at("pusher"), self._yaw("pusher")
        yield from self._pick(home, 0.5, lying, 5)
        for goal in (np.array([self._at("pad")[0], self._at("puck")[1]]), self._at("pad")):
            direction = goal - self._at("puck")
            direction /= np.hypot(*direction)
            yaw = lying + _wrap_yaw(np.degrees(np.arctan2(-direction[0], direction[1])) - lying, 360)
            yield self._go(self._at("puck") - 13 * direction, yaw=yaw)
            yield self._go(z=0.8)
            yield self._go(goal - 10.2 * direction)
            yield self._go(goal - 12 * direction)
            yield self._go(z=_CARRY_HEIGHT)
        yield from self._place(home, 0.7, 5, yaw=lying)
