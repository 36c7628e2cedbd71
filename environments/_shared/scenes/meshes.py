"""Meshes for shapes that are not MuJoCo primitives. Each is an array of vertices and an array of triangles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mesh = tuple[NDArray[Any], NDArray[Any]]


def lathe(profile: Sequence[tuple[float, float]], sides: int = 20) -> Mesh:
    """Return the surface made by turning a profile about z.

    The profile is a list of (radius, height) pairs. They run up the outside, and may come back down the inside.
    """
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    radii, heights = np.maximum(np.array(profile, float), (1e-4, -np.inf)).T
    rings = np.stack(
        [np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), heights[:, None] + 0 * angles], -1
    )
    return _skin(rings)


def rounded(half: Sequence[float], radius: float) -> Mesh:
    """Return a box with rounded edges, from its half sizes."""
    quarter = np.linspace(0, np.pi / 2, 3)
    around, up = (
        np.concatenate([quarter + turn * np.pi / 2 for turn in range(4)]),
        np.concatenate([quarter - np.pi / 2, quarter]),
    )
    x, y, z = np.subtract(half, radius)
    corners = np.repeat([(x, y), (-x, y), (-x, -y), (x, -y)], 3, axis=0)
    rings = [
        np.column_stack(
            [
                corners + radius * np.cos(angle) * np.column_stack([np.cos(around), np.sin(around)]),
                np.full(12, level + radius * np.sin(angle)),
            ]
        )
        for angle, level in zip(up, np.repeat([-z, z], 3), strict=True)
    ]
    return _skin(np.array([rings[0] * (1e-3, 1e-3, 1), *rings, rings[-1] * (1e-3, 1e-3, 1)]))


def hoop(radius: float, thickness: float) -> Mesh:
    """Return a ring around the z axis."""
    angles = np.linspace(-np.pi, np.pi, 7)
    return lathe([(radius + thickness * np.cos(angle), thickness * np.sin(angle)) for angle in angles], 16)


def wedge(half_width: float, run: float, rise: float) -> Mesh:
    """Return a ramp that rises toward +y, with the middle of its top edge at the origin. Faces share no vertices."""
    top, heel, toe = ([(side * half_width, y, z) for side in (-1, 1)] for y, z in ((0, 0), (0, -rise), (-run, -rise)))
    slope = [toe[0], toe[1], top[1], toe[0], top[1], top[0]]
    sides = [toe[0], top[0], heel[0], toe[1], heel[1], top[1]]
    return np.array([*slope, *sides], float), np.arange(12).reshape(-1, 3)


def _skin(rings: NDArray[Any]) -> Mesh:
    """Join each ring of vertices to the next with triangles."""
    count, sides = rings.shape[:2]
    here = np.arange((count - 1) * sides).reshape(count - 1, sides)
    beside = np.roll(here, -1, axis=1)
    faces = np.stack([here, beside, beside + sides, here, beside + sides, here + sides], -1)
    return rings.reshape(-1, 3), faces.reshape(-1, 3)
