"""The glyph probe: which of these templates does a region show?"""

from functools import lru_cache

import cv2
import numpy as np

from ..core import Glyphs, Image
from ..media.images import Pixels, decode, resize
from .align import Aligned

_SIDE = 16
"""Regions and templates are compared at this size."""
_SLIP = 1
"""How far a glyph may be from its place, at that size."""
_BLURS = (0.6, 1.1)
_MAX_DISTANCE = 26.0
"""The root mean square difference, of 255, past which a region shows none of the templates."""
_MAX_RATIO = 0.85
"""The best template must be this much nearer than the next."""


def read_glyphs(probe: Glyphs, frame: Aligned) -> dict[str, str | None]:
    """A label for each path, or None where the region is out of the frame or shows no one template."""
    labels = list(probe.templates)
    templates = _prepare(tuple(probe.templates.values()), probe.styles)
    patches, visible = [], []
    for left, top, width, height in probe.regions.values():
        rows, columns = slice(top, top + height), slice(left, left + width)
        visible.append(frame.in_view[rows, columns].mean() > 0.85)
        patches.append(_soften(resize(frame.pixels[rows, columns], _SIDE, _SIDE), _BLURS[0]))
    inner = _SIDE - 2 * _SLIP
    regions = np.stack(patches)[:, _SLIP:-_SLIP, _SLIP:-_SLIP].reshape(len(patches), -1)
    flat = templates.reshape(-1, inner * inner * 3)
    squared = (regions**2).sum(1)[:, None] - 2 * regions @ flat.T + (flat**2).sum(1)
    nearest = squared.reshape(len(patches), len(labels), -1).min(2)
    distances = np.sqrt(np.maximum(nearest, 0) / flat.shape[1])
    readings: dict[str, str | None] = {}
    for path, row, seen in zip(probe.regions, distances, visible, strict=True):
        best, second = np.sort(np.append(row, np.inf))[:2]
        is_clear = seen and best < _MAX_DISTANCE and best < _MAX_RATIO * second
        readings[path] = labels[int(row.argmin())] if is_clear else None
    return readings


@lru_cache(maxsize=32)
def _prepare(templates: tuple[Image, ...], styles: int) -> Pixels:
    """Each style of each template, at every blur and every slip."""
    slips = (-0.7 * _SLIP, 0, 0.7 * _SLIP)
    inner = (_SIDE - 2 * _SLIP,) * 2
    centres = [((_SIDE - 1) / 2 + dx, (_SIDE - 1) / 2 + dy) for dx in slips for dy in slips]
    prepared = []
    for template in templates:
        drawings = np.hsplit(resize(decode(template), _SIDE * styles, _SIDE), styles)
        softened = [_soften(drawing, blur) for drawing in drawings for blur in _BLURS]
        prepared.append([cv2.getRectSubPix(pixels, inner, centre) for pixels in softened for centre in centres])
    return np.array(prepared)


def _soften(pixels: Pixels, blur: float) -> Pixels:
    return cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), blur)
