"""Reads the camera poses that a video was made from, and brings every form of pose file to one convention."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from dualexam.core import CameraPath, InputError, Lens, Pose
from dualexam.media.poses import Array, along

from .pose_arrays import from_npy, from_vipe
from .pose_forms import MOST_POSES, Convention, poses_of
from .pose_text import from_text

_READERS = {".npy": from_npy, ".npz": from_vipe}
_MOST_FILLED = 4
"""Missing frames are filled in while that makes at most this many poses of each one that is written."""


@dataclass(frozen=True)
class PoseFile:
    """The poses of a file, and how they were read."""

    poses: Array
    """The poses at even times, with the shape (F, 4, 4).

    They are camera-to-world in OpenCV's axes, and the first is the identity.
    """
    lens: Lens | None
    form: str
    convention: Convention
    """The convention in which the file was read."""
    seconds: float | None
    """The time from the first pose to the last, if the file gives it in seconds."""
    directions_only: bool
    """Whether the file gives the direction of each move, but not its distance or angle."""


def read_poses(path: Path, convention: Convention | None = None) -> PoseFile:
    """Read a pose file in any of the known forms.

    `convention` overrides the form's own, except for keys and a mouse, which have none. Raises `InputError` if the
    file is missing, too large or malformed, and its subclass `UnknownFormError` if it is in no known form.
    """
    try:
        written = _READERS.get(path.suffix.lower(), from_text)(path)
    except ValueError as problem:
        raise InputError(str(problem), code="bad_poses", file=path) from None
    if convention is None or written.directions_only:
        convention = written.convention
    poses = np.linalg.inv(written.matrices) if convention.endswith("w2c") else written.matrices
    poses = poses * (1, -1, -1, 1) if convention.startswith("opengl") else poses
    poses = _from_first(poses if written.times is None else _evenly_spaced(poses, written.times))
    return PoseFile(poses, written.lens, written.form, convention, written.seconds, written.directions_only)


def extent_of(poses: Array) -> float:
    """Return the farthest that the camera gets from its first position."""
    return float(np.linalg.norm(poses[:, :3, 3] - poses[0, :3, 3], axis=1).max())


def as_path(poses: Array, lens: Lens) -> CameraPath:
    """Return a camera path with the fewest evenly spaced poses from which all the others can be interpolated."""
    steps, extent = len(poses) - 1, extent_of(poses)
    rounded, tolerance = poses.round(6), np.full((4, 4), 1e-3)
    if 0 < extent < 1:  # In a large unit, the whole path could lie within the usual tolerance.
        rounded[:, :3, 3], tolerance[:3, 3] = poses[:, :3, 3], 1e-3 * extent

    def every(stride: int) -> CameraPath:
        return CameraPath(lens=lens, poses=tuple(map(Pose.of, rounded[::stride])))

    for path in (every(stride) for stride in range(steps, 1, -1) if steps % stride == 0):
        if (np.abs(along(path, np.linspace(0, 1, len(poses))) - poses) < tolerance).all():
            return path
    return every(1)


def _evenly_spaced(poses: Array, times: Array) -> Array:
    """Return poses at even times from the first to the last.

    If every gap is a whole number of the usual gap, frames are missing, and each gets a pose. Otherwise the number of
    poses stays the same.
    """
    gaps = np.diff(times)
    multiples = gaps / np.quantile(gaps, 0.5, method="lower")
    whole = np.maximum(multiples.round(), 1)
    is_on_frames = np.abs(multiples - whole).max() < 0.25 and whole.sum() < min(_MOST_FILLED * len(gaps), MOST_POSES)
    even = np.linspace(times[0], times[-1], int(whole.sum()) + 1 if is_on_frames else len(times))
    if len(even) == len(times) and np.abs(even - times).max() < 0.02 * gaps.min():  # The timestamps are only rounded.
        return poses
    positions = np.column_stack([np.interp(even, times, axis) for axis in poses[:, :3, 3].T])
    return poses_of(Slerp(times, Rotation.from_matrix(poses[:, :3, :3]))(even), positions)


def _from_first(poses: Array) -> Array:
    """Return the poses as the first camera sees them. A camera that shifts only by rounding errors stays in place."""
    relative = np.linalg.solve(poses[0], poses)
    if extent_of(poses) < np.clip(1e-5 * np.abs(poses[:, :3, 3]).max(), 1e-6, 1e-4):
        relative[:, :3, 3] = 0
    return relative
