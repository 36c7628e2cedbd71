"""Procedural textures made from seeded noise. Each takes an RGB tone from 0 to 1. All but the pictures can be tiled."""

from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from .layout import Array
from .sampling import Rng

SIDE = 512
_Y, _X = np.mgrid[:SIDE, :SIDE] / SIDE


def draw(kind: str, tone: Sequence[float], seed: int, **options: Any) -> Array:
    """Return a texture of the given kind as 8-bit RGB pixels. `options` are passed to that kind's function."""
    pixels = _KINDS[kind](np.random.default_rng(seed), np.array(tone), **options)
    return np.asarray(np.clip(pixels * 255, 0, 255).astype(np.uint8))


def _noise(rng: Rng, across: int, down: int | None = None) -> Array:
    """Return smooth noise with about `across` bumps in each row and `down` bumps in each column."""
    tiled = np.tile(rng.standard_normal((down or across, across)).astype(np.float32), (3, 3))
    return cv2.resize(tiled, (3 * SIDE, 3 * SIDE), interpolation=cv2.INTER_CUBIC)[SIDE:-SIDE, SIDE:-SIDE]


def _mottled(rng: Rng, tone: Array, strength: float = 0.02) -> Array:
    return np.asarray(tone * (1 + strength * (_noise(rng, 5) + _noise(rng, 23) + _noise(rng, 140)))[..., None])


def _wood(rng: Rng, tone: Array) -> Array:
    rings = np.sin(_Y * 2 * np.pi * 14 + 3.0 * _noise(rng, 3, 7))
    shade = 0.04 * rings + 0.03 * _noise(rng, 7, 170) + 0.025 * _noise(rng, 3, 12) + 0.012 * _noise(rng, 60, 250)
    return np.asarray(tone * (1 + shade[..., None] * (1, 1.12, 1.3)))


def _lay_pieces(rng: Rng, rows: int, columns: int, stagger: Array, joint: float) -> tuple[Array, Array]:
    """Lay out planks, tiles or bricks. Return the random shade of each piece, and a mask of the joints."""
    row = (_Y * rows).astype(int)
    across = (_X * columns + stagger[row]) % columns
    is_joint = (_Y * rows % 1 < joint * rows) | (across % 1 < joint * columns)
    return rng.standard_normal((rows, columns))[row, across.astype(int)][..., None], is_joint[..., None]


def _planks(rng: Rng, tone: Array) -> Array:
    shade, is_joint = _lay_pieces(rng, 10, 2, rng.random(10), 0.004)
    return np.asarray(_wood(rng, tone) * (1 + 0.06 * shade) * np.where(is_joint, 0.6, 1))


def _tiles(rng: Rng, tone: Array, count: int = 6) -> Array:
    shade, is_joint = _lay_pieces(rng, count, count, np.zeros(count), 0.006)
    return np.where(is_joint, tone.mean() * 0.62, _mottled(rng, tone, 0.012) * (1 + 0.035 * shade))


def _bricks(rng: Rng, tone: Array) -> Array:
    shade, is_joint = _lay_pieces(rng, 16, 5, np.arange(16) % 2 / 2, 0.008)
    return np.where(is_joint, (0.76, 0.74, 0.7), _mottled(rng, tone, 0.03) * (1 + 0.08 * shade))


def _fabric(rng: Rng, tone: Array) -> Array:
    return np.asarray(tone * (1 + 0.035 * (_noise(rng, 200, 20) + _noise(rng, 20, 200)))[..., None])


