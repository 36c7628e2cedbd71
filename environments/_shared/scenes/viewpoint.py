"""Camera viewpoints, and the projection of 3D points into their pictures. This module does not need the simulator."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from dualexam.core import Camera, Lens, Pose
from dualexam.core.probes import Box, Point, Polygon

WIDTH, HEIGHT = 832, 480
Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Viewpoint:
    """The position, direction and field of view of a camera."""

    eye: Vector
    yaw: float = 0.0
    """The direction, in degrees to the right of +y."""
    pitch: float = 0.0
    """The tilt, in degrees above the horizontal."""
    fovy: float = 45.0
    """The vertical field of view, in degrees."""

    @property
    def axes(self) -> NDArray[Any]:
        """The camera's axes as the columns of a matrix: right, down and forward."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        forward = np.array([math.sin(yaw) * math.cos(pitch), math.cos(yaw) * math.cos(pitch), math.sin(pitch)])
        right = np.array([math.cos(yaw), -math.sin(yaw), 0])
        return np.column_stack([right, np.cross(forward, right), forward])

    @property
    def camera(self) -> Camera:
        """This viewpoint as the engine's `Camera`."""
        pose = Pose.of(np.column_stack([self.axes, self.eye]))
        return Camera(pose=pose, lens=Lens.of(WIDTH, HEIGHT, self.fovy, vertical=True))

    @property
    def request(self) -> dict[str, Any]:
        """The fields that describe this viewpoint in a request to the renderer."""
        return {"eye": np.round(self.eye, 4).tolist(), "axes": self.axes.round(6).tolist(), "fovy": self.fovy}

    def toward(self, other: "Viewpoint", share: float) -> "Viewpoint":
        """Return the viewpoint that lies the fraction `share` of the way from this one to `other`."""
        x, y, z, yaw, pitch = (
            ours + (theirs - ours) * share
            for ours, theirs in zip(
                (*self.eye, self.yaw, self.pitch), (*other.eye, other.yaw, other.pitch), strict=True
            )
        )
        return replace(self, eye=(x, y, z), yaw=yaw, pitch=pitch)

    def point(self, at: ArrayLike) -> Point:
        """Return the pixel at which a 3D point appears."""
        x, y, depth = (np.asarray(at) - self.eye) @ self.axes
        return round(WIDTH / 2 + self.focal * x / depth), round(HEIGHT / 2 + self.focal * y / depth)

    def zone(self, centre: ArrayLike, half: ArrayLike) -> Polygon:
        """Return the outline in the picture of a 3D box, which is given by its centre and half sizes."""
        points = [
            self.point(np.add(centre, np.multiply(half, signs))) for signs in itertools.product((-1, 1), repeat=3)
        ]
        return tuple((int(x), int(y)) for x, y in cv2.convexHull(np.array(points, np.int32))[:, 0])

    def box(self, centre: ArrayLike, half: ArrayLike) -> Box:
        """Return the bounding rectangle in the picture of a 3D box, which is given by its centre and half sizes."""
        left, top, width, height = cv2.boundingRect(np.array(self.zone(centre, half), np.int32))
        return left, top, width, height

    def area(self, at: ArrayLike, square_metres: float) -> int:
        """Return the number of pixels that a surface of this size covers, if it is at `at` and faces the camera."""
        depth = float(((np.asarray(at) - self.eye) @ self.axes)[2])
        return round(square_metres * (self.focal / depth) ** 2)

    @property
    def focal(self) -> float:
        """The focal length, in pixels."""
        return HEIGHT / 2 / math.tan(math.radians(self.fovy) / 2)
