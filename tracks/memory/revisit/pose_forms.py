"""What all forms of pose file have in common: the poses as they are written, and the checks of their numbers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from dualexam.core import InputError, Lens
from dualexam.core.spec import MAX_STEP_SECONDS
from dualexam.media.poses import Array

from .controls import FPS

Convention = Literal["opencv-c2w", "opencv-w2c", "opengl-c2w", "opengl-w2c"]
FORMS = (
    'JSON as {"0": {"extrinsic": 4 × 4, "K": 3 × 3}, "1": ...} or as a list of matrices; '
    ".npy of the shape (frames, 4, 4) or (frames, 3, 4); RealEstate10K or CameraCtrl text; TUM text; "
    "COLMAP's images.txt; nerfstudio's transforms.json; ViPE's .npz; and keyboard.npy with mouse.npy"
)
MOST_BYTES = 50_000_000
MOST_POSES = int(MAX_STEP_SECONDS * FPS) + 1
DEFAULT_SIZE = 832, 480
"""The size of frame that is assumed where a lens is given only by its angle across the frame."""
_LARGEST_VALUE = 1e30


class UnknownFormError(InputError):
    """A file is in none of the forms of pose file. The message lists the forms that are taken."""

    def __init__(self, problem: str, file: Path, line: int | None = None) -> None:
        message = f"{problem.removesuffix('.')}. Poses are taken in these forms: {FORMS}"
        super().__init__(message, code="bad_poses", file=file, line=line)


@dataclass(frozen=True)
class WrittenPoses:
    """The poses of a file in the order of their frames, still in the file's own convention."""

    form: str
    """The name of the file's form, for the log."""
    matrices: Array
    """The poses, with the shape (F, 4, 4)."""
    convention: Convention = "opencv-c2w"
    lens: Lens | None = None
    times: Array | None = None
    """The rising time of each pose, in any unit. With None, the poses are evenly spaced."""
    seconds: float | None = None
    """The time from the first pose to the last, if the form gives it in seconds."""
    directions_only: bool = False
    """Whether the file gives the direction of each move, but not its distance or angle."""


def check_count(count: int) -> None:
    """Raise `ValueError` if a file has too few poses or too many."""
    if count < 3:
        raise ValueError(f"has {count} poses, and it takes three to leave and come back")
    if count > MOST_POSES:
        raise ValueError(f"has more than the limit of {MOST_POSES:,} poses")


def rigid_poses(by_frame: dict[int, object]) -> Array:
    """Return 4 × 4 or 3 × 4 matrices as (F, 4, 4) poses. Raises `ValueError` if one is not a rotation and a shift."""
    check_count(len(by_frame))
    return np.array([_rigid(frame, written) for frame, written in by_frame.items()])


def poses_of(rotations: Rotation, positions: Array) -> Array:
    """Return the (F, 4, 4) poses that have these rotations and positions."""
    poses = np.tile(np.eye(4), (len(positions), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = rotations.as_matrix(), positions
    return poses


def are_usable(numbers: Array) -> bool:
    """Return whether numbers are finite, and small enough to compute with."""
    return bool((np.abs(numbers) < _LARGEST_VALUE).all())


def lens_of(fx: float, fy: float, width: float, height: float) -> Lens:
    """Return the lens with these focal lengths in a frame of this size. Raises `ValueError` if there is none."""
    if not (min(width, height) > 0 and 1e-3 < fx / width < 1e3 and 1e-3 < fy / height < 1e3):
        raise ValueError(f"has no usable lens: focal lengths of {fx:g} and {fy:g} in a frame of {width:g} × {height:g}")
    return Lens(fx=round(fx / width, 4), fy=round(fy / height, 4))


def lens_of_matrix(written: object) -> Lens:
    """Return the lens of K.

    K seldom says what size of frame it is for, so its principal point is taken as the centre.
    """
    (fx, _, cx), (_, fy, cy), _ = _matrix(written, ((3, 3),), "K").tolist()
    if min(fx, fy, cx, cy) <= 0:
        raise ValueError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with all four above 0")
    return lens_of(fx, fy, 2 * cx, 2 * cy)


def _matrix(written: object, shapes: tuple[tuple[int, int], ...], what: str) -> Array:
    try:
        matrix = np.array(written, float)
    except (ValueError, TypeError, OverflowError):
        matrix = np.empty(0)
    if matrix.shape not in shapes or not are_usable(matrix):
        raise ValueError(
            f"{what} is not a {' or '.join(f'{rows} × {columns}' for rows, columns in shapes)} matrix of numbers"
        )
    return matrix


def _rigid(frame: int, written: object) -> Array:
    matrix = _matrix(written, ((4, 4), (3, 4)), f"the pose of frame {frame}")
    if len(matrix) == 4 and not np.allclose(matrix[3], (0, 0, 0, 1), atol=1e-4):
        raise ValueError(
            f"the last row of frame {frame} is not 0, 0, 0, 1. If the matrices are by columns, transpose them"
        )
    left, scales, right = np.linalg.svd(matrix[:3, :3])
    if np.abs(scales - 1).max() > 0.02 or np.linalg.det(matrix[:3, :3]) < 0:
        raise ValueError(f"the rotation of frame {frame} scales or mirrors")
    return np.vstack([np.column_stack([left @ right, matrix[:3, 3]]), (0, 0, 0, 1)])
