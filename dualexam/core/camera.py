"""Cameras. Poses are camera-to-world, in metres, with OpenCV's axes: x right, y down, z forward."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, PositiveFloat, model_validator

from .base import Frozen

Vector = tuple[float, float, float]
FIELD_OF_VIEW = 70.0
"""Degrees across a frame whose lens is not known: about a phone's main camera."""


class Pose(Frozen):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    """By rows. Its columns are the camera's right, down and forward."""

    @model_validator(mode="after")
    def _is_rigid(self) -> Self:
        rotation = np.array(self.rotation)
        if np.abs(rotation @ rotation.T - np.eye(3)).max() > 1e-3 or np.linalg.det(rotation) < 0:
            raise ValueError("a pose's rotation must not scale or mirror")
        return self

    @classmethod
    def of(cls, matrix: ArrayLike) -> Self:
        """From a 4 × 4 matrix."""
        rows = np.asarray(matrix, float).round(9) + 0.0
        return cls(position=rows[:3, 3].tolist(), rotation=rows[:3, :3].tolist())

    @classmethod
    def from_opengl(cls, position: ArrayLike, rotation: ArrayLike) -> Self:
        """From a camera with y up and z backward, such as MuJoCo's `cam_xpos` and `cam_xmat`."""
        return cls.of(np.column_stack([np.reshape(rotation, (3, 3)) * (1, -1, -1), np.asarray(position)]))

    @classmethod
    def turned(cls, yaw: float = 0.0, pitch: float = 0.0, position: ArrayLike = (0, 0, 0)) -> Self:
        """In a world whose y points down: turned right by `yaw` degrees, and then up by `pitch`."""
        (cy, sy), (cp, sp) = ((math.cos(angle), math.sin(angle)) for angle in map(math.radians, (yaw, pitch)))
        rotation = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        return cls.of(np.column_stack([rotation, np.asarray(position)]))

    @property
    def matrix(self) -> NDArray[Any]:
        return np.vstack([np.column_stack([self.rotation, self.position]), (0, 0, 0, 1)])

    def seen_from(self, origin: "Pose") -> "Pose":
        """The same pose in a world whose axes are those of the camera at `origin`."""
        return Pose.of(np.linalg.solve(origin.matrix, self.matrix))

    def is_near(self, other: "Pose") -> bool:
        return bool(np.abs(self.matrix - other.matrix).max() < 1e-4)


class Lens(Frozen):
    """A pinhole's intrinsics as shares of the frame's width (`fx`, `cx`) and height, so that they fit any size."""

    fx: PositiveFloat
    fy: PositiveFloat
    cx: float = 0.5
    cy: float = 0.5

    @classmethod
    def of(cls, width: int, height: int, degrees: float = FIELD_OF_VIEW, *, vertical: bool = False) -> Self:
        """For square pixels, from the field of view across the frame, or down it as MuJoCo's `fovy` is."""
        focal = (height if vertical else width) / 2 / math.tan(math.radians(degrees) / 2)
        return cls(fx=focal / width, fy=focal / height)

    def pixels(self, width: int, height: int) -> tuple[float, float, float, float]:
        """fx, fy, cx and cy in a frame of this size."""
        return self.fx * width, self.fy * height, self.cx * width, self.cy * height


class Camera(Frozen):
    pose: Pose = Pose()
    lens: Lens


class CameraMove(Frozen):
    """Metres and degrees, at an even pace. Directions are level, and as the camera faces when the step begins."""

    forward: float = 0.0
    right: float = 0.0
    up: float = 0.0
    yaw: float = Field(default=0.0, ge=-3600, le=3600, description="To the right.")
    pitch: float = Field(default=0.0, ge=-180, le=180, description="Upward.")


class CameraPath(Frozen):
    """The camera during one step, in a world whose axes are the camera's in the episode's first frame."""

    lens: Lens
    poses: tuple[Pose, ...] = Field(default=(Pose(),), min_length=1)
    """At even times from the step's start to its end, joined by the shortest ways. A still camera has one."""
    is_whole_step: bool = False
    """Whether the step does nothing else, so that a generator needs no words for it."""
