"""Finds the parts of a picture that each geom can affect, by being seen there or by casting its shadow there.

The bounds may be too wide, and are never too narrow. So what lies outside them is the same with or without the geom.
Shapes are given as points whose convex hull holds them, in arrays that are indexed by axis, by point and by shape.
"""

import itertools
import math
from typing import Any, NamedTuple

import mujoco
import numpy as np

from dualexam.core.probes import Box

from .layout import Array

_TILE = 16
"""The side of the squares in which changes are looked for, in pixels."""
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3))).T[..., None]
_SHADOW_BLUR = 2
"""How far a shadow may spread beyond its true outline, in texels of the shadow map."""
_DEPTH_ERROR = 0.005
"""The share by which a depth map may be wrong."""
_FAR = 1e6
"""A length that stands for infinity, in metres."""


def has_regions(model: Any) -> bool:
    """Return whether a scene is simple enough for `Regions`: only geoms, no mirror, and shadows only of spotlights."""
    is_spot = model.light_type == int(mujoco.mjtLightType.mjLIGHT_SPOT)
    has_more = model.nsite or model.ntendon or model.nflex or model.nskin or model.mat_reflectance.any()
    return not has_more and bool(is_spot[model.light_castshadow.astype(bool)].all())


class _Source(NamedTuple):
    """The camera or a light: a point from which rays spread."""

    position: Array
    axes: Array
    """The rows of this matrix point right, down and forward."""

    def slopes(self, shapes: Array) -> Array:
        """Return the least and the greatest slope, to the right and downward, of the rays that hit each shape."""
        seen = np.tensordot(self.axes, shapes - self.position[:, None, None], 1)
        is_ahead = seen[2] > 0
        slopes = seen[:2] / np.where(is_ahead, seen[2], np.minimum(seen[2], -1 / _FAR))
        if is_ahead.all():
            return np.stack([slopes.min(1), slopes.max(1)])
        # A shape that passes the source on one side has no bound on that side.
        low, high = np.where(is_ahead, slopes, np.inf).min(1), np.where(is_ahead, slopes, -np.inf).max(1)
        is_bounded_below = low > np.where(is_ahead, -np.inf, slopes).max(1)
        is_bounded_above = high < np.where(is_ahead, np.inf, slopes).min(1)
        return np.stack([np.where(is_bounded_below, low, -np.inf), np.where(is_bounded_above, high, np.inf)])

    def bounds(self, shapes: Array, present: Array) -> Array:
        """Return the least and the greatest values of each shape's two slopes and three coordinates."""
        bounds = np.hstack([self.slopes(shapes), np.stack([shapes.min(1), shapes.max(1)])])
        return np.where(present, bounds, [[[np.inf]], [[-np.inf]]]).astype(np.float32)

    def ray_bounds(self, ends: Array) -> Array:
        """Return the same bounds for the rays from this source to each shape."""
        low, high = bounds = self.bounds(ends, np.array(True))
        low[2:], high[2:] = np.minimum(low[2:], self.position[:, None]), np.maximum(high[2:], self.position[:, None])
        return bounds


