"""Draws the site by painting textures on faces, from far to near. It needs no OpenGL."""

import itertools
from collections.abc import Mapping
from functools import cache, lru_cache

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from dualexam.core import Image
from dualexam.core.probes import Box
from dualexam.media.images import encode

from .._shared.scenes import PAINTS, textures
from ..blocks.types import BLOCKS
from .geometry import HEIGHT, NORMALS, SHIFT, SIDE, STOPS, WIDTH, Array, GridCell, SiteCamera, faces_of

SLOTS: dict[str, Box] = {colour: (470 + 68 * index, 642, 68, 68) for index, colour in enumerate(BLOCKS)}
"""The rectangle of each colour's slot in the hotbar."""
_SUPERSAMPLING = 2
_TEXELS, _GROUND_RADIUS = 32, 40
"""The ground texture's pixels per block, and the number of blocks that it covers in each direction."""
_TONES: dict[str, tuple[float, ...]] = {
    "grass": (0.47, 0.62, 0.35),
    "dark": (0.33, 0.33, 0.36),
    "pale": (0.9, 0.86, 0.76),
    "water": (0.45, 0.68, 0.82),
    "bark": (0.42, 0.32, 0.22),
    "leaves": (0.3, 0.46, 0.24),
} | {colour: PAINTS[colour].rgb for colour in BLOCKS}
_LIGHT = dict(zip(NORMALS, (1.0, 0.86, 0.8, 0.7, 0.74, 0.5), strict=True))
_TREES = ((-13, 14), (3, 21), (19, 16), (26, 0), (20, -14), (6, -19), (-12, -13), (-18, 2))


def draw(view: SiteCamera, blocks: Mapping[GridCell, str], held: str) -> Image:
    """Return the screen: the site from one view, with the hotbar and the help text."""
    pixels = _scenery(view).copy()
    _cubes(pixels, view, blocks)
    picture = PIL.Image.fromarray(cv2.resize(pixels, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(17)
    pen.rectangle((466, 638, 813, 713), "#1c1c20e0")
    for number, (colour, (left, top, width, height)) in enumerate(SLOTS.items(), 1):
        frame = (left + 1, top + 1, left + width - 2, top + height - 2)
        pen.rectangle(frame, "#4a4a50", "white" if colour == held else "#2c2c30", 5)
        picture.paste(PIL.Image.fromarray(_texture(colour)).resize((44, 44)), (left + 12, top + 12))
        pen.text((left + 11, top + 8), str(number), "white", font, stroke_width=2, stroke_fill="black")
    place = f"Stop {view.stop + 1} of {STOPS}, {'raised' if view.is_raised else 'low'}     Holding: {held}"
    for left, text in (
        (12, f"{place}\nA D  walk round     W S  up, down"),
        (1048, "Right click  place\nLeft click  mine"),
    ):
        pen.rounded_rectangle((left, 654, left + (320 if left < WIDTH / 2 else 220), 710), 6, "#1c1c20c0")
        pen.multiline_text((left + 12, 660), text, "white", font, spacing=6)
    return encode(np.asarray(picture))


def _cubes(pixels: Array, view: SiteCamera, blocks: Mapping[GridCell, str]) -> None:
    """Paint the visible faces of these blocks onto `pixels`."""
    for cell in sorted(blocks, key=lambda cell: -float(np.linalg.norm(view.eye - cell - 0.5))):
        for face in faces_of(cell):
            if face.in_front in blocks or not view.is_facing(face):
                continue
            corners = view.pixels(face.points()) * _SUPERSAMPLING - 0.5
            left, top = np.maximum(corners.min(axis=0).astype(int), 0)
            right, bottom = np.maximum(corners.max(axis=0).astype(int) + 2, 0)
            if (patch := pixels[top:bottom, left:right]).size:
                texture = _texture(blocks[cell], _LIGHT[face.normal])
                square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * len(texture) - 0.5
                warp = cv2.getPerspectiveTransform(square, (corners - (left, top)).astype(np.float32))
                patch[:] = cv2.warpPerspective(
                    texture, warp, patch.shape[1::-1], patch.copy(), cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT
                )


@lru_cache(maxsize=4)
def _scenery(view: SiteCamera) -> Array:
    """Return the ground, the sky and the trees as they look from a view."""
    size, ground = (WIDTH * _SUPERSAMPLING, HEIGHT * _SUPERSAMPLING), _ground()
    offsets = np.array([[1 / _TEXELS, 0, -_GROUND_RADIUS], [0, 1 / _TEXELS, -_GROUND_RADIUS], [0, 0, 0]])
    offsets[:, 2] -= view.eye
    warp = np.diag([_SUPERSAMPLING, _SUPERSAMPLING, 1]) @ view.projection @ offsets
    pixels = cv2.warpPerspective(ground, warp, size, borderMode=cv2.BORDER_WRAP)
    ahead = view.axes[:, 2] * (1, 1, 0)
    horizon, near = (view.pixels((view.eye + ahead * far) * (1, 1, 0))[1] * _SUPERSAMPLING for far in (120, 26))
    if (rows := min(int(near), size[1])) > 0:
        haze = np.interp(np.arange(rows), (horizon, near), (1, 0)).astype(np.float32)[:, None, None]
        pixels[:rows] = pixels[:rows] * (1 - haze) + np.array((200, 224, 240), np.float32) * haze
    trees: dict[GridCell, str] = {}
    for x, y in (tree for tree in _TREES if ((*tree, 0) - view.eye) @ ahead > 14):
        trees |= {(x + dx, y + dy, z): "leaves" for dx, dy, z in itertools.product((-1, 0, 1), (-1, 0, 1), (2, 3))}
        trees |= {(x, y, 0): "bark", (x, y, 1): "bark", (x, y, 4): "leaves"}
    _cubes(pixels, view, trees)
    return pixels


@cache
def _ground() -> Array:
    ground = np.tile(textures.draw("voxels", _TONES["grass"], 0, count=16, strength=0.05), (5, 5, 1))
    for x, y in itertools.product(range(SHIFT + SIDE), range(SIDE)):
        tile = _texture("dark" if x < SIDE else "water" if x < SHIFT else "pale")
        left, top = (x + _GROUND_RADIUS) * _TEXELS, (y + _GROUND_RADIUS) * _TEXELS
        ground[top : top + _TEXELS, left : left + _TEXELS] = tile
    return ground


@cache
def _texture(name: str, light: float = 1.0) -> Array:
    tone, rim = np.multiply(_TONES[name], light).tolist(), {"water": 1, "leaves": 0.9, "dark": 1.35}.get(name, 0.72)
    return textures.draw("voxels", tone, 1, strength=0.045, rim=rim)[::16, ::16].copy()
