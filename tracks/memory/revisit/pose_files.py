"""Reads the camera poses that a video was made from."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dualexam.core import CameraPath, InputError, Lens, Pose
from dualexam.loading.yaml_file import read_text
from dualexam.media.poses import Array, along

Convention = Literal["opencv-c2w", "opencv-w2c", "opengl-c2w", "opengl-w2c"]
SUFFIXES = (".json", ".npy")
_MOST_BYTES = 50_000_000
_MOST_VALUES = 1_000_000
"""The most values in a JSON file. It allows a pose and a lens for each frame of the longest clip."""
_EXPECTED_FORM = '{"0": {"extrinsic": 4 × 4, "K": 3 × 3}, "1": ...}'


def read_poses(path: Path, convention: Convention = "opencv-c2w") -> tuple[Array, Lens | None]:
    """Read a JSON or .npy file, and return its poses and its lens, if it gives one.

    The poses have the shape (F, 4, 4). They are camera-to-world in OpenCV's axes, and the first is the identity. Raises
    `InputError` if the file is missing, too large or malformed.
    """
    try:
        given, intrinsics = _from_npy(path) if path.suffix.lower() == ".npy" else _from_json(path)
        poses = np.array([_rigid(number, matrix) for number, matrix in given.items()])
        if len(poses) < 3:
            raise ValueError(f"has {len(poses)} poses, and it takes three to leave and come back")
        lens = None if intrinsics is None else _lens(intrinsics)
    except ValueError as problem:
        raise InputError(str(problem), code="bad_poses", file=path) from None
    poses = np.linalg.inv(poses) if convention.endswith("w2c") else poses
    poses = poses * (1, -1, -1, 1) if convention.startswith("opengl") else poses
    return np.linalg.solve(poses[0], poses), lens


def as_path(poses: Array, lens: Lens) -> CameraPath:
    """Return a camera path with the fewest evenly spaced poses from which all the others can be interpolated."""
    steps = len(poses) - 1
    strides = (stride for stride in range(steps, 0, -1) if steps % stride == 0)
    paths = (CameraPath(lens=lens, poses=tuple(map(Pose.of, poses[::stride].round(6)))) for stride in strides)
    return next(path for path in paths if np.abs(along(path, np.linspace(0, 1, len(poses))) - poses).max() < 1e-3)


def _from_npy(path: Path) -> tuple[dict[int, object], object]:
    """Return the poses by frame, and K if there is an `intrinsics.npy` beside the file.

    That file holds fx, fy, cx and cy, or K, either once or for each frame.
    """
    array, beside = _array(path), path.with_name("intrinsics.npy")
    if array.ndim != 3:
        raise ValueError(f"has the shape {array.shape}, and poses are (frames, 4, 4) or (frames, 3, 4)")
    if not beside.is_file():
        return dict(enumerate(array)), None
    lenses = _array(beside)
    if not lenses.size:
        raise InputError("is empty", code="bad_poses", file=beside)
    if lenses.shape[-2:] == (3, 3):
        return dict(enumerate(array)), lenses.reshape(-1, 3, 3)[0]
    if lenses.shape[-1:] != (4,):
        raise InputError(f"has the shape {lenses.shape}, and must end in 4 or in 3 × 3", code="bad_poses", file=beside)
    fx, fy, cx, cy = lenses.reshape(-1, 4)[0]
    return dict(enumerate(array)), [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]


def _array(path: Path) -> Array:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"is larger than the limit of {_MOST_BYTES:,} bytes", code="too_large", file=path)
        with path.open("rb") as file:
            return np.asarray(np.lib.format.read_array(file, allow_pickle=False))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", code="missing_file", file=path) from None
    except (ValueError, MemoryError):
        raise InputError("is not an array of numbers as `numpy.save` writes it", code="bad_poses", file=path) from None


def _text_of(path: Path) -> str:
    text = read_text(path, _MOST_BYTES).replace("\u00a0", " ")
    if text.count(",") > _MOST_VALUES:
        raise InputError(f"holds more than the limit of {_MOST_VALUES:,} values", code="too_large", file=path)
    return text


def _from_json(path: Path) -> tuple[dict[int, object], object]:
    try:
        written = json.loads(_text_of(path), object_pairs_hook=_without_duplicates)
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", code="bad_poses", file=path, line=error.lineno) from None
    except RecursionError:
        written = None
    if isinstance(written, dict) and all(key.strip().isdecimal() for key in written):
        written = dict(sorted(_without_duplicates([(int(key), entry) for key, entry in written.items()]).items()))
    elif isinstance(written, list):
        written = dict(enumerate(written))
    else:
        raise ValueError(f"must be a list of poses, or a map by frame: {_EXPECTED_FORM}")
    if len(set(gaps := np.diff(list(written)).tolist())) > 1:
        after = list(written)[gaps.index(max(gaps))]
        raise ValueError(f"has no pose after frame {after}: its frames must be evenly spaced")
    entries = {frame: each if isinstance(each, dict) else {"extrinsic": each} for frame, each in written.items()}
    if lacking := [frame for frame, entry in entries.items() if "extrinsic" not in entry]:
        raise ValueError(f'frame {lacking[0]} has no "extrinsic". Expected {_EXPECTED_FORM}')
    matrices: dict[int, object] = {frame: entry["extrinsic"] for frame, entry in entries.items()}
    return matrices, next((entry["K"] for entry in entries.values() if entry.get("K") is not None), None)


def _without_duplicates(items: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if doubled := [key for key, count in Counter(key for key, _ in items).items() if count > 1]:
        raise ValueError(f"has the key {doubled[0]!r} twice")
    return dict(items)


def _matrix(written: object, shapes: tuple[tuple[int, int], ...], what: str) -> Array:
    try:
        matrix = np.array(written, float)
    except (ValueError, TypeError, OverflowError):
        matrix = np.empty(0)
    if matrix.shape not in shapes or not np.isfinite(matrix).all():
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


def _lens(written: object) -> Lens:
    """Return the lens of K.

    K seldom says what size of frame it is for, so its principal point is taken as the centre.
    """
    (fx, _, cx), (_, fy, cy), _ = _matrix(written, ((3, 3),), "K").tolist()
    if min(fx, fy, cx, cy) <= 0:
        raise ValueError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with all four above 0")
    return Lens(fx=round(fx / cx / 2, 4), fy=round(fy / cy / 2, 4))