class Regions:
    """Where the geoms of a posed scene lie, as seen from its first camera and from each light that casts shadows."""

    def __init__(self, model: Any, data: Any, size: tuple[int, int], drawn: Array, casting: Array) -> None:
        """Measure a scene for a picture of this size. `drawn` and `casting` mark the geoms that show and that shade."""
        self._size, self._focal = size, size[1] / 2 / math.tan(math.radians(model.cam_fovy[0]) / 2)
        self._camera = _Source(data.cam_xpos[0].copy(), (data.cam_xmat[0].reshape(3, 3) * (1, -1, -1)).T)
        halves = _half_sizes(model)
        reach = [boxes := _boxes(model, data, halves)]
        self._bounds = [(self._camera, self._camera.bounds(boxes, drawn))]
        floor = boxes[2][:, drawn].min(initial=np.inf)
        for index in np.flatnonzero(model.light_castshadow).tolist():
            light = _light(data, index)
            source = light.position[:, None, None]
            half_angle = math.radians(min(model.light_cutoff[index] * model.vis.map.shadowscale, 80))
            texels = np.linalg.norm(boxes - source, axis=0).max(0) * 2 * math.tan(half_angle)
            blurred = _boxes(model, data, halves + _SHADOW_BLUR * casting * texels / model.vis.quality.shadowsize)
            self._bounds.append((light, light.bounds(blurred, casting)))
            # A shadow ends below the lowest geom. That of a geom as high as the light does not end.
            drop = light.position[2] - blurred[2].max(0)
            stretch = np.where(drop > 0, (light.position[2] - floor) / np.maximum(drop, 1 / _FAR), _FAR)
            reach += [blurred, source + (blurred - source) * np.where(casting, np.maximum(stretch, 1), 1)]
        self._reach = self._camera.slopes(np.hstack(reach)) * self._focal + np.divide(size, 2)[:, None]

    def touching(self, boxes: list[Box]) -> Array:
        """Return whether each geom, or its shadow, can fall in any of these boxes of pixels."""
        starts, sizes = np.split(np.array(boxes).T, 2)
        return np.asarray(_overlaps(self._reach, np.stack([starts - 1, starts + sizes + 1])).any(axis=1))

    def changes(self, earlier: "Regions", depths: Array, geoms: Array) -> list[Box]:
        """Return boxes that hold every pixel that may differ from an earlier picture with the same camera and lights.

        A pixel can differ only if one of the changed `geoms` lay or lies between what it showed and the camera or a
        light. `depths` is what `depth_ranges` gives for the earlier picture, in metres.
        """
        surfaces, is_changed = self._surfaces(depths), np.zeros(depths[0].size, bool)
        for (source, now), (_, before) in zip(self._bounds, earlier._bounds, strict=True):
            swept = np.stack([np.minimum(now[0], before[0]), np.maximum(now[1], before[1])])
            rays = source.ray_bounds(surfaces.compress(~is_changed, axis=-1))
            is_changed[~is_changed] = _overlaps(swept[..., geoms], rays).any(axis=0)
        edges = np.argwhere(np.diff(is_changed.reshape(depths[0].shape), prepend=False, append=False)) * _TILE
        runs, (width, height) = edges.reshape(-1, 4).tolist(), self._size
        return [(left, top, min(right, width) - left, min(_TILE, height - top)) for top, left, _, right in runs]

    def _surfaces(self, depths: Array) -> Array:
        """Return a shape for each tile that holds all that it shows, from the tile's least and greatest depth."""
        rows, columns = np.indices(depths[0].shape).reshape(2, -1)
        is_right, is_lower, is_far = _CORNERS > 0
        x, y = (columns + is_right) * _TILE - self._size[0] / 2, (rows + is_lower) * _TILE - self._size[1] / 2
        depth = np.where(is_far, depths[1].ravel() * (1 + _DEPTH_ERROR), depths[0].ravel() * (1 - _DEPTH_ERROR))
        seen = np.stack([x * depth / self._focal, y * depth / self._focal, depth])
        return np.asarray(np.tensordot(self._camera.axes.T, seen, 1) + self._camera.position[:, None, None])


def depth_ranges(nearness: Array) -> Array:
    """Return the values of the nearest and of the farthest pixel in each tile of a depth map."""
    rows, columns = (np.arange(0, side, _TILE) for side in nearness.shape)
    bands = np.split(nearness, rows[1:])
    return np.stack(
        [
            extreme.reduceat([extreme.reduce(band) for band in bands], columns, axis=1)
            for extreme in (np.maximum, np.minimum)
        ]
    )


def _overlaps(ours: Array, theirs: Array) -> Array:
    """Return whether each of our bounds overlaps each of theirs in all of its values."""
    overlaps = np.ones((ours.shape[-1], theirs.shape[-1]), bool)
    for our_low, our_high, their_low, their_high in zip(*ours, *np.ascontiguousarray(theirs), strict=True):
        overlaps &= our_low[:, None] <= their_high
        overlaps &= our_high[:, None] >= their_low
    return overlaps


def _light(data: Any, index: int) -> _Source:
    turn, matrix = np.empty(4), np.empty(9)
    mujoco.mju_quatZ2Vec(turn, data.light_xdir[index])
    mujoco.mju_quat2Mat(matrix, turn)
    return _Source(data.light_xpos[index].copy(), matrix.reshape(3, 3).T)


def _boxes(model: Any, data: Any, halves: Array) -> Array:
    """Return the corners of a box of these half sizes around each geom."""
    middles = np.where(model.geom_type == int(mujoco.mjtGeom.mjGEOM_PLANE), 0, model.geom_aabb[:, :3].T)
    corners = middles[:, None] + _CORNERS * halves[:, None]
    axes = data.geom_xmat.T.reshape(3, 3, 1, -1)
    return np.asarray((axes * corners).sum(axis=1) + data.geom_xpos.T[:, None])


def _half_sizes(model: Any) -> Array:
    """Return the half sizes of each geom, by axis. The model's own bounding boxes do not follow a change of size."""
    size, kinds = model.geom_size.T, mujoco.mjtGeom
    by_kind = {
        kinds.mjGEOM_BOX: size,
        kinds.mjGEOM_ELLIPSOID: size,
        kinds.mjGEOM_SPHERE: size[[0, 0, 0]],
        kinds.mjGEOM_CYLINDER: size[[0, 0, 1]],
        kinds.mjGEOM_CAPSULE: size[0] + size[1] * [[0], [0], [1]],
        kinds.mjGEOM_PLANE: np.where(size > 0, size, _FAR) * [[1], [1], [0]],
    }
    is_kind = [model.geom_type == int(each) for each in by_kind]
    return np.asarray(np.abs(np.select(is_kind, list(by_kind.values()), model.geom_aabb[:, 3:].T)))
