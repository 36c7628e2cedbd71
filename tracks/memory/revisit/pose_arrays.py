"""Reads the pose files that NumPy writes: an array of poses, ViPE's archive, and key and mouse arrays."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from scipy.spatial.transform import Rotation

from dualexam.core import InputError, Lens
from dualexam.media.poses import Array

from .pose_forms import (
    MOST_BYTES,
    UnknownFormError,
    WrittenPoses,
    are_usable,
    check_count,
    lens_of_matrix,
    poses_of,
    rigid_poses,
)

KEY_STEP, MOUSE_DEGREES = 0.03, 0.75
"""How far a key moves the camera in one frame, and how far the mouse turns it, as in R2M-Bench's trajectories."""
KEYBOARD, MOUSE = "keyboard.npy", "mouse.npy"


def from_npy(path: Path) -> WrittenPoses:
    """Read an array of poses, with the lens of an `intrinsics.npy` beside it, or else the key and mouse arrays."""
    if path.name in (KEYBOARD, MOUSE):
        return _from_keys(path.with_name(KEYBOARD), path.with_name(MOUSE))
    matrices, beside = _poses_in(_array(path), path), path.with_name("intrinsics.npy")
    return WrittenPoses(".npy", matrices, lens=_lens_in(_array(beside), beside) if beside.is_file() else None)


def from_vipe(path: Path) -> WrittenPoses:
    """Read ViPE's `pose/<name>.npz`, with the lens of `intrinsics/<name>.npz` if it is there."""
    matrices, frames = _poses_in(_member(path, "data"), path), _member(path, "inds")
    if frames.shape != (len(matrices),) or not are_usable(frames) or len(np.unique(frames)) < len(frames):
        raise ValueError(f"`inds` must hold a different frame number for each of the {len(matrices)} poses")
    beside, order = path.absolute().parent.parent / "intrinsics" / path.name, np.argsort(frames)
    lens = _lens_in(_member(beside, "data"), beside) if beside.is_file() else None
    return WrittenPoses("ViPE", matrices[order], lens=lens, times=frames[order].astype(float))


def _from_keys(keyboard_file: Path, mouse_file: Path) -> WrittenPoses:
    """Move a camera at a fixed pace, as in a game: it walks on level ground, and turns about the vertical."""
    keyboard, mouse = _array(keyboard_file), _array(mouse_file)
    if keyboard.shape[1:] != (4,) or mouse.shape != (len(keyboard), 2):
        raise ValueError(
            f"{KEYBOARD} has the shape {keyboard.shape} and {MOUSE} has {mouse.shape}. They must be (frames, 4) for "
            "forward, back, left and right, and (frames, 2) for up and right"
        )
    check_count(len(keyboard))
    keyboard, mouse = keyboard.astype(float), mouse.astype(float)
    if not (are_usable(keyboard) and are_usable(mouse)):
        raise ValueError(f"{KEYBOARD} and {MOUSE} must hold finite numbers")
    keyboard[0], mouse[0] = 0, 0  # A row leads into its frame, and nothing comes before the first.
    forward, back, left, right = (keyboard > 0).astype(float).T
    steps = np.column_stack([right - left, np.zeros(len(keyboard)), forward - back])
    steps *= KEY_STEP / np.maximum(np.linalg.norm(steps, axis=1, keepdims=True), 1)
    turns = MOUSE_DEGREES * np.sign(mouse[:, ::-1])
    yaw_and_pitch = turns.cumsum(axis=0)
    # A step is taken halfway through its turn, so that the opposite keys retrace a curve exactly.
    headings = Rotation.from_euler("Y", (yaw_and_pitch - turns / 2)[:, :1], degrees=True)
    poses = poses_of(Rotation.from_euler("YX", yaw_and_pitch, degrees=True), headings.apply(steps).cumsum(axis=0))
    return WrittenPoses("keys and mouse", poses, directions_only=True)


def _poses_in(array: Array, path: Path) -> Array:
    if array.shape[1:] not in ((4, 4), (3, 4)):
        raise UnknownFormError(f"has the shape {array.shape}", path)
    check_count(len(array))
    return rigid_poses(dict(enumerate(array)))


def _lens_in(lenses: Array, path: Path) -> Lens:
    """Return the first lens of an array that holds fx, fy, cx and cy, or K, either once or for each frame."""
    try:
        if not lenses.size:
            raise ValueError("is empty")
        if lenses.shape[-2:] == (3, 3):
            return lens_of_matrix(lenses.reshape(-1, 3, 3)[0])
        if lenses.shape[-1:] != (4,):
            raise ValueError(f"has the shape {lenses.shape}, and must end in 4 or in 3 × 3")
        fx, fy, cx, cy = lenses.reshape(-1, 4)[0]
        return lens_of_matrix([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    except ValueError as problem:
        raise InputError(str(problem), code="bad_poses", file=path) from None


def _array(path: Path) -> Array:
    with _opened(path) as file:
        return _numbers(file)


def _member(path: Path, name: str) -> Array:
    """Return one array of an .npz archive. Its size is checked before it is unpacked."""
    with _opened(path) as file, zipfile.ZipFile(file) as archive:
        if f"{name}.npy" not in archive.namelist():
            raise UnknownFormError(f"has no array `{name}`, and ViPE's archives have `data` and `inds`", path)
        entry = archive.getinfo(f"{name}.npy")
        if entry.file_size > MOST_BYTES:
            raise InputError(f"unpacks to more than the limit of {MOST_BYTES:,} bytes", code="too_large", file=path)
        # NumPy writes only these two methods, and `zipfile` unpacks the others with no limit on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnknownFormError("is not compressed as `numpy.savez_compressed` does it", path)
        with archive.open(entry) as member:
            return _numbers(member)


def _numbers(file: IO[bytes]) -> Array:
    array = np.asarray(np.lib.format.read_array(file, allow_pickle=False))
    if array.dtype.kind not in "biuf":
        raise ValueError("the array does not hold real numbers")
    return array.astype(np.float32) if array.dtype == np.float16 else array


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a NumPy file, and turn a failure to read it into an `InputError`."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"is larger than the limit of {MOST_BYTES:,} bytes", code="too_large", file=path)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", code="missing_file", file=path) from None
    except (ValueError, MemoryError, EOFError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error):
        raise UnknownFormError("does not hold arrays of numbers as NumPy saves them", path) from None
