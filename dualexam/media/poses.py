"""The camera of a script, frame by frame, and the input formats of camera-controlled models that are made from it."""

import itertools
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import CameraPath, Cue, Pose

Array = NDArray[Any]
MOUSE_STEP = 0.1
"""The distance that the mouse moves in each frame of a turn."""
_MIN_MOVE = 1e-5
_MIN_DIRECTION_SHARE = np.sin(np.pi / 8)
"""A direction with less than this share of a move presses no key, which leaves eight equal sectors."""


@dataclass(frozen=True)
class Track:
    """The camera's pose and lens in each of F frames. Frame 0 is the frame that the first step starts from."""

    poses: Array
    """The camera-to-world matrices, with shape (F, 4, 4)."""
    lenses: Array
    """The fx, fy, cx and cy of each frame as shares of its size, with shape (F, 4)."""

    @classmethod
    def of(cls, cameras: Sequence[CameraPath], ends: Sequence[int]) -> Self:
        """Build the track of these steps. `ends` holds the index of each step's last frame."""
        counts = [end - start for start, end in itertools.pairwise([0, *ends])]
        moves = (along(camera, np.arange(1, count + 1) / count) for camera, count in zip(cameras, counts, strict=True))
        lenses = np.repeat([camera.lens.pixels(1, 1) for camera in cameras], [counts[0] + 1, *counts[1:]], axis=0)
        return cls(np.concatenate([along(cameras[0], [0.0]), *moves]), lenses)

    def intrinsics(self, width: int, height: int) -> Array:
        """Return the fx, fy, cx and cy of each frame in pixels, with shape (F, 4)."""
        return np.asarray(self.lenses * (width, height, width, height))

    def keys(self) -> tuple[Array, Array]:
        """Return the keyboard and mouse input that leads into each frame. It gives a direction, but no distance.

        The keyboard has shape (F, 4): forward, back, left and right. The mouse has shape (F, 2): up and right.
        """
        moves = np.linalg.solve(self.poses[:-1], self.poses[1:])
        right, _, forward = _directions(moves[:, :3, 3]).T
        pitch, yaw, _ = _directions(turn_axes(moves)).T
        keyboard = np.column_stack([forward > 0, forward < 0, right < 0, right > 0]).astype(float)
        mouse = np.column_stack([pitch, yaw]) * MOUSE_STEP
        return np.concatenate([keyboard[:1], keyboard]), np.concatenate([mouse[:1], mouse])


def along(camera: CameraPath, shares: ArrayLike) -> Array:
    """Return the camera's poses at these shares of the step, each from 0 to 1."""
    at, path = np.asarray(shares, float), np.array([pose.matrix for pose in camera.poses])
    poses = np.repeat(path[:1], len(at), axis=0)
    if len(path) > 1:
        from scipy.spatial.transform import Rotation, Slerp

        times = np.linspace(0, 1, len(path))
        poses[:, :3, :3] = Slerp(times, Rotation.from_matrix(path[:, :3, :3]))(at).as_matrix()
        poses[:, :3, 3] = np.column_stack([np.interp(at, times, axis) for axis in path[:, :3, 3].T])
    return poses


def part_of(camera: CameraPath, index: int, count: int) -> CameraPath:
    """Return part `index` of a step that is split into `count` equal parts, counting from 0.

    Every corner of the path stays a corner.
    """
    if len(camera.poses) == 1:
        return camera
    shares = np.linspace(index / count, (index + 1) / count, len(camera.poses))
    return camera.model_copy(update={"poses": tuple(map(Pose.of, along(camera, shares)))})


def has_keys(camera: CameraPath) -> bool:
    """Return whether keys and a mouse can express a path. They cannot make a camera rise or roll."""
    if len(camera.poses) == 1:
        return True
    path = np.array([pose.matrix for pose in camera.poses])
    moves = np.linalg.solve(path[:-1], path[1:])
    shifts, turns = _directions(moves[:, :3, 3]), _directions(turn_axes(moves))
    rises = (shifts[:, 1] != 0) & ~shifts[:, (0, 2)].any(axis=1)
    return not (rises.any() or ((turns[:, 2] != 0) & ~turns[:, :2].any(axis=1)).any())


