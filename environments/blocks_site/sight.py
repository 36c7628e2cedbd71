"""The site's geometry: where the player stands, and what a pixel points at. z is up, and a block is 1 wide."""

import itertools
import math
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell = tuple[int, int, int]
Array = NDArray[Any]
WIDTH, HEIGHT = 1280, 720
SIDE, LEVELS, STOPS = 4, 3, 8
SHIFT = SIDE + 2
"""From the model's plot to the player's, along x."""
MODEL_PLOT = tuple(itertools.product(range(SIDE), range(SIDE), range(LEVELS)))
OWN_PLOT = tuple((x + SHIFT, y, z) for x, y, z in MODEL_PLOT)
NORMALS: tuple[Cell, ...] = ((0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1))
_MIDDLE = np.array([(SHIFT + SIDE) / 2, SIDE / 2, 0.6])
_FOCAL, _CENTRE = 1000, np.array([WIDTH / 2, 325])


class Face(NamedTuple):
    """The ground is the top of the cells at z = -1."""

    cell: Cell
    normal: Cell

    @property
    def before(self) -> Cell:
        (x, y, z), (dx, dy, dz) = self
        return x + dx, y + dy, z + dz

    def points(self, reach: float = 0.5) -> Array:
        """Four points around its middle, in order. By default, its corners."""
        across, along = np.eye(3)[np.equal(self.normal, 0)] * reach
        middle = np.add(self.cell, 0.5) + np.multiply(self.normal, 0.5)
        return np.asarray(middle + np.array([-across + along, across + along, across - along, -across - along]))


class View:
    def __init__(self, stop: int, is_raised: bool) -> None:
        self.stop, self.is_raised = stop, is_raised
        turn, tilt = 2 * math.pi * stop / STOPS + 0.12, math.radians(56 if is_raised else 24)
        back = np.array([math.sin(turn) * math.cos(tilt), -math.cos(turn) * math.cos(tilt), math.sin(tilt)])
        right = np.array([math.cos(turn), math.sin(turn), 0])
        self.eye: Array = _MIDDLE + back * (18 if is_raised else 13.5)
        self.axes: Array = np.column_stack([right, np.cross(-back, right), -back])

    @cached_property
    def lens(self) -> Array:
        """Takes an offset from the eye to a pixel, in homogeneous form."""
        return np.asarray(np.array([[_FOCAL, 0, _CENTRE[0]], [0, _FOCAL, _CENTRE[1]], [0, 0, 1]]) @ self.axes.T)

    def pixels(self, points: ArrayLike) -> Array:
        projected = (np.asarray(points) - self.eye) @ self.lens.T
        return np.asarray(projected[..., :2] / projected[..., 2:])

    def is_facing(self, face: Face) -> bool:
        return bool((self.eye - face.cell - 0.5) @ face.normal > 0.5)

    def pointed_at(self, x: int, y: int, blocks: Collection[Cell]) -> Face | None:
        ray = self.axes @ (*(np.array([x, y]) + 0.5 - _CENTRE) / _FOCAL, 1)
        cells = list(blocks)
        distances, entries = self._hits(ray[None], cells)
        if cells and np.isfinite(distances[0, nearest := int(distances[0].argmin())]):
            axis = int(entries[0, nearest].argmax())
            return Face(cells[nearest], next(each for each in NORMALS if each[axis] * ray[axis] < 0))
        if ray[2] >= 0:
            return None
        across, along, _ = np.floor(self.eye - ray * self.eye[2] / ray[2])
        return Face((int(across), int(along), -1), NORMALS[0])

    def sees(self, points: Array, blocks: Collection[Cell]) -> Array:
        """For each point, whether no block is in the way."""
        return np.asarray((self._hits(points - self.eye, list(blocks))[0] > 1 - 1e-6).all(axis=1))

    def aim(self, face: Face, blocks: Collection[Cell]) -> tuple[int, int] | None:
        """The face's middle, if a good part of the face around it is in plain sight."""
        points = face.points(0.25)
        if not self.is_facing(face) or not self.sees(points, blocks).all():
            return None
        pixels = self.pixels(points)
        (a, b), (c, d) = pixels[1] - pixels[0], pixels[3] - pixels[0]
        x, y = map(int, pixels.mean(axis=0))
        return (x, y) if abs(a * d - b * c) > 250 and self.pointed_at(x, y, blocks) == face else None

    def _hits(self, rays: Array, cells: list[Cell]) -> tuple[Array, Array]:
        """By ray and cell: how many rays' lengths away it is entered, and the same for each axis's slab."""
        low = (np.reshape(cells, (-1, 3)) - self.eye)[None]
        with np.errstate(divide="ignore"):
            one, other = low / rays[:, None], (low + 1) / rays[:, None]
        entries = np.minimum(one, other)
        entered, left = entries.max(axis=2), np.maximum(one, other).min(axis=2)
        return np.where(entered < left, entered, np.inf), entries


VIEWS = {(stop, is_raised): View(stop, is_raised) for stop in range(STOPS) for is_raised in (False, True)}


def faces_of(cell: Cell) -> list[Face]:
    return [Face(cell, normal) for normal in NORMALS]


def faces_against(cell: Cell, blocks: Collection[Cell]) -> list[Face]:
    """Those on which a right click puts a block in the cell."""
    x, y, z = cell
    faces = (Face((x - dx, y - dy, z - dz), (dx, dy, dz)) for dx, dy, dz in NORMALS)
    return [face for face in faces if face.cell in blocks or face.cell[2] < 0]
