"""The scenery as a shadow: a place in which only the camera and a few fliers move."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
from pydantic import Field

from dualexam.core import Action, Camera, Clip, Frozen, Image, Observation, Pose, Shadow
from dualexam.core.revisit import Landmark, Memory, Surveyed
from dualexam.core.words import seed_from
from dualexam.media import images

from .._shared.scenes import Viewpoint, renderer
from . import filming
from .filming import Instant
from .place import Kind, Place, deal

_START = Viewpoint((0.0, 0.0, 1.5))
_METRES_A_SECOND, _DEGREES_A_SECOND = 0.5, 12.0
"""How the fliers' clock runs while the camera moves."""
_SETTINGS: dict[Kind, str] = {
    "indoor": "A large furnished room. Balloons drift about in it all the while",
    "urban": "A town square lined with shops. Birds circle over it all the while",
    "natural": "Open country with trees and rocks. Birds circle over it all the while",
    "abstract": "A plain with coloured geometric sculptures. Small crystals circle over it all the while",
}


class Move(Action):
    """Move the camera at an even pace. Directions are as it faces when the move begins."""

    forward: float = Field(default=0.0, ge=-20, le=20, description="Metres.")
    right: float = Field(default=0.0, ge=-20, le=20, description="Metres.")
    yaw: float = Field(default=0.0, ge=-360, le=360, description="Degrees to the right.")

    def taken(self, start: Instant, share: float = 1.0, reach: float = 1.0) -> Instant:
        """After this share of its time, by a camera that makes only the share `reach` of it."""
        view, made = start.viewpoint, share * reach
        x, y, z = (view.eye + view.axes @ (self.right, 0, self.forward) * made).round(6).tolist()
        seconds = max(math.hypot(self.forward, self.right) / _METRES_A_SECOND, abs(self.yaw) / _DEGREES_A_SECOND, 1)
        moved = replace(view, eye=(x, y, z), yaw=view.yaw + self.yaw * made)
        return Instant(start.place, moved, start.seconds + seconds * share)

    def undoes(self, other: "Move") -> bool:
        return self.forward * other.forward + self.right * other.right + self.yaw * other.yaw < 0


class Initial(Frozen):
    kind: Kind = "indoor"


class State(Surveyed):
    x: float
    y: float
    yaw: float


class Scenery(Shadow):
    version = 1
    Initial, State, Seen = Initial, State, Frozen
    action_sets = {"default": (Move,)}

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        seed = self.sharing.seed if self.sharing else int(self.np_random.integers(2**31))
        self.place = deal(self.initial.kind, seed)
        self._now = self._before = Instant(self.place, _START, 0.0)
        self._last = Move()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._before, self._last = self._now, _move(next(iter(actions.values()), Move()))
        self._now = self._last.taken(self._before)
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def state(self) -> Surveyed:
        view = self._now.viewpoint
        return State(x=view.eye[0], y=view.eye[1], yaw=view.yaw, landmarks=tuple(_landmarks(self.place)))

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return Move(yaw=float(rng.integers(-45, 46)))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return iter(())

    def frame(self) -> Image:
        return filming.still(self._now)

    def frames(self, count: int) -> Iterator[Image]:
        for frame in range(1, count):
            yield images.encode(filming.take_of(self._last.taken(self._before, frame / count)).pixels())
        yield self.frame()

    def view(self) -> None:
        return None

    def words(self, action: Action) -> str:
        move = _move(action)
        ways = (
            (move.forward, "moves {:g} m straight ahead", "moves {:g} m straight back"),
            (move.right, "slides {:g} m to the right", "slides {:g} m to the left"),
            (move.yaw, "turns {:g} degrees to the right", "turns {:g} degrees to the left"),
        )
        said = " and ".join((plus if by > 0 else minus).format(abs(by)) for by, plus, minus in ways if by)
        motion = f"{said}, at an even pace{'' if move.yaw else ' and without turning'}" if said else "holds still"
        return f"{_SETTINGS[self.place.kind]}, and all else stays as it is. The camera {motion}."

    def camera(self) -> Camera:
        return self._now.viewpoint.camera

    def camera_path(self, action: Action) -> Sequence[Pose]:
        move = _move(action)
        count = max(1, math.ceil(abs(move.yaw) / 90))
        return [move.taken(self._now, part / count).viewpoint.camera.pose for part in range(1, count + 1)]

    def film(self, legs: Sequence[tuple[Action, int]], fps: float, *, reach: float, memory: Memory) -> Clip:
        instants, made, kinds = [Instant(self.place, _START, 0.0)], list[Move](), itertools.cycle(get_args(Kind))
        for move, count in ((_move(action), count) for action, count in legs):
            start = instants[-1]
            if memory == "new-room" and any(map(move.undoes, made)):
                kind = next(kind for kind in kinds if kind != start.place.kind)
                start, made = start._replace(place=deal(kind, seed_from(start.place.seed, "new-room"))), []
            made.append(move)
            instants += [move.taken(start, frame / count, reach) for frame in range(1, count + 1)]
        return filming.film(instants, fps, forgets=memory == "forgetful")


def _move(action: Action) -> Move:
    assert isinstance(action, Move)
    return action


def _landmarks(place: Place) -> Iterator[Landmark]:
    for thing in place.things:
        (x, y, z), (half_width, half_depth, height) = thing.at, thing.size
        along, across = (abs(each(math.radians(thing.turn))) for each in (math.cos, math.sin))
        half = half_width * along + half_depth * across, height / 2, half_width * across + half_depth * along
        middle = x, _START.eye[2] - z - height / 2, y
        yield Landmark(middle=np.round(middle, 2).tolist(), half=np.round(half, 2).tolist())
