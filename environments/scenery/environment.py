"""The scenery as an environment: a place in which only the camera and a few flying objects move."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

import numpy as np

from dualexam.core import Action, Camera, Clip, Frozen, Image, Observation, Pose, Shadow
from dualexam.core.base import seed_from
from dualexam.core.environment import Landmark, Memory, Surveyed
from dualexam.media import images

from .._shared.scenes import Viewpoint, renderer
from . import rendering
from .generation import GeneratedPlace, PlaceKind, generate_place
from .rendering import Instant
from .types import Initial, Move, State

_START = Viewpoint((0.0, 0.0, 1.5))
_SETTINGS: dict[PlaceKind, str] = {
    "indoor": "A large furnished room. Balloons drift about in it all the while",
    "urban": "A town square lined with shops. Birds circle over it all the while",
    "natural": "Open country with trees and rocks. Birds circle over it all the while",
    "abstract": "A plain with coloured geometric sculptures. Small crystals circle over it all the while",
}


class Scenery(Shadow):
    """A generated place through which a camera moves, to test whether a world model remembers what it has shown."""

    version = 1
    Initial, State, Seen = Initial, State, Frozen
    action_sets = {"default": (Move,)}

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        seed = self.sharing.seed if self.sharing else int(self.np_random.integers(2**31))
        self.place = generate_place(self.initial.kind, seed)
        self._now = self._before = Instant(self.place, _START, 0.0)
        self._last = Move()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._before, self._last = self._now, _move(next(iter(actions.values()), Move()))
        self._now = self._last.advance(self._before)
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
        return rendering.still(self._now)

    def frames(self, count: int) -> Iterator[Image]:
        for frame in range(1, count):
            yield images.encode(rendering.snapshot_of(self._last.advance(self._before, frame / count)).pixels())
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
        return [move.advance(self._now, part / count).viewpoint.camera.pose for part in range(1, count + 1)]

    def film(self, legs: Sequence[tuple[Action, int]], fps: float, *, reach: float, memory: Memory) -> Clip:
        """Render a whole path as one clip. Each leg is a move and its number of frames.

        The camera makes the fraction `reach` of each move. `memory` chooses whether the place stays the same, drifts,
        or is replaced when the camera turns back.
        """
        instants, made, kinds = [Instant(self.place, _START, 0.0)], list[Move](), itertools.cycle(get_args(PlaceKind))
        for move, count in ((_move(action), count) for action, count in legs):
            start = instants[-1]
            if memory == "new-room" and any(map(move.undoes, made)):
                kind = next(kind for kind in kinds if kind != start.place.kind)
                start, made = start._replace(place=generate_place(kind, seed_from(start.place.seed, "new-room"))), []
            made.append(move)
            instants += [move.advance(start, frame / count, reach) for frame in range(1, count + 1)]
        return rendering.film(instants, fps, forgets=memory == "forgetful")


def _move(action: Action) -> Move:
    assert isinstance(action, Move)
    return action


def _landmarks(place: GeneratedPlace) -> Iterator[Landmark]:
    """Yield the bounding box of each object, in the frame of the first camera."""
    for thing in place.things:
        (x, y, z), (half_width, half_depth, height) = thing.at, thing.size
        along, across = (abs(each(math.radians(thing.turn))) for each in (math.cos, math.sin))
        half = half_width * along + half_depth * across, height / 2, half_width * across + half_depth * along
        middle = x, _START.eye[2] - z - height / 2, y
        yield Landmark(middle=np.round(middle, 2).tolist(), half=np.round(half, 2).tolist())