def _rug(rng: Rng, tone: Array) -> Array:
    edge = np.minimum(np.minimum(_X, 1 - _X), np.minimum(_Y, 1 - _Y))
    diamonds = np.abs(_X * 8 % 1 - 0.5) + np.abs(_Y * 6 % 1 - 0.5)
    is_pale = np.where(edge < 0.12, edge // 0.03 % 2 == 1, diamonds // 0.125 % 3 == 0)
    return np.where(is_pale[..., None], _fabric(rng, np.array([0.85, 0.82, 0.75])), _fabric(rng, tone))


def _grit(rng: Rng, tone: Array, strength: float = 0.06) -> Array:
    """Draw a grainy surface, such as asphalt, gravel, soil, grass or leaves."""
    return np.asarray(
        tone * (1 + strength * (0.5 * _noise(rng, 7) + 0.6 * _noise(rng, 60) + _noise(rng, 220)))[..., None]
    )


def _brushed(rng: Rng, tone: Array) -> Array:
    return np.asarray(tone * (1 + 0.025 * _noise(rng, 4, 240) + 0.015 * _noise(rng, 3))[..., None])


def _pegboard(rng: Rng, tone: Array) -> Array:
    is_hole = np.hypot(_X * 16 % 1 - 0.5, _Y * 16 % 1 - 0.5) < 0.1
    return np.asarray(_mottled(rng, tone) * np.where(is_hole, 0.45, 1)[..., None])


def _sky(rng: Rng, tone: Array) -> Array:
    clouds = np.clip(0.5 * _noise(rng, 4, 9) + 0.2 * _noise(rng, 14, 30) + 0.08 * _noise(rng, 50) + _Y - 0.4, 0, 1)
    return np.asarray(tone + (0.97 - tone) * clouds[..., None])


def _landscape(rng: Rng, tone: Array) -> Array:
    """Draw hills and trees under a sky, for a window or a painting."""
    pixels = _sky(rng, np.array([0.66, 0.78, 0.9]))
    for layer, height in enumerate((0.45, 0.58, 0.72)):
        ridge = height + 0.05 * _noise(rng, 4)[0] + 0.006 * layer * _noise(rng, 60)[0]
        pixels = np.where((ridge < _Y)[..., None], _grit(rng, tone * (1.25 - 0.2 * layer), 0.02 * layer), pixels)
    for x, y, radius in rng.uniform((0, 0.66, 0.03), (1, 0.95, 0.07), (9, 3)):
        pixels[(np.abs(_X - x) < radius / 8) & (y < _Y) & (y + 1.6 * radius > _Y)] = (0.3, 0.26, 0.22)
        pixels[np.hypot(_X - x, _Y - y) < radius] = tone * rng.uniform(0.5, 0.7)
    return pixels


def _print(rng: Rng, tone: Array) -> Array:
    """Draw an abstract picture in muted colours."""
    pixels = _mottled(rng, np.array([0.92, 0.9, 0.85]), 0.008)
    for x, y, size, shade in rng.uniform((0.2, 0.2, 0.05, 0.35), (0.8, 0.8, 0.18, 1.35), (11, 4)):
        is_inside = (
            np.hypot(_X - x, _Y - y) < size if rng.random() < 0.5 else (abs(_X - x) < size) & (abs(_Y - y) < size / 3)
        )
        pixels[is_inside] = tone * shade
    return pixels


def _sign(rng: Rng, tone: Array, text: str, aspect: float = 1.0, ink: Sequence[float] = (0.1, 0.1, 0.12)) -> Array:
    """Draw lines of text, as large as they fit on a board that is `aspect` times as wide as it is high."""
    size = (round(256 * aspect), 256)
    mask = PIL.Image.new("L", size)
    pen = PIL.ImageDraw.Draw(mask)
    left, top, right, bottom = pen.multiline_textbbox((0, 0), text, PIL.ImageFont.load_default(100))
    font = PIL.ImageFont.load_default(100 * min(0.86 * size[0] / (right - left), 0.7 * size[1] / (bottom - top)))
    pen.multiline_text((size[0] / 2, size[1] / 2), text, 255, font, "mm", align="center", stroke_width=2)
    return np.asarray(tone + np.subtract(ink, tone) * np.asarray(mask)[..., None] / 255)


def _facade(rng: Rng, tone: Array) -> Array:
    """Draw the front of a building, with three storeys of three windows."""
    x, y = np.abs(_X * 3 % 1 - 0.5), _Y * 3 % 1 - 0.5
    glass = np.multiply((0.25, 0.29, 0.33), rng.uniform(0.6, 1.7, (3, 3, 1)))[
        (_Y * 3).astype(int), (_X * 3).astype(int)
    ]
    is_frame = (x < 0.24) & (np.abs(y) < 0.3) | (x < 0.28) & (np.abs(y - 0.31) < 0.025)
    is_glass = (x > 0.012) & (x < 0.205) & (np.abs(y) < 0.265) & (np.abs(y + 0.09) > 0.012)
    wall = _mottled(rng, tone, 0.025) * np.where(y > 0.46, 0.8, 1)[..., None]
    return np.where(is_glass[..., None], glass * (1 - y[..., None]), np.where(is_frame[..., None], 0.92, wall))


def _voxels(rng: Rng, tone: Array, count: int = 1, strength: float = 0.08, rim: float = 1.0) -> Array:
    """Draw `count` by `count` faces of game blocks in coarse pixels. `rim` shades the outermost pixels of each."""
    column, row = (_X * 16 * count).astype(int), (_Y * 16 * count).astype(int)
    fine, coarse = rng.standard_normal((2, 16 * count, 16 * count))
    shade = 1 + strength * (0.6 * fine[row, column] + 0.8 * coarse[row // 2, column // 4])
    is_rim = np.isin(column % 16, (0, 15)) | np.isin(row % 16, (0, 15))
    return np.asarray(tone * (shade * np.where(is_rim, rim, 1))[..., None])


_KINDS: dict[str, Callable[..., Array]] = {
    "bricks": _bricks,
    "brushed": _brushed,
    "fabric": _fabric,
    "facade": _facade,
    "grit": _grit,
    "landscape": _landscape,
    "mottled": _mottled,
    "pegboard": _pegboard,
    "planks": _planks,
    "print": _print,
    "rug": _rug,
    "sign": _sign,
    "sky": _sky,
    "tiles": _tiles,
    "voxels": _voxels,
    "wood": _wood,
}
