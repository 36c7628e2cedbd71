"""Reads the pose files that are text: JSON by frame, nerfstudio, RealEstate10K, TUM and COLMAP."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, PositiveFloat, ValidationError
from scipy.spatial.transform import Rotation

from dualexam.core import InputError, Lens
from dualexam.core.errors import describe
from dualexam.loading.yaml_file import read_text
from dualexam.media.poses import Array

from .pose_forms import (
    DEFAULT_SIZE,
    MOST_BYTES,
    UnknownFormError,
    WrittenPoses,
    are_usable,
    check_count,
    lens_of,
    lens_of_matrix,
    poses_of,
    rigid_poses,
)

_MOST_VALUES = 1_000_000
"""The most values in a JSON file, and the most lines in any other. It allows a pose and a lens for each frame."""
_REALESTATE_COLUMNS, _TUM_COLUMNS, _COLMAP_COLUMNS = 19, 8, 10
_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_NUMBER_IN_NAME = re.compile(r"(\d+(?:\.\d+)?)")


class _Row(NamedTuple):
    """A line of a text file that is neither blank nor a comment."""

    file: Path
    line: int
    fields: list[str]

    def error(self, message: str) -> InputError:
        """Return an `InputError` that names this line."""
        return InputError(message, code="bad_poses", file=self.file, line=self.line)

    def numbers(self, start: int, end: int) -> Array:
        """Return the fields from `start` to `end`. Raises `InputError` if one is not a finite number."""
        fields = self.fields[start:end]
        numbers = np.array([float(each) if _NUMBER.fullmatch(each) else math.nan for each in fields])
        if not are_usable(numbers):
            wrong = next(field for field, number in zip(fields, numbers, strict=True) if not are_usable(number))
            raise self.error(f"{wrong[:40]!r} is not a finite number")
        return numbers


def from_text(path: Path) -> WrittenPoses:
    """Read a pose file in any of the forms that are text. The form is told from the content."""
    text = _text_of(path)
    if path.suffix.lower() == ".json" or re.match(r'\s*(\{\s*"|\[\s*[\[{])', text):
        return _from_json(text, path)
    rows = _rows_of(text, path)
    if rows and (len(rows[0].fields) == 1 or not _NUMBER.fullmatch(rows[0].fields[0])):
        rows = rows[1:]  # RealEstate10K begins with the video's address, and a table may begin with its headings.
    first = rows[0].fields if rows else []
    is_number = [bool(_NUMBER.fullmatch(field)) for field in first]
    if all(is_number) and len(first) == _REALESTATE_COLUMNS:
        return _from_realestate(rows)
    if all(is_number) and len(first) == _TUM_COLUMNS:
        return _from_tum(rows)
    if all(is_number[:9]) and _is_colmap_image(first) and first[0].isdecimal() and first[8].isdecimal():
        return _from_colmap(rows)
    raise UnknownFormError("is not a pose file of a known form", path, rows[0].line if rows else None)


def _text_of(path: Path) -> str:
    try:
        return read_text(path, MOST_BYTES).replace("\u00a0", " ")
    except InputError as error:
        if error.code in ("missing_file", "too_large"):
            raise
        if path.suffix.lower() in (".json", ".txt"):
            raise UnknownFormError(error.message, path, error.line) from None
        raise UnknownFormError("is neither text nor a .npy or .npz file", path) from None


def _rows_of(text: str, path: Path) -> list[_Row]:
    """Split text into rows. Fields beyond those of the widest form stay joined, because COLMAP lists thousands."""
    if text.count("\n") > _MOST_VALUES:
        raise InputError(f"has more than the limit of {_MOST_VALUES:,} lines", code="too_large", file=path)
    split = (line.replace(",", " ").split(maxsplit=_REALESTATE_COLUMNS) for line in text.split("\n"))
    return [_Row(path, line, fields) for line, fields in enumerate(split, 1) if fields and fields[0][0] != "#"]


def _table(rows: Sequence[_Row], columns: int) -> Array:
    check_count(len(rows))
    for row in rows:
        if len(row.fields) != columns:
            raise row.error(f"this line does not have {columns} values, as the first pose has")
    return np.array([row.numbers(0, columns) for row in rows])


def _rotations(rows: Sequence[_Row], quaternions: Array) -> Rotation:
    """Return the rotations of quaternions whose w comes last. Raises `InputError` if one's length is not 1."""
    for row, length in zip(rows, np.linalg.norm(quaternions, axis=1), strict=True):
        if abs(length - 1) > 0.02:
            raise row.error(f"the quaternion has the length {length:.3g}, and a rotation's has the length 1")
    return Rotation.from_quat(quaternions)


