"""The environment in which one arm does jobs that leave little room for error."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from dualexam.core import PLAYER, Action, Environment, Observation, Text

from .._shared.briefing import rules_beside
from .._shared.scenes import one_of, renderer
from ..arms.kinematics import MAX_REACH, MIN_REACH
from ..arms.measurement import measure_state
from ..arms.types import Target
from . import balance, insertion, passages, rendering, types
from .simulation import AlarmedSimulation
from .task import MIDDLE, Task, move, to
from .types import Move

TASKS: dict[types.TaskName, type[Task]] = {
    "sorter": insertion.Sorter,
    "packing": insertion.Packing,
    "sockets": insertion.Sockets,
    "hidden-weight": balance.HiddenWeight,
    "perch": balance.Perch,
    "overhang": balance.Overhang,
    "unload": balance.Unload,
    "wire": passages.Wire,
    "gates": passages.Gates,
    "slalom": passages.Slalom,
    "thicket": passages.Thicket,
}
_JOBS: dict[str, str] = YAML(typ="safe").load(Path(__file__).with_name("jobs.yaml"))
_MIN_PIXELS = 60
"""The number of pixels that each object must cover in one of the first pictures for a case to be fair."""
_MIN_TOLERANCE = 0.08
"""The least fair tolerance, in centimetres. It is two pixels of the wrist camera, for a thing at the fingertips."""
_GLANCE = 2.0
"""The error in centimetres of a place that is only glanced at. Difficulty counts the bits of precision beyond it."""
_FALLEN_HEIGHT = -5
"""The height in centimetres below which an object has fallen off the table. That ends the episode."""


class Dexterity(Environment):
    """The left arm of `arms`, with generated jobs of insertion, balance and clearance."""

    version = 1
    caches = True
    replay = "same_machine"
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Move,)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        self.task = TASKS[self.initial.task](self.initial, self.np_random)
        self.sim = AlarmedSimulation(list(self.task.objects.values()), self.task.bans, has_stack=self.task.HAS_STACK)
        self._news = ""
        self._state = self._measure(None)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._news, action = "", actions.get(PLAYER)
        if not isinstance(action, Move):
            return {}
        for number, target in enumerate(action.path, 1):
            if refusal := self.sim.move({"left": target}):
                reason = refusal.removesuffix(" Neither arm moved.")
                if number == 1 and not self.sim.alarm:
                    return {PLAYER: reason}
                self._news = f"The arm stopped after waypoint {number - 1}, since the next was refused: {reason}"
            elif self.sim.blocked:
                self._news = f"The arm was blocked on its way to waypoint {number}, and stopped short."
            if self._news or self.sim.alarm:
                break
        self._state = self._measure(self._state)
        self.terminated = self.sim.alarm or any(thing.z < _FALLEN_HEIGHT for thing in self._state.things.values())
        return {}

    def _measure(self, before: types.State | None) -> types.State:
        spares = [name for name in self.task.objects if name.startswith("spare")]
        return types.State(
            **dict(measure_state(self.sim, spares, before)),
            pieces=[piece.name for piece in self.task.pieces],
            turned={piece.name: round(self.sim.turned(piece.name), 1) for piece in self.task.pieces},
            alarm=self.sim.alarm,
            beyond=self.task.beyond(self.sim),
        )

    def observe(self, seat: str) -> Observation:
        x, y, z, yaw, tilt, opening = (self.sim.pose("left").round(2) + 0.0).tolist()
        pose = f"The gripper is at x {x}, y {y}, z {z}, yaw {yaw:z.1f}, tilt {tilt:z.1f}, opening {opening}."
        lines = [pose, "The alarm has rung." if self.sim.alarm else self._news]
        return Text(text="\n".join(lines).strip()), *(each.photo() for each in rendering.snapshots(self.sim))

    def state(self) -> types.State:
        return self._state

    def rules(self, seat: str) -> str:
        things = _JOBS[self.initial.task].format(margin=f"{self.initial.margin:g}", **self.task.told)
        return rules_beside(__file__, things=things, nearest=MIN_REACH, furthest=MAX_REACH, most=types.MAX_WAYPOINTS)

    def unfair(self) -> list[str]:
        views = [each.visible() for each in rendering.snapshots(self.sim)]
        reasons = [
            f"{name} shows in at most {pixels} pixels of a picture"
            for name in self.task.objects
            if name != "post"  # The board hides its post, and has a mark right above it.
            and (pixels := max(view[name].pixels if name in view else 0 for view in views)) < _MIN_PIXELS
        ]
        if (least := min(self.task.tolerances)) < _MIN_TOLERANCE - 1e-9:
            reasons.append(f"a tolerance of {least:.2f} cm is under two pixels of the wrist camera")
        if self._state.speed >= 1 or any(thing.moved > 0.1 for thing in self._state.things.values()):
            reasons.append("the scene does not start at rest")
        return reasons

    def difficulty(self) -> float:
        """Return the bits that the solver's plan needs: Fitts's index for each tolerance, and its discrete choices."""
        return sum(math.log2(1 + _GLANCE / tolerance) for tolerance in self.task.tolerances) + self.task.choice_bits

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Move the gripper to a random place nearby, and open or close it."""
        x, y, z, yaw = self.sim.commanded["left"][:4] + rng.uniform(-1, 1, 4) * (8, 8, 6, 30)
        at = np.clip((x, y), MIDDLE - 16, MIDDLE + 16)
        return move(to(at, z=np.clip(z - 2, 0.5, 24), yaw=np.clip(yaw, -180, 180), opening=one_of((0.0, 4.0), rng)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return self.task.solve(self.sim)

    def play_shortcut(self, seat: str) -> Iterator[Action]:
        """Take the task's tempting shortcut, such as balancing a thing by its middle."""
        return self.task.cut_corners(self.sim)

    def play_unsure(self, seat: str) -> Iterator[Action]:
        """Play like the oracle, but misjudge each place by about 2 mm and each yaw by about 2 degrees."""
        rng = np.random.default_rng(round(sum(abs(placed.x) * 10 for placed in self.task.objects.values())))
        for action in self.task.solve(self.sim):
            yield move(*(_misjudged(target, rng) for target in action.path))


def _misjudged(target: Target, rng: np.random.Generator) -> Target:
    """Return a waypoint with normal errors in those of x, y and yaw that it gives."""
    given, errors = target.model_dump(exclude_none=True), {"x": 0.15, "y": 0.15, "yaw": 2.0}
    return to(**{name: value + rng.normal(0, errors.get(name, 0)) for name, value in given.items()})
