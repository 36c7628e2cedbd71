"""The geometry of the site: where the player stands, and what a pixel points at. z is up, and a block is 1 wide."""

import itertools
import math
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

GridCell = tuple[int, int, int]
Array = NDArray[Any]
WIDTH, HEIGHT = 1280, 720
SIDE, LEVELS, STOPS = 4, 3, 8
"""The side and the height of a plot in blocks, and the number of stops on the walk around the site."""
SHIFT = SIDE + 2
"""The distance along x from the model's plot to the player's plot."""
MODEL_PLOT = tuple(itertools.product(range(SIDE), range(SIDE), range(LEVELS)))
OWN_PLOT = tuple((x + SHIFT, y, z) for x, y, z in MODEL_PLOT)
NORMALS: tuple[GridCell, ...] = ((0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1))
_MIDDLE = np.array([(SHIFT + SIDE) / 2, SIDE / 2, 0.6])
_FOCAL, _CENTRE = 1000, np.array([WIDTH / 2, 325])


class BlockFace(NamedTuple):
    """One face of a cell. The ground consists of the top faces of the cells at z = -1."""

    cell: GridCell
    normal: GridCell

    @property
    def in_front(self) -> GridCell:
        """The cell in front of this face."""
        (x, y, z), (dx, dy, dz) = self
        return x + dx, y + dy, z + dz

    def points(self, reach: float = 0.5) -> Array:
        """Return four points in order around the middle of the face. By default they are its corners."""
        across, along = np.eye(3)[np.equal(self.normal, 0)] * reach
        middle = np.add(self.cell, 0.5) + np.multiply(self.normal, 0.5)
        return np.asarray(middle + np.array([-across + along, across + along, across - along, -across - along]))


class SiteCamera:
    """The player's camera at one stop of the walk, either low or raised."""

    def __init__(self, stop: int, is_raised: bool) -> None:
        self.stop, self.is_raised = stop, is_raised
        turn, tilt = 2 * math.pi * stop / STOPS + 0.12, math.radians(56 if is_raised else 24)
        back = np.array([math.sin(turn) * math.cos(tilt), -math.cos(turn) * math.cos(tilt), math.sin(tilt)])
        right = np.array([math.cos(turn), math.sin(turn), 0])
        self.eye: Array = _MIDDLE + back * (18 if is_raised else 13.5)
        self.axes: Array = np.column_stack([right, np.cross(-back, right), -back])

    @cached_property
    def projection(self) -> Array:
        """The matrix that maps an offset from the eye to a pixel, in homogeneous coordinates."""
        return np.asarray(np.array([[_FOCAL, 0, _CENTRE[0]], [0, _FOCAL, _CENTRE[1]], [0, 0, 1]]) @ self.axes.T)

    def pixels(self, points: ArrayLike) -> Array:
        """Return the pixels at which 3D points appear."""
        projected = (np.asarray(points) - self.eye) @ self.projection.T
        return np.asarray(projected[..., :2] / projected[..., 2:])

    def is_facing(self, face: BlockFace) -> bool:
        """Return whether the outside of a face is turned toward the camera."""
        return bool((self.eye - face.cell - 0.5) @ face.normal > 0.5)

    def pointed_at(self, x: int, y: int, blocks: Collection[GridCell]) -> BlockFace | None:
        """Return the face of a block or of the ground that a pixel shows, or None if it shows the sky."""
        ray = self.axes @ (*(np.array([x, y]) + 0.5 - _CENTRE) / _FOCAL, 1)
        cells = list(blocks)
        distances, entries = self._hits(ray[None], cells)
        if cells and np.isfinite(distances[0, nearest := int(distances[0].argmin())]):
            axis = int(entries[0, nearest].argmax())
            return BlockFace(cells[nearest], next(each for each in NORMALS if each[axis] * ray[axis] < 0))
        if ray[2] >= 0:
            return None
        across, along, _ = np.floor(self.eye - ray * self.eye[2] / ray[2])
        return BlockFace((int(across), int(along), -1), NORMALS[0])

    def sees(self, points: Array, blocks: Collection[GridCell]) -> Array:
        """Return for each point whether it is visible, with no block in the way."""
        return np.asarray((self._hits(points - self.eye, list(blocks))[0] > 1 - 1e-6).all(axis=1))

    def aim(self, face: BlockFace, blocks: Collection[GridCell]) -> tuple[int, int] | None:
        """Return the pixel at the middle of a face, or None unless a good part of the face around it is visible."""
        points = face.points(0.25)
        if not self.is_facing(face) or not self.sees(points, blocks).all():
            return None
        pixels = self.pixels(points)
        (a, b), (c, d) = pixels[1] - pixels[0], pixels[3] - pixels[0]
        x, y = map(int, pixels.mean(axis=0))
        return (x, y) if abs(a * d - b * c) > 250 and self.pointed_at(x, y, blocks) == face else None

    def _hits(self, rays: Array, cells: list[GridCell]) -> tuple[Array, Array]:
        """Intersect rays with cells.

        For each ray and cell, return the distance at which the ray enters the cell, in lengths of the ray. Also return
        the distances at which it enters the cell's slab along each axis.
        """
        low = (np.reshape(cells, (-1, 3)) - self.eye)[None]
        with np.errstate(divide="ignore"):
            one, other = low / rays[:, None], (low + 1) / rays[:, None]
        entries = np.minimum(one, other)
        entered, left = entries.max(axis=2), np.maximum(one, other).min(axis=2)
        return np.where(entered < left, entered, np.inf), entries


VIEWS = {(stop, is_raised): SiteCamera(stop, is_raised) for stop in range(STOPS) for is_raised in (False, True)}


def faces_of(cell: GridCell) -> list[BlockFace]:
    """Return the six faces of a cell."""
    return [BlockFace(cell, normal) for normal in NORMALS]


def faces_against(cell: GridCell, blocks: Collection[GridCell]) -> list[BlockFace]:
    """Return the faces on which a right click puts a block into `cell`."""
    x, y, z = cell
    faces = (BlockFace((x - dx, y - dy, z - dz), (dx, dy, dz)) for dx, dy, dz in NORMALS)
    return [face for face in faces if face.cell in blocks or face.cell[2] < 0]