def _from_realestate(rows: Sequence[_Row]) -> WrittenPoses:
    """Read lines of a timestamp, fx, fy, cx, cy, two unused values and a 3 × 4 matrix.

    CameraCtrl's files have the same columns, but their timestamps need not rise. The lines are then evenly spaced.
    """
    table = _table(rows, _REALESTATE_COLUMNS)
    times, (fx, fy, cx, cy) = table[:, 0], table[0, 1:5].tolist()
    is_in_pixels = cx > 1
    return WrittenPoses(
        "RealEstate10K",
        rigid_poses(dict(enumerate(table[:, 7:].reshape(-1, 3, 4)))),
        "opencv-w2c",
        lens=lens_of(fx, fy, 2 * cx, 2 * cy) if is_in_pixels else lens_of(fx, fy, 1, 1),
        times=times if (np.diff(times) > 0).all() else None,
    )


def _from_tum(rows: Sequence[_Row]) -> WrittenPoses:
    """Read lines of a timestamp in seconds, a position and a quaternion whose w comes last."""
    table = _table(rows, _TUM_COLUMNS)
    poses = poses_of(_rotations(rows, table[:, 4:]), table[:, 1:4])
    order = np.argsort(table[:, 0], kind="stable")
    times = table[order, 0]
    if len(repeated := np.flatnonzero(np.diff(times) == 0)):
        earlier, later = rows[order[repeated[0]]], rows[order[repeated[0] + 1]]
        raise later.error(f"this pose has the same timestamp as that on line {earlier.line}")
    return WrittenPoses("TUM", poses[order], times=times, seconds=float(times[-1] - times[0]))


def _is_colmap_image(fields: Sequence[str]) -> bool:
    """Return whether a line ends in an image's name. A line of points holds only numbers, in threes."""
    return len(fields) == _COLMAP_COLUMNS or (len(fields) > _COLMAP_COLUMNS and not _NUMBER.fullmatch(fields[9]))


def _from_colmap(rows: Sequence[_Row]) -> WrittenPoses:
    """Read lines of an id, a quaternion whose w comes first, a shift, a camera's id and a name.

    The line after each lists the image's points, and may be blank.
    """
    images: list[_Row] = []
    for row in rows:
        if _is_colmap_image(row.fields):
            images.append(row)
        elif row.line != images[-1].line + 1:
            raise row.error("expected an image: IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID and NAME")
    check_count(len(images))
    order, times = _order_of([" ".join(row.fields[9:]) for row in images])
    images = [images[index] for index in order]
    table = np.array([row.numbers(1, 8) for row in images])
    poses = poses_of(_rotations(images, table[:, (1, 2, 3, 0)]), table[:, 4:])
    beside = images[0].file.with_name("cameras.txt")
    lens = _colmap_lens(beside, images[0].fields[8]) if beside.is_file() else None
    return WrittenPoses("COLMAP", poses, "opencv-w2c", lens, times)


def _colmap_lens(path: Path, camera: str) -> Lens:
    """Return a camera's lens from lines of an id, a model, a width, a height and the model's parameters."""
    rows = _rows_of(read_text(path, MOST_BYTES), path)
    row = next((row for row in rows if row.fields[0] == camera and len(row.fields) >= 6), None)
    if row is None:
        raise InputError(f"has no lens for camera {camera}, which the first image uses", code="bad_poses", file=path)
    width, height, fx, second = row.numbers(2, 6).tolist()
    has_one_focal_length = row.fields[1].startswith(("SIMPLE_", "RADIAL"))
    try:
        return lens_of(fx, fx if has_one_focal_length else second, width, height)
    except ValueError as problem:
        raise row.error(str(problem)) from None


def _order_of(names: Sequence[str]) -> tuple[list[int], Array | None]:
    """Return the order of images by name, with 2 before 10, and their frame numbers if the names differ in one number.

    The numbers show where a reconstruction has left frames out.
    """
    if doubled := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"has the image {doubled[0]!r} twice")
    parts = [_NUMBER_IN_NAME.split(name) for name in names]
    keys = [[float(part) if place % 2 else part for place, part in enumerate(each)] for each in parts]
    order = sorted(range(len(names)), key=keys.__getitem__)
    if len({tuple(each[::2]) for each in parts}) > 1:
        return order, None
    numbers = np.array([keys[index][1::2] for index in order])
    differing = numbers[:, (numbers != numbers[0]).any(axis=0)]
    is_numbered = differing.shape[1] == 1 and are_usable(differing) and (np.diff(differing[:, 0]) > 0).all()
    return order, differing[:, 0] if is_numbered else None


