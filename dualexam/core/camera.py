"""Camera poses, lenses and paths.

Poses are camera-to-world, in metres, with OpenCV's axes: x right, y down, z forward.
"""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, PositiveFloat, model_validator

from .base import Frozen

Vector = tuple[float, float, float]
FIELD_OF_VIEW = 70.0
"""The horizontal field of view, in degrees, of a frame whose lens is not known.

It is about that of a phone's camera.
"""


# The position and orientation of a camera. A docstring here would become part of the spec schema.
class Pose(Frozen):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    """The rotation matrix, row by row. Its columns are the camera's right, down and forward directions."""

    @model_validator(mode="after")
    def _is_rigid(self) -> Self:
        rotation = np.array(self.rotation)
        if np.abs(rotation @ rotation.T - np.eye(3)).max() > 1e-3 or np.linalg.det(rotation) < 0:
            raise ValueError("a pose's rotation must not scale or mirror")
        return self

    @classmethod
    def of(cls, matrix: ArrayLike) -> Self:
        """Build a pose from a 4 × 4 matrix."""
        rows = np.asarray(matrix, float).round(9) + 0.0
        return cls(position=rows[:3, 3].tolist(), rotation=rows[:3, :3].tolist())

    @classmethod
    def from_opengl(cls, position: ArrayLike, rotation: ArrayLike) -> Self:
        """Build a pose from a camera with y up and z backward, such as MuJoCo's `cam_xpos` and `cam_xmat`."""
        return cls.of(np.column_stack([np.reshape(rotation, (3, 3)) * (1, -1, -1), np.asarray(position)]))

    @classmethod
    def turned(cls, yaw: float = 0.0, pitch: float = 0.0, position: ArrayLike = (0, 0, 0)) -> Self:
        """Build a pose that is turned right by `yaw` degrees and then up by `pitch`, in a world whose y points down."""
        (cy, sy), (cp, sp) = ((math.cos(angle), math.sin(angle)) for angle in map(math.radians, (yaw, pitch)))
        rotation = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        return cls.of(np.column_stack([rotation, np.asarray(position)]))

    @property
    def matrix(self) -> NDArray[Any]:
        """The pose as a 4 × 4 matrix."""
        return np.vstack([np.column_stack([self.rotation, self.position]), (0, 0, 0, 1)])

    def seen_from(self, origin: "Pose") -> "Pose":
        """Return the same pose in a world whose axes are those of the camera at `origin`."""
        return Pose.of(np.linalg.solve(origin.matrix, self.matrix))

    def is_near(self, other: "Pose") -> bool:
        """Return whether two poses are the same, apart from rounding."""
        return bool(np.abs(self.matrix - other.matrix).max() < 1e-4)


class Lens(Frozen):
    """A pinhole's intrinsics as shares of the frame's width (`fx`, `cx`) and height, so that they fit any size."""

    fx: PositiveFloat
    fy: PositiveFloat
    cx: float = 0.5
    cy: float = 0.5

    @classmethod
    def of(cls, width: int, height: int, degrees: float = FIELD_OF_VIEW, *, vertical: bool = False) -> Self:
        """Build a lens with square pixels from its field of view.

        With `vertical`, the angle is like MuJoCo's `fovy`.
        """
        focal = (height if vertical else width) / 2 / math.tan(math.radians(degrees) / 2)
        return cls(fx=focal / width, fy=focal / height)

    def pixels(self, width: int, height: int) -> tuple[float, float, float, float]:
        """Return fx, fy, cx and cy in pixels, for a frame of this size."""
        return self.fx * width, self.fy * height, self.cx * width, self.cy * height


class Camera(Frozen):
    """A camera's pose and lens at one moment."""

    pose: Pose = Pose()
    lens: Lens


class CameraMove(Frozen):
    """Metres and degrees, at an even pace. Directions are level, and as the camera faces when the step begins."""

    forward: float = 0.0
    """The metres to move forward. Moves are level, in the direction that the camera faces when the step begins."""
    right: float = 0.0
    """The metres to move to the right."""
    up: float = 0.0
    """The metres to rise."""
    yaw: float = Field(default=0.0, ge=-3600, le=3600, description="The degrees to turn to the right.")
    pitch: float = Field(default=0.0, ge=-180, le=180, description="The degrees to tilt upward.")


class CameraPath(Frozen):
    """The camera during one step, in a world whose axes are the camera's in the episode's first frame."""

    lens: Lens
    poses: tuple[Pose, ...] = Field(default=(Pose(),), min_length=1)
    """The poses at even times from the step's start to its end, joined by the shortest paths.

    A still camera has one.
    """
    is_whole_step: bool = False
    """Whether the step only moves or holds the camera, so that a generator needs no text prompt for it."""
