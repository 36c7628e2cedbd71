"""The pose of everything in a scene, for one frame."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .palette import PAINTS

Array = NDArray[Any]
Floats = list[float]
ColourLike = str | ArrayLike
"""A colour: the name of a paint, or RGB or RGBA values from 0 to 1."""


@dataclass
class SceneLayout:
    """The positions, colours and joint values of a scene in one frame.

    Lengths are in metres, with z up, and angles are in degrees. A `mocap` body is drawn only if `put` has placed it.
    """

    bodies: dict[str, dict[str, Any]] = field(default_factory=dict)
    geoms: dict[str, dict[str, Any]] = field(default_factory=dict)
    joints: dict[str, float] = field(default_factory=dict)
    lights: dict[str, Floats] = field(default_factory=dict)

    def put(self, body: str, at: ArrayLike, turn: ArrayLike = 0.0, paint: ColourLike | None = None) -> None:
        """Place a body at a position.

        `turn` is one angle about z, or three angles about x, y and z in that order. `paint` colours the body's geoms of
        group 1.
        """
        angles = np.radians((0, 0, turn) if np.ndim(turn) == 0 else turn)  # type: ignore[arg-type]
        self.bodies[body] = {"pos": _numbers(at), "turn": _numbers(angles), "rgba": _rgba(paint)}

    def shape(
        self,
        geom: str,
        *,
        at: ArrayLike | None = None,
        size: ArrayLike | None = None,
        paint: ColourLike | None = None,
        glows: bool = False,
    ) -> None:
        """Move, resize or colour a geom within its body. A paint whose alpha is 0 hides the geom."""
        self.geoms[geom] = {"pos": _numbers(at), "size": _numbers(size), "rgba": _rgba(paint), "glows": glows}

    def rod(self, geom: str, start: ArrayLike, end: ArrayLike, paint: ColourLike | None = None) -> None:
        """Stretch a capsule, cylinder or box between two points, which are given in the frame of its body."""
        self.geoms[geom] = {"ends": [_numbers(start), _numbers(end)], "rgba": _rgba(paint)}

    def bend(self, joint: str, degrees: float) -> None:
        """Set the angle of a hinge joint."""
        self.joints[joint] = round(math.radians(degrees), 4)

    def slide(self, joint: str, metres: float) -> None:
        """Set the position of a slide joint."""
        self.joints[joint] = round(metres, 4)

    def shine(self, light: str, rgb: ArrayLike) -> None:
        """Set the diffuse colour of a light."""
        self.lights[light] = _numbers(rgb) or []


def xyz(x: float, y: float, z: float) -> Array:
    """Return a point or an offset as an array."""
    return np.array([x, y, z], float)


def _numbers(values: ArrayLike | None) -> Floats | None:
    return None if values is None else (np.asarray(values, float).round(4) + 0.0).ravel().tolist()


def _rgba(paint: ColourLike | None) -> Floats | None:
    numbers = _numbers(PAINTS[paint].rgb if isinstance(paint, str) else paint)
    return numbers and [*numbers, 1.0][:4]
