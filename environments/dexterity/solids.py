"""Builds generated objects out of boxes and rods. Lengths are in centimetres and angles in degrees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arms.kinds import Solid
from ..arms.kinematics import Array

DARK, STEEL, PINE, WHITE = (0.14, 0.14, 0.16), (0.58, 0.6, 0.64), (0.85, 0.74, 0.56), (0.95, 0.95, 0.95)
STEEL_DENSITY = 7.8
KNOB = 1.4
"""The width of the square knob by which a flat piece is held."""


def rotation(yaw: float, tilt: float = 0) -> Array:
    """Return the rotation matrix of a gripper, or of what it holds, at this yaw and tilt."""
    (cos, cos_tilt), (sin, sin_tilt) = np.cos(np.radians([yaw, tilt])), np.sin(np.radians([yaw, tilt]))
    about_z = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return np.asarray(about_z @ [[1, 0, 0], [0, cos_tilt, -sin_tilt], [0, sin_tilt, cos_tilt]])


def turned(points: ArrayLike, yaw: float) -> Array:
    """Return one point of the plane, or an array of them, turned anticlockwise about the origin."""
    return np.asarray(np.asarray(points) @ rotation(yaw)[:2, :2].T)


def box(at: ArrayLike, size: ArrayLike, axes: Array | None = None, **more: Any) -> Solid:
    """Return a box by its centre, its size and its rotation matrix. `more` holds further fields of `Solid`."""
    directions = (np.eye(3) if axes is None else axes).T[:2]
    return Solid(form="box", at=_numbers(at), size=_numbers(size), axes=_numbers(directions), **more)


def block(size: Sequence[float], x: float = 0, y: float = 0, z: float = 0, **more: Any) -> Solid:
    """Return a box by its size and the middle of its underside."""
    return box((x, y, z + size[2] / 2), size, **more)


def post(across: float, height: float, x: float = 0, y: float = 0, z: float = 0, **more: Any) -> Solid:
    """Return an upright cylinder by its size and the middle of its underside."""
    return Solid(form="cylinder", at=_numbers((x, y, z + height / 2)), size=_numbers((across, across, height)), **more)


def rod(start: ArrayLike, end: ArrayLike, across: float, **more: Any) -> Solid:
    """Return a rod with round ends between two points."""
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    directions = np.linalg.svd(along[None])[2][1:]
    at, size = np.add(start, end) / 2, (across, across, length)
    return Solid(form="capsule", at=_numbers(at), size=_numbers(size), axes=_numbers(directions), **more)


def knob(x: float, y: float, z: float) -> Solid:
    """Return a white knob that stands on the given point."""
    return block((KNOB, KNOB, 2.2), x, y, z, rgb=WHITE)


def frame(at: ArrayLike, inside: Sequence[float], thick: float, axes: Array, **more: Any) -> list[Solid]:
    """Return four walls around a box-shaped opening, which is given by its centre, its size and its rotation."""
    width, depth, height = inside
    return [
        box(np.add(at, axes @ offset), size, axes, **more)
        for side in (-1, 1)
        for offset, size in (
            ((side * (width + thick) / 2, 0, 0), (thick, depth + 2 * thick, height)),
            ((0, side * (depth + thick) / 2, 0), (width, thick, height)),
        )
    ]


def grams_of(solid: Solid) -> float:
    """Return the mass of a solid. The round ends of a rod are left out."""
    return float(np.prod(solid.size) * solid.density * (1 if solid.form == "box" else np.pi / 4))


def centre_of_mass(solids: Sequence[Solid]) -> Array:
    """Return the centre of mass of an object, in its own frame."""
    return np.asarray(np.average([solid.at for solid in solids], axis=0, weights=[grams_of(each) for each in solids]))


def _numbers(values: ArrayLike) -> tuple[float, ...]:
    return tuple((np.asarray(values, float).round(4) + 0.0).ravel().tolist())