def turn_axes(moves: Array) -> Array:
    """Return the axis of each rotation, scaled by twice the sine of its angle."""
    turns: Array = moves[:, (2, 0, 1), (1, 2, 0)] - moves[:, (1, 2, 0), (2, 0, 1)]
    return turns


def _directions(vectors: Array) -> Array:
    least = np.maximum(_MIN_MOVE, _MIN_DIRECTION_SHARE * np.linalg.norm(vectors, axis=1, keepdims=True))
    return np.where(np.abs(vectors) > least, np.sign(vectors), 0.0)


CAMERAS = "_cameras"
"""The folder of an export that holds a tree for each format. No case id starts like this."""
FRAME_MAP = "frames.json"
LEFT_OUT = "unsupported.json"
"""The file in a format's tree that lists the cases which the format cannot express."""
Size = tuple[int, int]


@dataclass(frozen=True)
class Format:
    """The way in which one camera-controlled model takes a script."""

    fps: float
    write: Callable[[Track, Size, Path], None]
    """Writes the model's input files, given the track, the size of the first frame, and a folder."""
    latent: int = 1
    """The number of frames in one latent. The first frame is a latent of its own."""
    block: int = 1
    """The number of latents in one block. The model generates only whole blocks."""
    first_in_block: bool = False
    has_only_keys: bool = False
    """Whether the model takes no prompt and no poses, but only the keys and the mouse that move its camera."""

    def why_unsupported(self, cues: Sequence[Cue]) -> str | None:
        """Return the reason why this format cannot express a script, or None if it can."""
        if not self.has_only_keys:
            return None
        for cue in cues:
            if cue.camera is None or not cue.camera.is_whole_step:
                return f"it takes only keys that move the camera, and step {cue.step} needs words"
            if not has_keys(cue.camera):
                return f"its keys cannot make the camera rise or roll, as step {cue.step} does"
        return None

    def ends(self, seconds: Sequence[float]) -> tuple[int, ...]:
        """Return each step's last frame, which ends a latent. The script is stretched to the nearest allowed length."""
        steps, total, lead = len(seconds), sum(seconds), int(self.first_in_block)
        nearest = round((total * self.fps / self.latent + lead) / self.block)
        latents = max(nearest, math.ceil((steps + lead) / self.block)) * self.block - lead
        ends = [0]
        for step, elapsed in enumerate(itertools.accumulate(seconds), 1):
            ends.append(min(max(round(latents * elapsed / total), ends[-1] + 1), latents - (steps - step)))
        return tuple(end * self.latent for end in ends[1:])


def plain(fps: float) -> Format:
    """Return the format of a model that takes any number of frames."""
    return Format(fps, _write_plain)


def _write_worldplay(track: Track, size: Size, folder: Path) -> None:
    latents = zip(track.poses[::4].round(9).tolist(), track.intrinsics(*size)[::4].tolist(), strict=True)
    poses = {
        str(index): {"extrinsic": pose, "K": [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]}
        for index, (pose, (fx, fy, cx, cy)) in enumerate(latents)
    }
    (folder / "pose.json").write_text(json.dumps(poses) + "\n", encoding="utf-8")


def _write_lingbot(track: Track, size: Size, folder: Path) -> None:
    _save(folder, poses=track.poses, intrinsics=track.intrinsics(832, 480))


def _write_sana(track: Track, size: Size, folder: Path) -> None:
    _save(folder, c2w=track.poses, intrinsics=track.intrinsics(*size))


def _write_matrix_game(track: Track, size: Size, folder: Path) -> None:
    keyboard, mouse = track.keys()
    _save(folder, keyboard=keyboard, mouse=mouse)


FORMATS = {
    "hy-worldplay": Format(24, _write_worldplay, latent=4, block=4, first_in_block=True),
    "lingbot-world": Format(16, _write_lingbot, latent=4),
    "sana-wm": Format(16, _write_sana, latent=8, block=3),
    "matrix-game-2": Format(12, _write_matrix_game, latent=4, block=3, first_in_block=True, has_only_keys=True),
}


def _write_plain(track: Track, size: Size, folder: Path) -> None:
    _save(folder, poses=track.poses, intrinsics=track.intrinsics(*size))
    _write_matrix_game(track, size, folder)


def _save(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        # Round the values, because some models scale the longest step to 1, even if it is only a rounding error.
        np.save(folder / f"{name}.npy", array.round(7).astype(np.float32))
