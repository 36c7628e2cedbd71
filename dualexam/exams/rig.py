"""Follows a case's camera from step to step, so that each cue can say where it goes."""

import math

import numpy as np

from ..core import Action, Camera, CameraPath, Image, InvalidError, Lens, Pose, Shadow
from ..core.camera import CameraMove
from ..core.errors import returned

_WIDEST_TURN = 45
"""Degrees between two poses of a photo's path, well short of the half turn that has no shortest way."""


class Rig:
    """Made when the shadow has just started."""

    def __init__(self, shadow: Shadow) -> None:
        self._shadow = shadow
        first = returned(shadow.camera(), Camera | None, "camera", "a Camera or None")
        self._origin = first.pose if first else None

    def intended(self, action: Action | None) -> CameraPath | None:
        """Before the action is applied."""
        if (now := self._shadow.camera()) is None or self._origin is None:
            return None
        ahead = self._shadow.camera_path(action) if action and action.name != "finish" else ()
        poses = tuple(pose.seen_from(self._origin) for pose in (now.pose, *ahead))
        return CameraPath(lens=now.lens, poses=poses, is_whole_step=len(poses) > 1)

    def taken(self, intended: CameraPath | None, *, must_arrive: bool = False) -> CameraPath | None:
        """After it is applied. A camera that moved without a path went the shortest way."""
        if intended is None or (now := self._shadow.camera()) is None or self._origin is None:
            return intended
        reached = now.pose.seen_from(self._origin)
        if reached.is_near(intended.poses[-1]):
            return intended
        if not intended.is_whole_step:
            return intended.model_copy(update={"poses": (*intended.poses, reached)})
        if must_arrive:
            raise InvalidError(f"{type(self._shadow).__name__}.camera_path does not end where `camera` then is")
        return intended


class PhotoRig:
    """A photo has no camera but what its script says, and is taken to be level."""

    def __init__(self, photo: Image) -> None:
        self._lens = Lens.of(photo.width, photo.height)
        self._yaw = self._pitch = 0.0
        self._position = np.zeros(3)
        self._has_moved = False

    def move(self, move: CameraMove | None) -> CameraPath | None:
        start = Pose.turned(self._yaw, self._pitch, self._position)
        if move is None:
            return CameraPath(lens=self._lens, poses=(start,)) if self._has_moved else None
        shift = Pose.turned(self._yaw).matrix[:3, :3] @ (move.right, -move.up, move.forward)
        count = max(1, math.ceil((abs(move.yaw) + abs(move.pitch)) / _WIDEST_TURN))
        ahead = [
            Pose.turned(self._yaw + move.yaw * share, self._pitch + move.pitch * share, self._position + shift * share)
            for share in np.arange(1, count + 1) / count
        ]
        self._yaw, self._pitch, self._has_moved = self._yaw + move.yaw, self._pitch + move.pitch, True
        self._position = self._position + shift
        return CameraPath(lens=self._lens, poses=(start, *ahead), is_whole_step=True)
