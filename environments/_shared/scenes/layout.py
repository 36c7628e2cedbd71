"""Where everything in a scene is, for one frame."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .palette import PAINTS

Numbers = list[float]
Shade = str | ArrayLike
"""The name of a paint, or RGB or RGBA from 0 to 1."""


@dataclass
class Layout:
    """Lengths are in metres, with z up, and angles in degrees. A `mocap` body is absent unless it is `put`."""

    bodies: dict[str, dict[str, Any]] = field(default_factory=dict)
    geoms: dict[str, dict[str, Any]] = field(default_factory=dict)
    joints: dict[str, float] = field(default_factory=dict)
    lights: dict[str, Numbers] = field(default_factory=dict)

    def put(self, body: str, at: ArrayLike, turn: ArrayLike = 0.0, paint: Shade | None = None) -> None:
        """`turn` is about z, or about x, y and z in that order. `paint` goes on the body's geoms of group 1."""
        angles = np.radians((0, 0, turn) if np.ndim(turn) == 0 else turn)  # type: ignore[arg-type]
        self.bodies[body] = {"pos": _numbers(at), "turn": _numbers(angles), "rgba": _rgba(paint)}

    def shape(
        self,
        geom: str,
        *,
        at: ArrayLike | None = None,
        size: ArrayLike | None = None,
        paint: Shade | None = None,
        glows: bool = False,
    ) -> None:
        """Changes a geom within its body. A paint whose alpha is 0 hides it."""
        self.geoms[geom] = {"pos": _numbers(at), "size": _numbers(size), "rgba": _rgba(paint), "glows": glows}

    def rod(self, geom: str, start: ArrayLike, end: ArrayLike, paint: Shade | None = None) -> None:
        """Stretches a capsule, cylinder or box between two points of its body."""
        self.geoms[geom] = {"ends": [_numbers(start), _numbers(end)], "rgba": _rgba(paint)}

    def bend(self, joint: str, degrees: float) -> None:
        self.joints[joint] = round(math.radians(degrees), 4)

    def slide(self, joint: str, metres: float) -> None:
        self.joints[joint] = round(metres, 4)

    def shine(self, light: str, rgb: ArrayLike) -> None:
        self.lights[light] = _numbers(rgb) or []


def xyz(x: float, y: float, z: float) -> NDArray[Any]:
    return np.array([x, y, z], float)


def _numbers(values: ArrayLike | None) -> Numbers | None:
    return None if values is None else (np.asarray(values, float).round(4) + 0.0).ravel().tolist()


def _rgba(paint: Shade | None) -> Numbers | None:
    numbers = _numbers(PAINTS[paint].rgb if isinstance(paint, str) else paint)
    return numbers and [*numbers, 1.0][:4]
