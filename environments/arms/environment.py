"""The two arms as an environment."""

from collections.abc import Iterator, Mapping

import numpy as np

from dualexam.core import PLAYER, Action, Environment, Observation, Text

from .._shared.briefing import rules_beside
from .._shared.scenes import one_of, renderer
from . import cameras, facts, types
from .dealing import deal
from .kinds import KINDS
from .kinematics import FURTHEST, NEAREST
from .operator import Operator
from .rig import Rig
from .types import SIDES, Move, Target, Wait

_LEAST_PIXELS = 250
_FALLEN = -5
"""A thing so low has left the table, which ends the episode."""


class Arms(Environment):
    version = 1
    caches = True
    replay = "same_machine"
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Move, Wait)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        self._job = deal(self.initial.task, self.np_random)
        self.rig = Rig(self._job.pieces)
        self._state = facts.read(self.rig, self._job.bystanders, None)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self.rig.blocked = []
        match actions.get(PLAYER):
            case Move(left=None, right=None):
                refusal = "give a target for `left`, for `right` or for both."
            case Move() as move:
                refusal = self.rig.move({side: target for side in SIDES if (target := getattr(move, side))})
            case Wait():
                refusal = self.rig.wait()
            case _:
                return {}
        if refusal:
            return {PLAYER: refusal}
        self._state = facts.read(self.rig, self._job.bystanders, self._state)
        self.terminated = any(thing.z < _FALLEN for thing in self._state.things.values())
        return {}

    def observe(self, seat: str) -> Observation:
        lines = [
            f"The {side} gripper is at x {at.x}, y {at.y}, z {at.z}, yaw {round(at.yaw)}, tilt {round(at.tilt)}, "
            f"opening {at.opening}."
            for side, at in self._state.grippers.items()
        ]
        lines += [f"The {side} arm was blocked, and stopped short." for side in self.rig.blocked]
        views = {"head": cameras.HEAD} | {f"{side} wrist": cameras.on_wrist(self.rig, side) for side in SIDES}
        return Text(text="\n".join(lines)), *(cameras.take(self.rig, at, name).photo() for name, at in views.items())

    def state(self) -> types.State:
        return self._state

    def rules(self, seat: str) -> str:
        present = {piece.kind for piece in self._job.pieces}
        things = "\n".join(f"- {name}: {kind.description}" for name, kind in KINDS.items() if name in present)
        return rules_beside(__file__, things=things, job=self._job.words, nearest=NEAREST, furthest=FURTHEST)

    def unfair(self) -> list[str]:
        visible = cameras.take(self.rig, cameras.HEAD).visible()
        return [
            f"the {piece.colour} {piece.kind} shows in {pixels} pixels of the head camera's picture"
            for piece in self._job.pieces
            if not piece.hidden
            and (pixels := visible[piece.name].pixels if piece.name in visible else 0) < _LEAST_PIXELS
        ]

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """One gripper goes somewhere near, and opens or grips."""
        side = one_of(SIDES, rng)
        near = (
            self.rig.aims[side][:4] + rng.uniform(-1, 1, 4) * (10, 10, 8, 30) - (self.rig.aims[side][0] / 15, 0, 1, 0)
        )
        x, y, z, yaw = np.clip(near, (-36, 0, 0.5, -180), (36, 40, 24, 180)).round(1).tolist()
        target = Target(x=x, y=y, z=z, yaw=yaw, opening=one_of((0.0, 6.0), rng))
        return Move(left=target) if side == "left" else Move(right=target)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return Operator(self.rig).do(self.initial.task)

    def play_unsure(self, seat: str) -> Iterator[Action]:
        """The oracle, wrong by 5 mm about where each thing is, and never correcting for it."""
        return Operator(self.rig, error=0.5).do(self.initial.task)

    def play_shortcut(self, seat: str) -> Iterator[Action]:
        """A look-alike for the right thing, the cup left in the bowl, the baton put down, the puck picked up."""
        return Operator(self.rig, hasty=True).do(self.initial.task)

    def play_careless(self, seat: str) -> Iterator[Action]:
        return Operator(self.rig).drop_off_the_edge("spare_bottle")