def _from_json(text: str, path: Path) -> WrittenPoses:
    if text.count(",") > _MOST_VALUES:
        raise InputError(f"holds more than the limit of {_MOST_VALUES:,} values", code="too_large", file=path)
    try:
        written = json.loads(text, object_pairs_hook=_without_duplicates)
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", code="bad_poses", file=path, line=error.lineno) from None
    except RecursionError:
        written = None
    if isinstance(written, list):
        return _from_frames(dict(enumerate(written)), path)
    if isinstance(written, dict) and all(key.strip().isdecimal() for key in written):
        by_frame = _without_duplicates([(int(key), entry) for key, entry in written.items()])
        return _from_frames(dict(sorted(by_frame.items())), path)
    if isinstance(written, dict) and isinstance(written.get("frames"), list) and "transform_matrix" in text:
        return _from_nerfstudio(written)
    raise UnknownFormError("is neither a list of poses nor a map by frame", path)


def _without_duplicates(items: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if doubled := [key for key, count in Counter(key for key, _ in items).items() if count > 1]:
        raise ValueError(f"has the key {doubled[0]!r} twice")
    return dict(items)


def _from_frames(written: dict[int, object], path: Path) -> WrittenPoses:
    entries = {frame: each if isinstance(each, dict) else {"extrinsic": each} for frame, each in written.items()}
    if not any(isinstance(entry.get("extrinsic"), list) for entry in entries.values()):
        raise UnknownFormError(f'frame {min(entries, default=0)} has no "extrinsic" matrix', path)
    if lacking := [frame for frame, entry in entries.items() if "extrinsic" not in entry]:
        raise ValueError(f'frame {lacking[0]} has no "extrinsic"')
    if len(set(gaps := np.diff(list(written)).tolist())) > 1:
        after = list(written)[gaps.index(max(gaps))]
        raise ValueError(f"has no pose after frame {after}: its frames must be evenly spaced")
    matrices = rigid_poses({frame: entry["extrinsic"] for frame, entry in entries.items()})
    lenses = (lens_of_matrix(entry["K"]) for entry in entries.values() if entry.get("K") is not None)
    return WrittenPoses("JSON", matrices, lens=next(lenses, None))


class _NerfLens(BaseModel):
    """The keys that give a lens, either at the top of a transforms.json or in each of its frames."""

    fl_x: PositiveFloat | None = None
    fl_y: PositiveFloat | None = None
    cx: float = 0
    cy: float = 0
    w: PositiveFloat | None = None
    h: PositiveFloat | None = None
    camera_angle_x: float | None = Field(default=None, gt=0, lt=math.pi)
    camera_angle_y: float | None = Field(default=None, gt=0, lt=math.pi)

    def lens(self) -> Lens | None:
        """Return the lens from the focal lengths, or else from the angles, or None if there are neither."""
        width, height = self.w or 2 * self.cx, self.h or 2 * self.cy
        if self.fl_x and width:
            return lens_of(
                self.fl_x, self.fl_y or self.fl_x, width, height or width * DEFAULT_SIZE[1] / DEFAULT_SIZE[0]
            )
        if not self.camera_angle_x:
            return None
        width, height = (width, height) if width and height else DEFAULT_SIZE
        fx = width / 2 / math.tan(self.camera_angle_x / 2)
        fy = height / 2 / math.tan(self.camera_angle_y / 2) if self.camera_angle_y else fx
        return lens_of(fx, fy, width, height)


class _NerfFrame(BaseModel):
    """One frame of a transforms.json."""

    file_path: str | None = None
    transform_matrix: list[Any]


class _NerfTransforms(BaseModel):
    """The frames of a transforms.json."""

    frames: list[_NerfFrame]


def _from_nerfstudio(written: dict[str, Any]) -> WrittenPoses:
    try:
        frames = _NerfTransforms.model_validate(written).frames
        check_count(len(frames))
        order, times = _order_of([frame.file_path or str(index) for index, frame in enumerate(frames)])
        lens = _NerfLens.model_validate(written | written["frames"][order[0]]).lens()
    except ValidationError as error:
        raise ValueError(f"is not as nerfstudio writes it ({describe(error)})") from None
    matrices = rigid_poses({index: frames[index].transform_matrix for index in order})
    return WrittenPoses("nerfstudio", matrices, "opengl-c2w", lens, times)
